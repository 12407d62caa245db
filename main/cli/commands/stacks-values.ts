// What `stacks` says of values: `--print`, and the parts of `--variables` that are not of one frame.
import type {
  Call,
  MachineState,
  Thread,
  ThreadFilter,
  ThreadGroup,
  TraceQueries,
} from '../../../shared/contract.ts';
import { InputError } from '../../../shared/input/problems.ts';
import { threadName } from '../../../shared/text/threads.ts';
import { isAddress } from '../../../shared/text/variables.ts';
import { ALL } from '../options.ts';
import { frameJson } from '../print/frames.ts';
import { dim, type Line } from '../print/text.ts';
import { memoryLines, type Opened, opened, variableLines, type VariablesOf } from '../print/variables.ts';
import type { Answer } from '../trace-command.ts';

const MEMORY_LINES = 8;
const MAX_FRAMES_SEARCHED = 200;

interface Printed {
  expression: string;
  /** Where a local was found. */
  frame: string | null;
  variables: Opened[];
  memory: ReturnType<TraceQueries['memoryAt']>['rows'];
  /** Why it could not be shown. */
  note: string | null;
}

/** The innermost call that knows a variable of that name, or failing that has one, in the chosen thread or else in the crashed one. */
function callWith(
  trace: TraceQueries,
  filter: ThreadFilter,
  expression: string,
): { call: Call; frame: string } | null {
  const name = /[^*.[\s-]+/.exec(expression)?.[0];
  const chosen =
    (filter.text ?? filter.state)
      ? trace.threads({ ...filter, offset: 0, limit: ALL }).rows
      : [trace.crash()?.thread];
  let withoutValue: ReturnType<typeof callWith> = null;
  for (const thread of chosen) {
    if (thread?.kind !== 'native') continue;
    let depth = 0;
    for (const frame of trace.frames({ thread: thread.thread, offset: 0, limit: MAX_FRAMES_SEARCHED }).rows) {
      const call = { thread: thread.thread, depth };
      depth += frame.repeat;
      const own = frame.category === 'runtime' ? [] : opened(trace, { call }, 0).rows;
      const [found, place] = [
        own.findLast((one) => one.name === name),
        { call, frame: `${frame.name}, ${threadName(thread)}` },
      ];
      if (found?.value?.startsWith('<') === false) return place;
      if (found) withoutValue ??= place;
    }
  }
  return withoutValue;
}

function print(trace: TraceQueries, filter: ThreadFilter, expression: string, depth: number): Printed {
  const bytesAt = (address: string): Pick<Printed, 'memory' | 'note'> => {
    const { rows, note } = trace.memoryAt({ address, lines: MEMORY_LINES });
    return { memory: rows, note };
  };
  if (isAddress(expression)) return { expression, frame: null, variables: [], ...bytesAt(expression) };
  const { call = null, frame = null } = callWith(trace, filter, expression) ?? {};
  const { rows, note } = opened(trace, { call, expression }, depth);
  const untyped = rows.find(({ type }) => type === null)?.address;
  return { expression, frame, variables: rows, ...(untyped ? bytesAt(untyped) : { memory: [], note }) };
}

export function printedValues(
  trace: TraceQueries,
  filter: ThreadFilter,
  expressions: string[],
  depth: number,
): Answer {
  const values = expressions.map((expression) => print(trace, filter, expression, depth));
  const notes = values.flatMap(({ note }) => note ?? []);
  if (notes.length === values.length) throw new InputError(notes.join(' '));
  return {
    native: true,
    warnings: notes,
    json: () => ({ values }),
    *text(): Generator<Line> {
      for (const { frame, variables, memory } of values.filter(({ note }) => note === null)) {
        yield [];
        if (frame !== null) yield [dim(`In ${frame}`)];
        yield* variableLines(variables, '');
        yield* memoryLines(memory);
      }
    },
  };
}

export function framesWithVariables(
  trace: TraceQueries,
  thread: Thread,
  variablesOf: VariablesOf,
): Iterator<object> {
  const [{ frame, repeat }, variablesAt] = [trace.frameColumns(thread.thread), variablesOf(thread)];
  return frame.keys().map((at) => ({
    ...frameJson({ ...trace.frame(frame[at]), repeat: repeat[at] }),
    variables: variablesAt(at),
  }));
}

/** Native threads with one stack have different values. A runtime can have thousands, so those stay together. */
export function separately(trace: TraceQueries, group: ThreadGroup, filter: ThreadFilter): ThreadGroup[] {
  const [{ thread, kind }] = group.threads;
  if (kind !== 'native' || group.count === 1) return [group];
  return trace.threads({ ...filter, sameAs: thread, offset: 0, limit: ALL }).rows.map((own, at) => ({
    ...group,
    count: 1,
    threads: [own],
    deadlocked: Number(at < group.deadlocked),
  }));
}

/** Of the frame that faulted, which lies below any handler. For an abort, that is the one in the C library. */
export function crashedMachine(trace: TraceQueries): MachineState | null {
  const crash = trace.crash();
  const call =
    crash?.thread && crash.frame && trace.callAt({ frame: crash.frame.frame, thread: crash.thread.thread });
  if (!call) return null;
  const inner = trace.frames({ thread: call.thread, offset: 0, limit: MAX_FRAMES_SEARCHED }).rows;
  let [depth, faulted] = [0, 0];
  for (const { type, repeat } of inner) {
    if ((depth += repeat) > call.depth) break;
    if (type === 'SIGNAL') faulted = depth;
  }
  const { registers, instructions, note } = trace.machineState({ thread: call.thread, depth: faulted });
  return note === null ? { registers, instructions } : null;
}

/** Says once why no native frame has variables, where that holds for the whole file. */
export function variableWarnings(trace: TraceQueries): string[] {
  const hasNative = trace.threads({ offset: 0, limit: ALL }).rows.some(({ kind }) => kind === 'native');
  const { note } = hasNative
    ? trace.variables({ call: null, path: [], offset: 0, limit: 0 })
    : { note: null };
  return note === null ? [] : [note];
}
