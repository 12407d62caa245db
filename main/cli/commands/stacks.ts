import { type Command, Option } from 'commander';
import type { Thread, ThreadFilter, ThreadGroup, TraceQueries } from '../../../shared/contract.ts';
import { formatCount, plural } from '../../../shared/text/format.ts';
import type { Stage } from '../../../shared/input/ingest.ts';
import { UNKNOWN_NATIVE_STATE } from '../../../shared/text/native-states.ts';
import { threadCountText, threadNoun, threadTitle } from '../../../shared/text/threads.ts';
import { ALL, parseDepth, parseLimit, repeatable, unwinderOption } from '../options.ts';
import { list } from '../pages.ts';
import { omittedLine } from '../print/cells.ts';
import { crashJson, crashLines } from '../print/crash.ts';
import { excerpt } from '../print/excerpt.ts';
import { localLines } from '../print/locals.ts';
import { FRAME_COLUMNS, frameRows, framesJson } from '../print/frames.ts';
import { table } from '../print/table.ts';
import { type Line, bold, dim, red, yellow } from '../print/text.ts';
import { machineLines, stackVariables, variableLines, type VariablesOf } from '../print/variables.ts';
import { hasWaits, waitFields, waitLines } from '../print/waits.ts';
import { type Answer, answerWith } from '../trace-command.ts';
import { printLiteStacks } from './stacks-lite.ts';
import { sampledStacks } from './stacks-sampled.ts';
import {
  crashedMachine,
  framesWithVariables,
  printedValues,
  separately,
  variableWarnings,
} from './stacks-values.ts';

interface Options {
  state?: string;
  thread?: string;
  frames: number;
  limit?: number;
  native?: boolean;
  quick?: boolean;
  lite?: boolean;
  variables?: boolean;
  print?: string[];
  depth?: number;
}

const THREADS_NAMED = 4;

export function addStacksCommand(program: Command): void {
  const command = program
    .command('stacks')
    .description('where every thread was')
    .option('--state <STATE>', 'only threads in this state, such as BlockedOnSTM')
    .option('--thread <TEXT>', 'only the thread with this id, or those with this in their label')
    .option('--frames <N>', 'frames to print of each stack, 0 for all; JSON has all', parseLimit, 40)
    .option('--native', 'print the native frames among an interpreter’s too; JSON has all')
    .option('--quick', 'do not trace the heap to see what threads wait for')
    .option('--variables', 'each frame’s arguments and locals, and a crash’s registers and instructions')
    .option(
      '--print <NAME>',
      'only a variable or a part of it, or memory at an address (repeatable)',
      repeatable(String),
    )
    .option('--depth <N>', 'levels of a value to open (default: 0, or 1 with --print)', parseDepth)
    .addOption(unwinderOption())
    .addOption(
      new Option('--lite', 'native addresses only, in flat memory, storing nothing').conflicts([
        'state',
        'frames',
        'variables',
        'print',
      ]),
    )
    .option('--limit <N>', 'stacks to show, or threads or samples in JSON (default: all)', parseLimit);
  const ask = (trace: TraceQueries, options: Options): Answer => {
    const { state, thread, frames, limit = ALL, quick, print, depth } = options;
    if (trace.profiles().length > 0 && trace.info().threadCount === 0)
      return sampledStacks(trace, thread, limit, frames);
    const filter = { state, text: thread };
    if (print) return printedValues(trace, filter, print, depth ?? 1);
    const variablesOf = options.variables ? (own: Thread) => stackVariables(trace, own, depth ?? 0) : null;
    const plain = framesJson(trace);
    const framesOf = (own: Thread): object =>
      variablesOf ? framesWithVariables(trace, own, variablesOf) : plain(trace.frameColumns(own.thread));
    const waits = !quick && hasWaits(trace);
    return {
      native: true,
      warnings: variablesOf ? variableWarnings(trace) : [],
      json: () => ({
        crash: crashJson(trace),
        ...(variablesOf && { machine: crashedMachine(trace) }),
        threads: list(limit, (range) => trace.threads({ ...filter, ...range })).rows.map((thread) =>
          threadJson(trace, thread, waits, framesOf),
        ),
      }),
      text: () => stacksText(trace, filter, limit, options, waits, variablesOf),
    };
  };
  answerWith<Options>(command, stageFor, ask, (file, options) =>
    options.lite ? printLiteStacks(file, options) : undefined,
  );
}

