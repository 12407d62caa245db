import {
  ALIGNED,
  baseOf,
  canRecover,
  CFA,
  type Convention,
  entryValue,
  ownerOf,
  type State,
} from './frame-state.ts';

/** Smaller frames are made with immediate operands, and need no probes. */
const PAGE_BYTES = 4096;

/** Runs instructions on a state. It is copied only when one changes it, so most instructions share theirs. */
export class Machine {
  state: State;
  /** The last instruction destroyed something that the caller needs, which no function does. */
  brokeConvention = false;
  /** What the last instruction compared the stack pointer with, or NaN. */
  spComparedWith = NaN;
  private readonly convention: Convention;
  private copy: number[] | null = null;

  constructor(convention: Convention) {
    this.convention = convention;
    this.state = convention.entry;
  }

  begin(state: State): void {
    this.state = state;
    this.copy = null;
    this.brokeConvention = false;
    this.spComparedWith = NaN;
  }

  /** A negative register is one that is not followed. */
  get(register: number): number {
    return register < 0 ? NaN : this.state[register];
  }

  /** NaN unless it holds one. */
  constant(register: number): number {
    const value = this.get(register);
    return baseOf(value) === 0 ? value : NaN;
  }

  set(register: number, value: number): void {
    if (register < 0) return;
    const { convention } = this;
    const before = this.state[register];
    const isKnown = register === convention.sp ? isInFrame(value) : Number.isInteger(ownerOf(value));
    this.write(register, isKnown ? value : NaN);
    if (register === convention.sp && !(value <= before)) this.release(value);
    const owner = ownerOf(before);
    if (owner < 0 || canRecover(this.state, owner, convention)) return;
    // The ABI has a thread's first function mark itself by clearing the frame pointer.
    if (owner === convention.fp && value === 0) this.begin(convention.outermost);
    this.brokeConvention = true;
  }

  /** `register` = `source` rounded down. Only the frame's first realignment can be followed. */
  align(register: number, source: number): void {
    this.set(register, register === this.convention.sp && baseOf(source) === CFA ? ALIGNED : NaN);
  }

  compare(first: number, second: number): void {
    const { sp } = this.convention;
    if (first === sp || second === sp) this.spComparedWith = this.get(first === sp ? second : first);
  }

  load(address: number): number {
    const { count, sp } = this.convention;
    const owner = this.state.indexOf(address, count) - count;
    return owner < 0 ? NaN : owner === sp ? CFA : entryValue(owner);
  }

  /** The first save counts: a register may be pushed again only to make room. */
  store(address: number, value: number): void {
    const { count, sp } = this.convention;
    const owner = value === CFA && baseOf(address) === ALIGNED ? sp : ownerOf(value);
    if (owner >= 0 && isInFrame(address) && Number.isNaN(this.state[count + owner]))
      this.write(count + owner, address);
  }

  /** A call returns. One that probes the stack keeps the frame's size, for its caller to subtract. */
  returnFromCall(): void {
    const { scratch, link } = this.convention;
    for (const register of scratch) {
      const value = this.state[register];
      const isKept = register === link ? value === 0 : register === 0 && isFrameSize(value);
      if (!isKept && !Number.isNaN(value)) this.set(register, NaN);
    }
  }

  /** Small constants matter only while a large one is put together, and would make loops be run again. */
  branch(): void {
    const { count, link } = this.convention;
    for (let register = 0; register < count; register++)
      if (Math.abs(this.state[register]) < PAGE_BYTES && register !== link) this.write(register, NaN);
  }

  /** Forgets the slots that the stack pointer has risen past. */
  private release(top: number): void {
    const { count, sp, entry } = this.convention;
    if (baseOf(top) === CFA && top > entry[sp]) this.brokeConvention = true;
    for (let at = count; at < count * 2; at++) {
      const slot = this.state[at];
      if (baseOf(slot) === baseOf(top) ? slot < top : baseOf(top) === CFA) this.write(at, NaN);
    }
  }

  private write(at: number, value: number): void {
    if (Object.is(this.state[at], value)) return;
    this.state = this.copy ??= this.state.slice();
    this.copy[at] = value;
  }
}

const isInFrame = (value: number): boolean => baseOf(value) === CFA || baseOf(value) === ALIGNED;
const isFrameSize = (value: number): boolean => value >= PAGE_BYTES && baseOf(value) === 0;
