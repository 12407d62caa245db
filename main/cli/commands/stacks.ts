import type { Command } from 'commander';
import type { Frame, Thread, ThreadFilter, ThreadGroup, TraceQueries } from '../../../shared/contract.ts';
import { formatCount, plural } from '../../../shared/format.ts';
import type { Stage } from '../../../shared/ingest.ts';
import { ALL, parseLimit } from '../options.ts';
import { list } from '../pages.ts';
import { nameCell, omittedLine, placeCell, placeFields } from '../print/cells.ts';
import { cycles } from '../print/cycles.ts';
import { excerpt } from '../print/excerpt.ts';
import { type Column, table } from '../print/table.ts';
import { type Line, bold, dim, yellow } from '../print/text.ts';
import { hasWaits, waitFields, waitLines } from '../print/waits.ts';
import { answerWith } from '../trace-command.ts';

interface Options {
  state?: string;
  thread?: string;
  frames: number;
  limit?: number;
  quick?: boolean;
}

const THREADS_NAMED = 4;

interface FrameRow {
  frame: Frame;
  /** Brackets the frames of a cycle. */
  mark: string;
}

const FRAME_COLUMNS: Column<FrameRow>[] = [
  { cell: ({ frame }) => nameCell(frame, frame.repeat) },
  { cell: ({ frame }) => placeCell(frame) },
  { cell: ({ mark }) => [dim(mark)] },
];

export function addStacksCommand(program: Command): void {
  const command = program
    .command('stacks')
    .description('where every thread was')
    .option('--state <STATE>', 'only threads in this state, such as BlockedOnSTM')
    .option('--thread <TEXT>', 'only the thread with this id, or those with this in their label')
    .option('--frames <N>', 'frames to print of each stack, 0 for all; JSON has all', parseLimit, 40)
    .option('--quick', 'do not trace the heap to see what threads wait for')
    .option('--limit <N>', 'stacks to show, or threads in JSON (default: all)', parseLimit);
  answerWith<Options>(command, stageFor, (trace, { state, thread, frames, limit = ALL, quick }) => {
    const filter = { state, text: thread };
    const waits = !quick && hasWaits(trace);
    return {
      native: true,
      json: () => ({
        threads: list(limit, (range) => trace.threads({ ...filter, ...range })).rows.map((thread) =>
          threadJson(trace, thread, waits),
        ),
      }),
      text: () => stacksText(trace, filter, limit, frames, waits),
    };
  });
}

function stageFor({ quick }: Options): Stage {
  return quick ? 'threads' : 'waits';
}

function threadJson(
  trace: TraceQueries,
  { thread, kind, id, label, state, cutReason }: Thread,
  waits: boolean,
): object {
  const frames = list(ALL, (range) => trace.frames({ ...range, thread })).rows.map(frameJson);
  return {
    kind,
    id,
    label,
    state,
    crashed: null,
    complete: cutReason === null,
    cutReason,
    ...waitFields(waits ? trace.wait(thread) : undefined),
    frames,
  };
}

function frameJson(frame: Frame): object {
  const { kind, module, address, type, method, approximate, repeat } = frame;
  const place = placeFields(frame);
  return {
    kind,
    function: frame.function,
    module,
    ...place,
    address,
    type,
    inlined: false,
    method,
    approximate,
    repeat,
  };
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

  const groups = list(limit, (range) => trace.threadGroups({ ...filter, ...range }));
  let shown = false;
  let approximate = false;
  for (const group of groups.rows) {
    const [{ thread, cutReason }] = group.threads;
    const { rows, omitted } = frameRows(trace, thread, frameLimit);
    let place = group.place;
    yield [];
    yield* groupHeading(group);
    if (waits) yield* waitLines(trace, group);
    yield* table(FRAME_COLUMNS, rows, ({ frame }) => {
      approximate ||= frame.approximate;
      if (frame.frame !== place?.frame) return [];
      // In a recursion the same frame comes again.
      place = null;
      return excerpt(trace, frame.location);
    });
    yield* omittedLine(omitted, '--frames');
    if (cutReason !== null) yield ['  ', yellow(`This stack is not whole: ${cutReason}`)];
    shown = true;
  }
  if (!shown) yield [`No thread matches. The states are ${states.map(({ state }) => state).join(', ')}.`];
  if (groups.omitted > 0) yield* [[], ...omittedLine(groups.omitted)];
  if (approximate) yield* [[], [dim('~ marks a name guessed from the nearest symbol.')]];
}

function frameRows(
  trace: TraceQueries,
  thread: number,
  limit: number,
): { rows: FrameRow[]; omitted: number } {
  const frames = list(ALL, (range) => trace.frames({ ...range, thread }));
  const same = (left: Frame, right: Frame): boolean =>
    left.frame === right.frame && left.repeat === right.repeat;
  const rows: FrameRow[] = [];
  let omitted = frames.total;
  for (const { items, times } of cycles(frames.rows, same)) {
    if (rows.length >= limit) break;
    const markAt = (at: number): string =>
      at === 0 ? `┐ × ${formatCount(times)}` : at === items.length - 1 ? '┘' : '│';
    rows.push(...items.map((frame, at) => ({ frame, mark: times > 1 ? markAt(at) : '' })));
    omitted -= items.length * times;
  }
  return { rows, omitted };
}

function* groupHeading({ count, threads }: ThreadGroup): Generator<Line> {
  const names = threads
    .slice(0, THREADS_NAMED)
    .map(({ id, label }) => (label === null ? id : `${id} “${label}”`));
  yield [bold(count === 1 ? `Thread ${names[0]}` : plural(count, 'thread')), `, ${threads[0].stateText}`];
  const others = count > names.length ? ` and ${formatCount(count - names.length)} more` : '';
  if (count > 1) yield [dim(names.join(', ') + others)];
}
