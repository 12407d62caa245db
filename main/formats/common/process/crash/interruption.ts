// Which signal a handler was called for, from what the kernel saved on the stack.
import { X86_64 } from '../../../../target/architecture.ts';
import { rangeAt } from '../../../../target/module.ts';
import { PAGE } from '../../../../target/residency.ts';
import type { Target } from '../../../../target/target.ts';
import type { FatalSignal, ProcessDump } from '../dump.ts';
import { describeSignal, SI_KERNEL, SI_USER, SIGINFO, SIGNAL } from '../signals.ts';
import { aarch64Fault, type SavedFault, x86Fault } from './saved-fault.ts';

/** From the stack pointer of the code that a handler returns to. */
const X86_INFO_OFFSET = 304;
const INFO_BYTES = 128;
/** The kernel clears the record past the fields of the signal. */
const INFO_USED_BYTES = 32;
const MAX_FAULT_CODE = 15;
const MAX_PROCESS_ID = 2 ** 22;

/** A signal frame, which starts at `frame`. */
export class Interruption {
  private readonly target: Target;
  private readonly frame: number;
  private readonly threadId: number;
  private readonly isX86: boolean;

  constructor(target: Target, frame: number, threadId: number) {
    this.target = target;
    this.frame = frame;
    this.threadId = threadId;
    this.isX86 = target.architecture === X86_64;
  }

  /** Of the code that was interrupted. */
  register(name: string): number {
    const { offset, registers } = this.target.architecture.trampoline;
    return this.target.memory.word(this.frame + offset + registers.indexOf(name) * 8);
  }

  /** Null unless the interrupted instruction faulted. `last` is the signal that ended the process. */
  fault(last: Pick<FatalSignal, 'signal'>, { mappedFiles }: ProcessDump): FatalSignal | null {
    const { target, frame, threadId } = this;
    const saved = (this.isX86 ? x86Fault : aarch64Fault)(target.memory, frame, (name) => this.register(name));
    const described = this.describedFault(saved);
    if (described || saved.signal === null) return described;
    if (saved.signal !== 'memory') return describeSignal(saved.signal, SI_KERNEL, 0n, threadId);
    // The processor's record is the same for both signals, but only a mapped file gives SIGBUS.
    const address = Number(saved.address);
    const mayBeFile = address >= PAGE && (!mappedFiles || rangeAt(mappedFiles, address) !== undefined);
    const isBus = mayBeFile && last.signal === 'SIGBUS';
    const fault = describeSignal(isBus ? SIGNAL.bus : SIGNAL.segv, 'fault', saved.address, threadId);
    const isEither = mayBeFile && !isBus && last.signal !== 'SIGSEGV';
    return fault && isEither ? { ...fault, signal: 'SIGSEGV or SIGBUS' } : fault;
  }

  /** Whether the thread had just sent itself SIGABRT: the arguments of `tgkill` are still in its registers. */
  followsAbort(): boolean {
    const [result, thread, signal] = this.isX86 ? ['rax', 'rsi', 'rdx'] : ['x0', 'x1', 'x2'];
    return (
      this.register(result) === 0 &&
      this.register(thread) === this.threadId &&
      this.register(signal) === SIGNAL.abort
    );
  }

  /** The signal, if another process sent it and it is one that dumps a core. */
  sentFromOutside(pid: number | undefined): FatalSignal | null {
    const info = this.info();
    if (info?.readInt32LE(SIGINFO.code) !== SI_USER || pid === undefined) return null;
    const sender = info.readUInt32LE(SIGINFO.sender);
    const isOther = sender > 0 && sender <= MAX_PROCESS_ID && sender !== pid;
    return isOther ? describeSignal(info.readInt32LE(0), SI_USER, 0n, this.threadId) : null;
  }

  /** The record is written only for a handler with SA_SIGINFO. Otherwise its place has leftovers. */
  private info(): Buffer | null {
    const info = this.target.memory.bytes(this.frame + (this.isX86 ? X86_INFO_OFFSET : 0), INFO_BYTES);
    const isClean = info.length === INFO_BYTES && info.subarray(INFO_USED_BYTES).every((byte) => byte === 0);
    return isClean && info.readInt32LE(SIGINFO.error) === 0 ? info : null;
  }

  /** A `siginfo` counts only where it agrees with the saved registers. */
  private describedFault(saved: SavedFault): FatalSignal | null {
    const info = this.info();
    if (!info) return null;
    const [number, code] = [info.readInt32LE(0), info.readInt32LE(SIGINFO.code)];
    const address = info.readBigUInt64LE(SIGINFO.address);
    const agrees =
      number === SIGNAL.segv || number === SIGNAL.bus
        ? address === saved.address && (address > 0n || saved.signal === 'memory')
        : Number(address) === this.register(this.target.architecture.pc);
    return agrees && code > 0 && code <= MAX_FAULT_CODE
      ? describeSignal(number, code, address, this.threadId)
      : null;
  }
}
