import { type Command, Option } from 'commander';
import type { Thread, ThreadFilter, ThreadGroup, TraceQueries } from '../../../shared/contract.ts';
import { formatCount, formatLocation, plural } from '../../../shared/text/format.ts';
import type { Stage } from '../../../shared/input/ingest.ts';
import { UNKNOWN_NATIVE_STATE } from '../../../shared/text/native-states.ts';
import { threadName } from '../../../shared/text/threads.ts';
import { ALL, parseLimit, unwinderOption } from '../options.ts';
import { list } from '../pages.ts';
import { omittedLine } from '../print/cells.ts';
import { excerpt } from '../print/excerpt.ts';
import { FRAME_COLUMNS, frameJson, frameRows, framesJson } from '../print/frames.ts';
import { table } from '../print/table.ts';
import { type Line, bold, cyan, dim, red, yellow } from '../print/text.ts';
import { hasWaits, waitFields, waitLines } from '../print/waits.ts';
import { type Answer, answerWith } from '../trace-command.ts';
import { printLiteStacks } from './stacks-lite.ts';
import { sampledStacks } from './stacks-sampled.ts';

interface Options {
  state?: string;
  thread?: string;
  frames: number;
  limit?: number;
  quick?: boolean;
  lite?: boolean;
}

const THREADS_NAMED = 4;

export function addStacksCommand(program: Command): void {
  const command = program
    .command('stacks')
    .description('where every thread was')
    .option('--state <STATE>', 'only threads in this state, such as BlockedOnSTM')
    .option('--thread <TEXT>', 'only the thread with this id, or those with this in their label')
    .option('--frames <N>', 'frames to print of each stack, 0 for all; JSON has all', parseLimit, 40)
    .option('--quick', 'do not trace the heap to see what threads wait for')
    .addOption(unwinderOption())
    .addOption(
      new Option('--lite', 'native addresses only, in flat memory, storing nothing').conflicts([
        'state',
        'frames',
      ]),
    )
    .option('--limit <N>', 'stacks to show, or threads or samples in JSON (default: all)', parseLimit);
  const ask = (trace: TraceQueries, { state, thread, frames, limit = ALL, quick }: Options): Answer => {
    if (trace.profiles().length > 0) return sampledStacks(trace, thread, limit, frames);
    const filter = { state, text: thread };
    const framesOf = framesJson(trace);
    const waits = !quick && hasWaits(trace);
    return {
      native: true,
      json: () => ({
        crash: crashJson(trace),
        threads: list(limit, (range) => trace.threads({ ...filter, ...range })).rows.map((thread) =>
          threadJson(trace, thread, waits, framesOf),
        ),
      }),
      text: () => stacksText(trace, filter, limit, frames, waits),
    };
  };
  answerWith<Options>(command, stageFor, ask, (file, options) =>
    options.lite ? printLiteStacks(file, options) : undefined,
  );
}

function stageFor({ quick }: Options): Stage {
  return quick ? 'threads' : 'waits';
}

function threadJson(
  trace: TraceQueries,
  { thread, kind, id, label, state, crashed, end, cutReason }: Thread,
  waits: boolean,
  framesOf: ReturnType<typeof framesJson>,
): object {
  return {
    kind,
    id,
    label,
    state,
    crashed,
    complete: cutReason === null,
    end,
    cutReason,
    ...waitFields(trace, thread, waits),
    frames: framesOf(trace.frameColumns(thread)),
  };
}

function crashJson(trace: TraceQueries): object | null {
  const crash = trace.crash();
  return (
    crash && { ...crash, thread: crash.thread?.id ?? null, frame: crash.frame && frameJson(crash.frame) }
  );
}

function* crashLines(trace: TraceQueries): Generator<Line> {
  const crash = trace.crash();
  if (!crash) return;
  const { signal, meaning, faultAddress, thread, frame, isGuess } = crash;
  yield [red(signal), faultAddress === null ? '' : ` at address ${faultAddress}`, `: ${meaning}`];
  if (!thread || !frame) return;
  yield [
    `${threadName(thread)}, ${isGuess ? 'perhaps ' : ''}in ${frame.name}`,
    ...(frame.location ? [' at ', cyan(formatLocation(frame.location))] : []),
    isGuess ? yellow(' (a guess)') : '',
  ];
}

function* stacksText(
  trace: TraceQueries,
  filter: ThreadFilter,
  limit: number,
  frameLimit: number,
  waits: boolean,
): Generator<Line> {
  const { threadCount, states } = trace.info();
  const counts = states.map(({ count, stateText }) => `${formatCount(count)} ${stateText}`);
  yield [plural(threadCount, 'thread'), counts.length > 0 ? `: ${counts.join(', ')}` : ''];
  yield* crashLines(trace);

  const groups = list(limit, (range) => trace.threadGroups({ ...filter, ...range }));
  let shown = false;
  let approximate = false;
  for (const group of groups.rows) {
    const [{ thread, cutReason }] = group.threads;
    const { rows, omitted } = frameRows(trace, trace.frameColumns(thread), frameLimit);
    let place = group.threads[0].crashed ? (trace.crash()?.frame ?? null) : group.place;
    yield [];
    yield* groupHeading(group);
    if (waits) yield* waitLines(trace, group, filter);
    yield* table(FRAME_COLUMNS, rows, ({ frame }) => {
      approximate ||= frame.approximate;
      const details = (frame.details ?? []).map((detail): Line => ['      ', dim(detail)]);
      if (frame.frame !== place?.frame) return details;
      // In a recursion the same frame comes again.
      const { location } = place;
      place = null;
      return [...details, ...excerpt(trace, location)];
    });
    yield* omittedLine(omitted, '--frames');
    if (cutReason !== null) yield ['  ', yellow(`This stack is not whole: ${cutReason}`)];
    shown = true;
  }
  if (!shown) yield [`No thread matches. The states are ${states.map(({ state }) => state).join(', ')}.`];
  if (groups.omitted > 0) yield* [[], ...omittedLine(groups.omitted)];
  if (approximate) yield* [[], [dim('~ marks a name guessed from the nearest symbol.')]];
}

function* groupHeading({ count, threads, deadlocked }: ThreadGroup): Generator<Line> {
  const names = threads
    .slice(0, THREADS_NAMED)
    .map(({ id, label }) => (label === null ? id : `${id} “${label}”`));
  const [{ kind, crashed, stateText }] = threads;
  // The ids of the two kinds can collide.
  const [one, many] = kind === 'native' ? ['Native thread', 'native thread'] : ['Thread', 'thread'];
  const state = crashed
    ? [', ', red('crashed')]
    : stateText === UNKNOWN_NATIVE_STATE && kind === 'native'
      ? []
      : [`, ${stateText}`];
  const stuck =
    deadlocked > 0 && deadlocked < count ? [', ', red(`${formatCount(deadlocked)} deadlocked`)] : [];
  yield [bold(count === 1 ? `${one} ${names[0]}` : plural(count, many)), ...state, ...stuck];
  const others = count > names.length ? ` and ${formatCount(count - names.length)} more` : '';
  if (count > 1) yield [dim(names.join(', ') + others)];
}
