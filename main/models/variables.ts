import type { MachineState, Page, Range, Variable } from '../../shared/contract.ts';

export interface NativeCall {
  threadId: number;
  /** How many frames of the machine lie inside it. */
  frame: number;
  /** How many calls were inlined into it there. */
  inlined: number;
}

export interface VariableScope {
  call: NativeCall | null;
  expression?: string;
}

/** A native process's values, read from the dump on demand. Each method throws an `InputError` that says why it has none. */
export interface Variables {
  list(scope: VariableScope, path: number[], range: Range): Page<Variable>;
  machineState(call: NativeCall): MachineState;
  /** Cut short where the dump has a gap. */
  bytes(address: number, length: number): Buffer;
}
