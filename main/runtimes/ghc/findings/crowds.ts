// Crowds of Haskell threads, told by what they wait for.
import type { Category } from '../../../../shared/contract.ts';
import { code } from '../../../../shared/text/names.ts';
import {
  type Crowd,
  HOW_LONG,
  isServerFrame,
  MIN_IN_ONE_CALL,
  type Verdict,
  type Wait,
} from '../../../analysis/findings/crowd.ts';
import { framesOf, hasFrame, type HeapEvidence, siteOf } from '../../../analysis/findings/evidence.ts';
import { referrersOf } from '../../../analysis/findings/heap/holders.ts';
import { MAX_NAMED, threadFact } from '../../../analysis/findings/thread-places.ts';
import { referrersTo } from '../../../models/referrers.ts';
import type { FrameRecord } from '../../../models/stacks.ts';
import { CHANNEL_CELLS } from '../constructor-names.ts';

const MIN_REQUESTS = 5;
const MIN_NESTED = 2;
const SEMAPHORE_MODULE = /^Control\.Concurrent\.QSemN?$/;
/** An item is often still unevaluated, or an action. */
const ITEMS: Category[] = ['data', 'thunk', 'function'];

/** A request for a worker carries a variable for the answer. Gives the record that has this variable, if it is an item of a list or channel. */
function queuedRequest(evidence: HeapEvidence, variable: number): number | null {
  const isCell = (object: number): boolean => {
    const { name } = siteOf(evidence, object);
    return name === 'list' || CHANNEL_CELLS.includes(name);
  };
  for (const record of referrersOf(evidence, variable)) {
    const { category } = siteOf(evidence, record);
    if (ITEMS.includes(category) && referrersTo(evidence.referrers(), record).some(isCell)) return record;
  }
  return null;
}

function queuedRequests(
  evidence: HeapEvidence,
  isWanted: (thread: number) => boolean,
): { thread: number; record: number }[] {
  return evidence.threadWaits.flatMap(({ thread }, row) => {
    const { objects } = evidence.waits[row];
    const record = isWanted(thread) && objects.length === 1 ? queuedRequest(evidence, objects[0]) : null;
    return record === null ? [] : { thread, record };
  });
}

function onQSem({ heap: evidence, threads, waits }: Crowd): Verdict | null {
  const queue = waits[0]?.queue ?? null;
  if (!evidence || threads.length < MIN_IN_ONE_CALL || queue === null) return null;
  if (waits.length < threads.length || waits.some((wait) => wait.queue !== queue)) return null;
  const referrers = referrersTo(evidence.referrers(), waits[0].objects[0]);
  if (!referrers.some((from) => SEMAPHORE_MODULE.test(siteOf(evidence, from).module ?? ''))) return null;
  // Where a field's selector was inlined around the wait, its frame has the field's name.
  const caller = [...framesOf(evidence, threads[0])].find(({ category }) => category !== 'runtime');
  const name = caller?.isDeclaration ? `The semaphore is probably ${code(caller.name)}. ` : '';
  return {
    kind: 'contention',
    title: 'wait for one semaphore',
    cause: `${name}A semaphore does not record who has its units. ${HOW_LONG}`,
    claims: [{ claim: 'one-queue', threads, queue }],
    remedy:
      'Unless this is how they wait for work, pair each wait with its signal by `bracket_`, so that no exception loses a unit. If none is lost, the work that holds them is too slow for the load.',
  };
}

function awaitingAnswers({ heap: evidence, threads, object }: Crowd): Verdict | null {
  if (!evidence || threads.length < MIN_REQUESTS || object !== null) return null;
  const isMember = new Set(threads);
  // The request that is being served has left the queue.
  const queued = queuedRequests(evidence, (thread) => isMember.has(thread));
  if (queued.length < MIN_REQUESTS) return null;
  const all = [...queued, ...queuedRequests(evidence, (thread) => !isMember.has(thread))];
  const alone = [...Map.groupBy(all, ({ thread }) => evidence.threads[thread].stack).values()].filter(
    ({ length }) => length === 1,
  );
  const members = queued.map(({ thread }) => thread);
  return {
    kind: 'contention',
    threads: members,
    title: 'each wait for a variable that is in a queue',
    cause: `Each variable is part of an item of a list or channel, as in a request that no worker has taken yet. ${HOW_LONG}`,
    claims: [{ claim: 'queued-request', threads: members, records: queued.map(({ record }) => record) }],
    facts:
      alone.length > MAX_NAMED
        ? []
        : alone.map(([{ thread }]) =>
            threadFact(evidence, thread, 'In such a wait with a stack of its own, so perhaps the worker: '),
          ),
    remedy:
      'See in Threads what the thread that takes these items is doing. If it waits for an answer from its own queue, none will be served: let it do that work directly. If it has ended, `link` it to its parent.',
  };
}

/** Subscribers to a channel wait for a variable of their own too, so they do not count. */
function requestsOnOneVariable({ evidence, threads, waits, object }: Crowd): Verdict | null {
  const isAlike = ({ objects }: Wait): boolean => objects.every((one) => waits[0].objects.includes(one));
  if (!evidence || threads.length < MIN_REQUESTS || object === null || !waits.every(isAlike)) return null;
  if (
    !hasFrame(evidence, threads[0], isServerFrame) ||
    hasFrame(evidence, threads[0], ({ name }) => name === 'readChan')
  )
    return null;
  return {
    kind: 'contention',
    title: 'of a server wait for the same variable',
    cause: HOW_LONG,
    remedy:
      'Unless these requests are meant to wait, as long polls are: if the variable is part of a pool or a lock, give back what was taken with `bracket`, so that no exception loses it.',
  };
}

/** `Data.Pool` records no owners, but a stack shows that a thread waits for one resource while it has another. */
function insidePool({ evidence, threads, waits }: Crowd): Verdict | null {
  if (threads.length < MIN_NESTED || waits.length < threads.length) return null;
  const frames = [...framesOf(evidence, threads[0])];
  const isCall = (name: string) => (frame: FrameRecord) =>
    frame.module === 'Data.Pool' && frame.name === name;
  const caller = frames.findIndex(({ module, location }) => module !== 'Data.Pool' && location !== null);
  const outer = frames.slice(caller).find(isCall('withResource'));
  if (caller < 0 || !outer || !frames.slice(0, caller).some(isCall('takeResource'))) return null;
  const guess = outer.approximate ? ' The names of those calls are guessed from the nearest symbols.' : '';
  return {
    kind: 'contention',
    title: 'wait for a pooled resource while they hold one',
    cause: `Each is in \`takeResource\`, inside a \`withResource\` of its own.${guess} If both are of one pool and these threads hold all of it, they are deadlocked.`,
    claims: [{ claim: 'in-call', threads, frame: evidence.frames.indexOf(outer) }],
    remedy:
      'Pass the resource that is already held to the inner code, so that it does not take a second one.',
  };
}

export const judgeCrowd = (crowd: Crowd): Verdict | null =>
  onQSem(crowd) ?? insidePool(crowd) ?? awaitingAnswers(crowd) ?? requestsOnOneVariable(crowd);
