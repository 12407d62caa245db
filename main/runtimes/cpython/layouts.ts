// Where each version of CPython keeps what a stack needs, on 64-bit machines.
import { InputError } from '../../../shared/input/problems.ts';
import type { Memory } from '../../target/memory.ts';

const FIELDS = [
  'firstInterpreter', 'nextInterpreter', 'firstThread', 'nextThread', 'threadId', 'topFrame',
  'caller', 'code', 'instruction', 'owner',
  'file', 'qualifiedName', 'lineTable', 'firstLine', 'bytecode', 'asciiText',
] as const; // prettier-ignore

type Offsets = Record<(typeof FIELDS)[number], number>;

export interface Build {
  /** `Python 3.12.4`. */
  name: string;
  /** 12 for 3.12. */
  minor: number;
  isFreeThreaded: boolean;
  /** The bytes that every object starts with. The last word is its type. */
  header: number;
}

interface Fields extends Offsets {
  /** From `asciiText` to the characters of any other string. */
  wideTextGap: number;
  /** Until 3.12 `topFrame` leads to a list of records on the machine stack, one for each call of the evaluator. */
  evalCall?: { link: number; frame: number };
  /** In 3.11, the flag of such a call's first frame. Later versions put an extra frame on the machine stack. */
  isEntry?: number;
  /** From 3.14, a free-threaded build has a copy of the bytecode for each thread: a code's list, and a frame's index. */
  threadBytecode?: { copies: number; index: number };
}

export type Layout = Build & Fields;

const PYTHON_311: Fields = {
  firstInterpreter: 40, nextInterpreter: 0, firstThread: 16, nextThread: 8, threadId: 160, topFrame: 56,
  caller: 48, code: 32, instruction: 56, owner: 69,
  file: 112, qualifiedName: 128, lineTable: 136, firstLine: 72, bytecode: 184, asciiText: 48,
  wideTextGap: 24, evalCall: { link: 16, frame: 8 }, isEntry: 68,
}; // prettier-ignore

const PYTHON_312: Fields = {
  firstInterpreter: 40, nextInterpreter: 0, firstThread: 72, nextThread: 8, threadId: 144, topFrame: 56,
  caller: 8, code: 0, instruction: 56, owner: 70,
  file: 112, qualifiedName: 128, lineTable: 136, firstLine: 68, bytecode: 192, asciiText: 40,
  wideTextGap: 16, evalCall: { link: 8, frame: 0 },
}; // prettier-ignore

// From 3.13 on `_PyRuntime` starts with a table of offsets. These are the places of its entries.
const TABLE_313: Offsets = {
  firstInterpreter: 40, nextInterpreter: 64, firstThread: 72, nextThread: 168, threadId: 200, topFrame: 184,
  caller: 232, code: 240, instruction: 248, owner: 264,
  file: 280, qualifiedName: 296, lineTable: 304, firstLine: 312, bytecode: 344, asciiText: 560,
}; // prettier-ignore

const TABLE_314: Offsets = {
  firstInterpreter: 40, nextInterpreter: 64, firstThread: 72, nextThread: 192, threadId: 224, topFrame: 208,
  caller: 256, code: 264, instruction: 272, owner: 288,
  file: 320, qualifiedName: 336, lineTable: 344, firstLine: 352, bytecode: 384, asciiText: 640,
}; // prettier-ignore

const TABLE_315: Offsets = {
  firstInterpreter: 40, nextInterpreter: 64, firstThread: 72, nextThread: 192, threadId: 248, topFrame: 208,
  caller: 320, code: 328, instruction: 336, owner: 352,
  file: 384, qualifiedName: 400, lineTable: 408, firstLine: 416, bytecode: 448, asciiText: 736,
}; // prettier-ignore

const FIXED: Record<string, Fields | undefined> = { '3.11': PYTHON_311, '3.12': PYTHON_312 };
const TABLES: Record<string, Offsets | undefined> = {
  '3.13': TABLE_313,
  '3.14': TABLE_314,
  '3.15': TABLE_315,
};
export const TABLE_COOKIE = 'xdebugpy';
const TABLE_FREE_THREADED = 16;
const MAX_OFFSET = 2 ** 20;
/** Layouts change until the first release candidate. */
const UNSETTLED: Record<number, string | undefined> = { 0xa: 'a', 0xb: 'b' };

export const SUPPORTED = 'Stillframe reads Python 3.11 to 3.15.';

/** `version` is `PY_VERSION_HEX`, and `runtime` the address of `_PyRuntime`. */
export function layoutOf(memory: Memory, runtime: number, version: number): Layout {
  const minor = (version >> 16) & 0xff;
  const series = `${version >>> 24}.${minor}`;
  const stage = UNSETTLED[(version >> 4) & 0xf];
  const name = `Python ${series}.${(version >> 8) & 0xff}${stage ? stage + String(version & 0xf) : ''}`;
  const fixed = FIXED[series];
  const table = TABLES[series];
  if (stage || !(fixed ?? table)) throw new InputError(`this is ${name}. ${SUPPORTED}`);
  if (!memory.has(runtime)) throw new InputError(`the dump does not hold the variables of ${name}.`);
  if (!table) return { ...(fixed as Fields), name, minor, isFreeThreaded: false, header: 16 };

  const entry = (place: number): number => {
    const offset = memory.word(runtime + place);
    if (offset > MAX_OFFSET) throw new InputError(`the table of offsets of ${name} is damaged.`);
    return offset;
  };
  if (memory.bytes(runtime, TABLE_COOKIE.length).toString('latin1') !== TABLE_COOKIE)
    throw new InputError(`the table of offsets of ${name} is damaged.`);
  const isFreeThreaded = entry(TABLE_FREE_THREADED) !== 0;
  const offsets = Object.fromEntries(FIELDS.map((field) => [field, entry(table[field])])) as Offsets;
  const layout = { ...offsets, name, minor, isFreeThreaded, wideTextGap: PYTHON_312.wideTextGap };
  if (!isFreeThreaded) return { ...layout, header: 16 };
  const threadBytecode =
    minor >= 14 ? { copies: entry(table.bytecode + 8), index: entry(table.owner + 16) } : undefined;
  return { ...layout, header: 32, threadBytecode };
}
