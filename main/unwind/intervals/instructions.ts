import type { Machine } from './machine.ts';

export type Kind =
  | 'plain'
  /** Does nothing, and may only fill a gap. */
  | 'padding'
  /** Marks where an indirect branch may land. */
  | 'landing'
  | 'call'
  | 'jump'
  | 'branch'
  | 'branch-if-equal'
  | 'branch-unless-equal'
  /** An indirect jump in the form that compilers give to a `switch`. */
  | 'switch'
  | 'return'
  | 'trap'
  /** A trap that linkers fill gaps with. */
  | 'filler';

export interface Instruction {
  kind: Kind;
  length: number;
  /** NaN if it has none, or finds it at run time. */
  target: number;
}

export type ReferenceKind = 'call' | 'jump' | 'taken';
export type NoteReference = (site: number, target: number) => void;

/** Decodes one module's code. Addresses are those stated in its file. */
export interface InstructionSet {
  /** What is not code reads as a trap. */
  read(address: number): Instruction;
  /** Does what the instruction read last does to the registers and the stack, but for calling and returning. */
  run(machine: Machine): void;
  /** Every call that could end just before an address. */
  callsBefore(address: number): Instruction[];
  /** Whether an instruction starts here, as far as the bytes before it show. */
  isBoundary(address: number): boolean;
  /** Finds what looks like a reference, without decoding. Some may be parts of other instructions. */
  findReferences(kind: ReferenceKind, bytes: Buffer, address: number, note: NoteReference): void;
}

/** Compilers align functions, and not the code that they expect never to run. */
export const FUNCTION_ALIGNMENT = 16;

export const isGap = ({ kind }: Instruction): boolean => kind === 'padding' || kind === 'filler';

/** The first instruction from an address on that is not padding, or else one at or past `end`. */
export function pastGap(instructions: InstructionSet, address: number, end: number): number {
  for (let next; address < end && isGap((next = instructions.read(address)));) address += next.length;
  return address;
}

/** What follows it may be other code altogether. */
export const mayEndCode = ({ kind }: Instruction): boolean =>
  kind === 'call' || kind === 'jump' || kind === 'switch' || kind === 'return' || kind === 'trap';
