// The variables of a stack's frames, and a frame's registers, instructions and memory.
import type {
  Local, MachineState, MemoryLine, Thread, TraceQueries, Variable, VariableQuery,
} from '../../../shared/contract.ts'; // prettier-ignore
import { formatBytes, formatCount } from '../../../shared/text/format.ts';
import { callDepths } from '../../../shared/text/recursion.ts';
import { isLocalOf, OPTIMISED_OUT, variableNames } from '../../../shared/text/variables.ts';
import { ALL } from '../options.ts';
import { table } from './table.ts';
import { bold, dim, type Line, shortened } from './text.ts';

/** Of one variable, at each level. */
const MAX_PARTS = 50;
/** Of one frame. Pointers can lead in circles. */
const MAX_ROWS = 5000;
const MAX_TYPE_COLUMNS = 60;
const REGISTERS_PER_LINE = 4;

export interface Opened extends Omit<Variable, 'hasParts'> {
  /** Left out below the depth that was asked for. */
  parts?: Opened[];
  omitted?: number;
}

/** Gives the variables of a row of a thread's stack. */
export type VariablesOf = (thread: Thread) => (row: number) => Opened[];

/** With their parts, down to `depth` levels. */
export function opened(
  trace: TraceQueries,
  scope: Pick<VariableQuery, 'call' | 'expression'>,
  depth: number,
  path: number[] = [],
  budget = { rows: MAX_ROWS },
): { rows: Opened[]; omitted: number; note: string | null } {
  const { total, rows, note } = trace.variables({
    ...scope,
    path,
    offset: 0,
    limit: path.length > 0 ? MAX_PARTS : ALL,
  });
  budget.rows -= rows.length;
  const open = ({ hasParts, ...variable }: Variable, at: number): Opened => {
    if (!hasParts || depth === 0 || budget.rows <= 0) return variable;
    const { rows: parts, omitted } = opened(trace, scope, depth - 1, [...path, at], budget);
    return { ...variable, parts, omitted };
  };
  return { rows: rows.map(open), omitted: total - rows.length, note };
}

const ofLocal = ({ label, object, preview }: Local): Opened => ({
  name: label || '<local>',
  type: object?.type ?? null,
  value: preview ?? (object ? `${object.name}, ${formatBytes(object.bytes)}` : '?'),
  role: 'local',
  line: null,
  address: object?.id ?? null,
});

/** By row of the stack. A runtime's heap has only the calls that hold something, in order. */
function heapLocals(trace: TraceQueries, thread: number): Map<number, Opened[]> {
  const [{ frame, repeat }, byRow] = [trace.frameColumns(thread), new Map<number, Opened[]>()];
  const calls = trace.info().heap ? Map.groupBy(trace.locals(thread).rows, ({ call }) => call) : [];
  let [row, taken] = [0, 0];
  for (const [, locals] of calls) {
    let at = taken === repeat[row] ? row + 1 : row;
    while (at < frame.length && !isLocalOf(locals[0], trace.frame(frame[at]))) at++;
    if (at === frame.length) continue;
    [row, taken] = [at, at === row ? taken + 1 : 1];
    if (taken === 1) byRow.set(row, locals.map(ofLocal));
  }
  return byRow;
}

/** A row that repeats has those of its innermost call. */
export function stackVariables(
  trace: TraceQueries,
  { thread, kind }: Thread,
  depth: number,
): (row: number) => Opened[] {
  const byRow = heapLocals(trace, thread);
  if (kind !== 'native') return (row) => byRow.get(row) ?? [];
  const depths = callDepths(trace.frameColumns(thread).repeat);
  return (row) => byRow.get(row) ?? opened(trace, { call: { thread, depth: depths[row] } }, depth).rows;
}

export function* variableLines(variables: Opened[], indent: string): Generator<Line> {
  const names = variableNames(variables);
  for (const [at, { value, type, parts, omitted = 0 }] of variables.entries()) {
    // The parts say the same at more length.
    const isSpelledOut = parts !== undefined && /^[[{]/.test(value ?? '');
    const shown = isSpelledOut ? [] : [' = ', value ?? dim(OPTIMISED_OUT)];
    yield [indent, names[at], ...shown, dim(type === null ? '' : `  ${shortened(type, MAX_TYPE_COLUMNS)}`)];
    yield* variableLines(parts ?? [], `${indent}  `);
    if (omitted > 0) yield [indent, dim(`  ${formatCount(omitted)} more`)];
  }
}

export function* machineLines({ registers, instructions }: MachineState): Generator<Line> {
  if (instructions.length > 0) yield* [[], [bold('Instructions')]];
  yield* table(
    [
      { cell: ({ isCurrent }) => [isCurrent ? '→' : ''] },
      { cell: ({ address }) => [dim(address)] },
      { cell: ({ text, isCurrent }) => [isCurrent ? bold(text) : text] },
    ],
    instructions,
  );
  if (registers.length > 0) yield* [[], [bold('Registers')]];
  for (let at = 0; at < registers.length; at += REGISTERS_PER_LINE)
    yield registers
      .slice(at, at + REGISTERS_PER_LINE)
      .flatMap(({ name, value }) => [dim(name.padStart(5)), ` ${value.padEnd(18)}`]);
}

export const memoryLines = (rows: MemoryLine[]): Line[] =>
  rows.map(({ address, hex, text }) => ['  ', dim(address), `  ${hex.padEnd(47)}  `, text]);