function stageFor({ quick, print }: Options): Stage {
  return quick || print ? 'threads' : 'waits';
}

function threadJson(
  trace: TraceQueries,
  own: Thread,
  waits: boolean,
  framesOf: (thread: Thread) => object,
): object {
  const { thread, kind, id, label, state, crashed, end, cutReason } = own;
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
    onStack: waits ? (trace.tellingLocals([thread])[0]?.text ?? null) : null,
    frames: framesOf(own),
  };
}

function* stacksText(
  trace: TraceQueries,
  filter: ThreadFilter,
  limit: number,
  { frames: frameLimit, native }: Options,
  waits: boolean,
  variablesOf: VariablesOf | null,
): Generator<Line> {
  const { states } = trace.info();
  const counts = states.map(({ count, stateText }) => `${formatCount(count)} ${stateText}`);
  yield [threadCountText({ states }), counts.length > 0 ? `: ${counts.join(', ')}` : ''];
  yield* crashLines(trace);

  const groups = list(limit, (range) => trace.threadGroups({ ...filter, ...range }));
  let shown = false;
  let approximate = false;
  let hasHidden = false;
  for (const group of variablesOf
    ? groups.rows.flatMap((one) => separately(trace, one, filter))
    : groups.rows) {
    const [{ thread, cutReason }] = group.threads;
    const only = native ? null : trace.interpretedRows(thread);
    hasHidden ||= only !== null;
    const { rows, omitted } = frameRows(trace, trace.frameColumns(thread), frameLimit, only);
    let place = group.threads[0].crashed ? (trace.crash()?.frame ?? null) : group.place;
    yield [];
    yield* groupHeading(group);
    if (waits) yield* [...waitLines(trace, group, filter), ...localLines(trace, group)];
    const variablesAt = variablesOf?.(group.threads[0]);
    if (variablesAt && group.count > 1) yield [dim(`The values are those of thread ${group.threads[0].id}.`)];
    yield* table(FRAME_COLUMNS, rows, ({ frame, index }) => {
      approximate ||= frame.approximate;
      const details = (frame.details ?? []).map((detail): Line => ['      ', dim(detail)]);
      const variables = [...variableLines(variablesAt?.(index) ?? [], '      ')];
      if (frame.frame !== place?.frame) return [...details, ...variables];
      // In a recursion the same frame comes again.
      const { location } = place;
      place = null;
      return [...details, ...excerpt(trace, location), ...variables];
    });
    yield* omittedLine(omitted, '--frames');
    if (cutReason !== null) yield ['  ', yellow(`This stack is not whole: ${cutReason}`)];
    const machine = variablesOf && thread === trace.crash()?.thread?.thread ? crashedMachine(trace) : null;
    if (machine) yield* machineLines(machine);
    shown = true;
  }
  if (!shown) yield [`No thread matches. The states are ${states.map(({ state }) => state).join(', ')}.`];
  if (groups.omitted > 0) yield* [[], ...omittedLine(groups.omitted)];
  if (hasHidden) yield* [[], [dim('--native also shows the native frames that ran these.')]];
  if (approximate) yield* [[], [dim('~ marks a name guessed from the nearest symbol.')]];
}

function* groupHeading({ count, threads, deadlocked, areBehind, place }: ThreadGroup): Generator<Line> {
  const names = threads
    .slice(0, THREADS_NAMED)
    .map(({ id, label }) => (label === null ? id : `${id} “${label}”`));
  const [{ kind, crashed, stateText }] = threads;
  // The ids of the two kinds can collide.
  const [one, many] =
    kind === 'native' && place?.kind !== 'shadow'
      ? ['Native thread', 'native thread']
      : [threadTitle({ kind }), threadNoun({ kind })];
  const state = crashed
    ? [', ', red('crashed')]
    : stateText === UNKNOWN_NATIVE_STATE && kind === 'native'
      ? []
      : [`, ${stateText}`];
  const some = deadlocked < count ? `${formatCount(deadlocked)} ` : '';
  const how = areBehind ? 'stuck behind a deadlock' : 'deadlocked';
  const stuck = deadlocked > 0 && (some || areBehind) ? [', ', red(some + how)] : [];
  yield [bold(count === 1 ? `${one} ${names[0]}` : plural(count, many)), ...state, ...stuck];
  const others = count > names.length ? ` and ${formatCount(count - names.length)} more` : '';
  if (count > 1) yield [dim(names.join(', ') + others)];
}
