// The values of a native process. They are read from the original dump each time, and never stored.
import type { Page, Range } from './common.ts';
import type { FrameIndex, ThreadIndex } from './indexes.ts';

/** One call in progress. A `Frame` is shared by all the calls that are at its address. */
export interface Call {
  thread: ThreadIndex;
  /** How many frames lie inside it, counting repeats. */
  depth: number;
}

export interface Variable {
  name: string;
  type: string | null;
  /** Null only if it was optimised out. Any other reason why it is not known is given here, in angle brackets. */
  value: string | null;
  role: 'argument' | 'local' | 'global' | 'part';
  /** Where it is declared. */
  line: number | null;
  /** Null unless it is in memory. */
  address: string | null;
  hasParts: boolean;
}

export interface VariableQuery extends Range {
  call: Call | null;
  /** In place of the call's variables, the one that this names, such as `order->lines[2]`. It can be a global. */
  expression?: string;
  /** The parts of a variable: the index of each row on the way to it. */
  path: number[];
}

export interface Instruction {
  /** As stated in its module's file, like a frame's. */
  address: string;
  text: string;
  /** It faulted or was next to run, or in a caller is the call. */
  isCurrent: boolean;
}

export interface MachineState {
  /** Those that are known. A caller has only the few that calls preserve. */
  registers: { name: string; value: string }[];
  instructions: Instruction[];
}

export interface MemoryLine {
  address: string;
  hex: string;
  text: string;
}

/** `note` says why something is missing. */
type Noted<T> = T & { note: string | null };

export interface VariableQueries {
  variables(query: VariableQuery): Noted<Page<Variable>>;
  machineState(call: Call): Noted<MachineState>;
  /** Sixteen bytes to a line. It ends where the dump has a gap. */
  memoryAt(query: { address: string; lines: number }): Noted<{ rows: MemoryLine[] }>;
  /** The innermost call at a frame. Without a thread, that of the crashed one, or else of the only one that has it. */
  callAt(query: { frame: FrameIndex; thread?: ThreadIndex }): Call | null;
}
