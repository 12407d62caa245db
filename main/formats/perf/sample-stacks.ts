// Finds one sample's stack: in the call chain that the kernel recorded, by unwinding the copy of its stack, or both.
import type { Unwinder } from '../../../shared/input/ingest.ts';
import { IntList } from '../../models/columns.ts';
import { AARCH64, type Architecture, withoutSignature, X86_64 } from '../../target/architecture.ts';
import { plansFor } from '../../unwind/plans.ts';
import { CachedWalk } from '../../unwind/cached-walk.ts';
import { Walk } from '../../unwind/walk.ts';
import type { Image } from '../common/process/image.ts';
import type { ProcessCode } from './code-maps.ts';
import type { SampleEnd } from './endings.ts';
import { FIELD } from './events.ts';
import type { Header } from './header.ts';
import { kernelAddress } from './kernel.ts';
import { CPU_MODE } from './records.ts';
import { SampleMemory } from './sample-memory.ts';
import type { Sample } from './sample.ts';
import { SampleAddresses } from './sample-addresses.ts';

/** By `uname -m`. The registers go by perf's numbers. */
const MACHINES: Record<string, { architecture: Architecture; registers: string[] } | undefined> = {
  x86_64: {
    architecture: X86_64,
    registers:
      'rax rbx rcx rdx rsi rdi rbp rsp rip eflags cs ss ds es fs gs r8 r9 r10 r11 r12 r13 r14 r15'.split(' '),
  },
  aarch64: { architecture: AARCH64, registers: AARCH64.dwarfRegisters },
};
const X86_REGISTER_COUNT = 24;

export type Machine = NonNullable<(typeof MACHINES)[string]>;

/** A recording that is cut short has lost the machine's name, but the registers that it asks for tell. */
export function machineOf({ machine, events }: Header): Machine | undefined {
  if (machine !== null) return Object.hasOwn(MACHINES, machine) ? MACHINES[machine] : undefined;
  const registers = events.all.flatMap((event) => event.registers);
  if (registers.length === 0) return undefined;
  return registers.some((number) => number >= X86_REGISTER_COUNT) ? MACHINES.aarch64 : MACHINES.x86_64;
}

/** In a call chain, a small negative number says whose addresses follow. */
const CONTEXT = { kernel: -128, user: -512, lowest: -4095, none: 0 };

/** The bit of `branch_sample_type` that `--call-graph lbr` sets. Frame pointers are still followed, and may do. */
const BRANCH_CALL_STACK = 1 << 11;
const NEEDS_BRANCHES: SampleEnd[] = ['chain-broken', 'not-recorded'];

const FRAME_RECORD_BYTES = 16;
/** A value at most this far above the copied stack still counts as a frame pointer. */
const MAX_FRAME_BYTES = 2 ** 20;

export class SampleStacks {
  readonly addresses = new SampleAddresses();
  /** The addresses of the last sample, innermost first. */
  readonly stack = new IntList();
  private readonly map: ProcessCode;
  private readonly memory: SampleMemory;
  private readonly walk: Walk | undefined;
  private readonly cachedWalk: CachedWalk | undefined;
  /** The state of the sample that is being unwound. */
  private pid = 0;
  private readonly registers: Float64Array;
  /** Maps perf's register numbers to DWARF's, or to -1. */
  private readonly dwarfNumbers: number[];
  private readonly linkRegister: number;

  constructor(map: ProcessCode, images: Image[], machine: Machine | undefined, unwinder: Unwinder) {
    const { dwarfRegisters = [], linkRegister } = machine?.architecture ?? {};
    this.map = map;
    this.memory = new SampleMemory(map, images);
    this.walk = machine && new Walk(machine.architecture, plansFor(machine.architecture, unwinder));
    this.cachedWalk =
      this.walk &&
      new CachedWalk(this.walk, ({ pc, method, wasInterrupted, isSignal }) => {
        const code = map.codeAt(wasInterrupted ? pc : pc - 1);
        return this.addresses.inProcess(this.pid, pc, code, method, wasInterrupted, isSignal);
      });
    this.registers = new Float64Array(dwarfRegisters.length);
    this.dwarfNumbers = Array.from({ length: 64 }, (_, at) =>
      dwarfRegisters.indexOf(machine?.registers[at] ?? ''),
    );
    this.linkRegister = dwarfRegisters.indexOf(linkRegister ?? '');
  }

  /** The map must have been moved to the sample's process and time. */
  read(sample: Sample): SampleEnd {
    const { stack, walk } = this;
    const { fields } = sample.event;
    const hasCopy = (fields & FIELD.stack) !== 0 && sample.registers !== 0;
    stack.length = 0;
    const end = this.addChain(sample, !hasCopy);
    if (stack.length === 0 && sample.mode === CPU_MODE.kernel) this.addIp(sample);
    if (hasCopy && walk && !sample.isNarrow && this.loadRegisters(sample, walk))
      return this.unwind(sample, walk);
    if (stack.length === 0) this.addIp(sample);
    if (hasCopy) return 'other-machine';
    if (
      fields & FIELD.branches &&
      sample.event.branchFormat & BRANCH_CALL_STACK &&
      NEEDS_BRANCHES.includes(end)
    )
      return 'in-branches';
    return fields & FIELD.callchain ? end : 'not-recorded';
  }

