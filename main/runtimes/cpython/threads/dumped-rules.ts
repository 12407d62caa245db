// The threads of faulthandler's and py-spy's dumps, which have their frames and little else.
import { code } from '../../../../shared/text/names.ts';
import { type Crowd, HOW_LONG, MIN_IN_ONE_CALL, type Verdict } from '../../../analysis/findings/crowd.ts';
import { framesOf } from '../../../analysis/findings/evidence.ts';
import type { ThreadRules } from '../../../analysis/findings/runtime-rules.ts';
import type { FrameRecord } from '../../../models/stacks.ts';

/** Calls that wait for a permit or a result, by their file and name. A queue or an event is how a pool idles. */
const WAITS = /(?:^|\/)(?:threading\.py acquire|concurrent\/futures\/_base\.py result|queue\.py put)$/;

/** Native calls that time or a peer ends, and no other thread. */
const NATIVE_IDLING =
  /^(?:time_sleep|pysleep|(?:__)?(?:clock_)?nanosleep|select_(?:select|poll_poll|epoll_poll)\w*|sock_accept\w*)\b/;
const PERIODIC = /poll|sleep|tick(?!et)|heartbeat|keep_?alive|watch|monitor|timer|periodic/i;

/** Without native frames a sleep looks like a lock, so this goes by a function that is a thread's whole job, and its name. */
function seemsToIdle(frames: FrameRecord[]): boolean {
  const inner = frames.slice(
    0,
    frames.findIndex(({ kind }) => kind !== 'native'),
  );
  if (inner.length > 0) return inner.some(({ name }) => NATIVE_IDLING.test(name));
  const [top, caller] = [frames[0], frames.at(1)];
  return PERIODIC.test(top.name) && /(?:^|\/)threading\.py$/.test(caller?.location?.file ?? '');
}

function judgeCrowd({ evidence, threads }: Crowd): Verdict | null {
  const { idle, state } = evidence.threads[threads[0]];
  if (idle || threads.length < MIN_IN_ONE_CALL || state.startsWith('active')) return null;
  const frames = [...framesOf(evidence, threads[0])];
  const calls = frames.filter(({ kind }) => kind !== 'native');
  const inner = calls.slice(
    0,
    calls.findIndex(({ category }) => category !== 'runtime'),
  );
  const call = inner.find(({ name, location }) => WAITS.test(`${location?.file} ${name}`));
  if (!call && (inner.length > 0 || seemsToIdle(frames))) return null;
  const what = call
    ? `The call is ${code(call.name)}.`
    : 'A `Lock`, a sleep and a call into C all look like this, so the line must say which it is.';
  return {
    kind: 'contention',
    title: call ? 'wait at one place' : 'are at one place',
    cause: `${what} ${HOW_LONG}`,
    remedy:
      'Unless this is how they wait for work, look in Threads for the one that should release them. A core dump of the process can name the holder of a lock.',
  };
}

export const DUMPED_THREAD_RULES: ThreadRules = {
  kind: 'python',
  coverage: () => ({
    examined: null,
    locks:
      'This dump does not say what a thread waits for or who holds a lock, so no deadlock can be seen in it. A core dump shows more.',
  }),
  mayWaitUnseen: ({ state }) => state !== 'active+gil',
  hasOwnVerdicts: true,
  judgeCrowd,
};