  private addIp(sample: Sample): void {
    const { view, ip, mode } = sample;
    if (ip === 0) return;
    if (mode === CPU_MODE.kernel) this.addKernel(view.getUint32(ip + 4, true), view.getUint32(ip, true));
    else this.addRecorded(sample, sample.word(ip), true);
  }

  private addKernel(high: number, low: number): void {
    this.stack.push(this.addresses.inKernel(kernelAddress(high, low), this.stack.length === 0));
  }

  /** False for a caller that is not in code, which is left out. */
  private addRecorded({ pid }: Sample, pc: number, isFirst: boolean): boolean {
    const code = this.map.codeAt(isFirst ? pc : pc - 1);
    if (!code && !isFirst) return false;
    this.stack.push(
      this.addresses.inProcess(pid, pc, code, isFirst ? 'registers' : 'recorded', isFirst, false),
    );
    return true;
  }

  /** The kernel does not say why it stopped, so only a chain that cannot be whole counts as cut. */
  private addChain(sample: Sample, wantsUser: boolean): SampleEnd {
    const { view, chain, chainLength } = sample;
    let context = CONTEXT.none;
    let userFrames = 0;
    for (let at = chain; at < chain + chainLength * 8; at += 8) {
      const high = view.getInt32(at + 4, true);
      const low = view.getInt32(at, true);
      if (high === -1 && low < 0 && low >= CONTEXT.lowest) context = low;
      else if (context === CONTEXT.kernel) this.addKernel(high, low >>> 0);
      else if (context !== CONTEXT.user) return 'chain-elsewhere';
      else if (wantsUser) {
        const pc = sample.word(at);
        if (pc === 0 && userFrames > 0) return 'complete';
        if (!this.addRecorded(sample, pc, userFrames++ === 0)) return 'chain-broken';
        if (userFrames === 1) this.addLeafCaller(sample, pc, sample.word(at + 8));
      }
    }
    if (this.stack.length === 0) return 'not-recorded';
    if (this.stack.length >= sample.event.maxChain) return 'chain-full';
    return userFrames === 1 ? 'chain-broken' : 'complete';
  }

  /** Frame pointers miss a caller that is still only in the link register, so perf records that too. */
  private addLeafCaller(sample: Sample, pc: number, next: number): void {
    const { walk, linkRegister } = this;
    if (!walk || linkRegister < 0 || sample.registers === 0) return;
    const code = this.map.codeAt(pc);
    const rule = code?.tables?.ruleAt(pc - code.bias);
    if (!rule || rule.isOutermost) return;
    for (let at = 0; at < rule.saved.length; at += 2) if (rule.saved[at] === linkRegister) return;
    this.loadRegisters(sample, walk);
    if (this.registers[linkRegister] !== next) this.addRecorded(sample, this.registers[linkRegister], false);
  }

  /** False if they are too few to start a walk. */
  private loadRegisters(sample: Sample, { cursor }: Walk): boolean {
    const { registers, dwarfNumbers } = this;
    const { addressBits } = cursor.architecture;
    const recorded = sample.event.registers;
    registers.fill(NaN);
    for (let index = 0, at = sample.registers; index < recorded.length; index++, at += 8) {
      const number = dwarfNumbers[recorded[index]];
      if (number < 0) continue;
      registers[number] =
        number === this.linkRegister && addressBits !== null
          ? withoutSignature(
              sample.view.getUint32(at + 4, true),
              sample.view.getUint32(at, true),
              addressBits,
            )
          : sample.word(at);
    }
    return !Number.isNaN(registers[cursor.pcRegister] + registers[cursor.spRegister]);
  }

  private unwind(sample: Sample, walk: Walk): SampleEnd {
    const { stack, map, memory, registers } = this;
    const { cursor } = walk;
    const sp = registers[cursor.spRegister];
    memory.moveTo(sample, sp);
    walk.start(registers, memory, map);
    this.pid = sample.pid;
    this.cachedWalk?.collect(stack);
    const beyondCopy = cursor.register(cursor.fpRegister) - (sp + sample.stackBytes - FRAME_RECORD_BYTES);
    const ranOut =
      walk.end === 'unreadable' || (walk.end === 'no-rule' && beyondCopy > 0 && beyondCopy < MAX_FRAME_BYTES);
    return ranOut && sample.isStackFull && sample.stackBytes > 0 ? 'copy-full' : walk.end;
  }
}
