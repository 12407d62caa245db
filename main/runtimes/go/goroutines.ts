// The runtime's list of goroutines.
import { InputError } from '../../../shared/input/problems.ts';
import type { ModuleData } from '../../debuginfo/go/module-data.ts';
import type { GoFunction } from '../../debuginfo/go/pclntab.ts';
import type { Memory } from '../../target/memory.ts';
import type { NativeThread, Target } from '../../target/target.ts';
import type { Layout } from './layout.ts';

const WORD = 8;
const SLICE_BYTES = 3 * WORD;
const STRING_BYTES = 2 * WORD;
const MAX_GLOBAL_BYTES = 2 ** 30;
const MAX_REASON_BYTES = 64;
/** It is added to a status while the collector scans the stack. */
const SCAN_BIT = 0x1000;
/** By number. Null for those that are not running any function, such as the spare ones for callbacks from C. */
const STATUSES = [
  null,
  'runnable',
  'running',
  'syscall',
  'waiting',
  null,
  null,
  null,
  'copystack',
  'preempted',
  'waiting',
] as const;
/** Releases renumber the wait reasons, but this stays the second. */
const SECOND_REASON = 'GC assist marking';

/** What the list is read from. The process that has these also keeps the list. */
interface Program {
  target: Target;
  memory: Memory;
  layout: Layout;
  module: Pick<ModuleData, 'data' | 'edata' | 'bss' | 'ebss'>;
  allgs(): number;
  functionAt(pc: number): GoFunction | null;
  stringAt(header: number, maxBytes: number): string | null;
}

export interface Goroutine {
  /** Of its `g`. */
  address: number;
  id: number;
  status: NonNullable<(typeof STATUSES)[number]>;
  /** As Go's own dump gives it: `chan receive`, `running`. */
  state: string;
  /** The address of the `m` that it is on, or 0, and that one's thread. */
  m: number;
  thread: NativeThread | null;
  /** The runtime started it for its own work. */
  isSystem: boolean;
}

/** The aligned addresses in a range of globals from which `bytes` can be read. */
export function* globalsIn(
  { memory }: Program,
  start: number,
  end: number,
  bytes: number,
): Generator<number> {
  const last = start + Math.min(end - start, memory.extent(start), MAX_GLOBAL_BYTES) - bytes;
  for (let at = start; at <= last; at += WORD) yield at;
}

/** It is the global slice of records that point at themselves. The collector may have an earlier copy of it. */
export function findAllGs(process: Program): number {
  const { memory, module, layout } = process;
  const isG = (g: number): boolean => g !== 0 && memory.word(g + layout.g['sched.g']) === g;
  let [best, bestLength, bestCapacity] = [0, 0, 0];
  for (const at of globalsIn(process, module.bss, module.ebss, SLICE_BYTES)) {
    const [array, length, capacity] = [memory.word(at), memory.word(at + WORD), memory.word(at + 2 * WORD)];
    if (length > capacity || (length - bestLength || capacity - bestCapacity) <= 0) continue;
    if (length === 0 || array % WORD !== 0 || !memory.has(array, capacity * WORD)) continue;
    if ([0, length >>> 1, length - 1].every((index) => isG(memory.word(array + index * WORD))))
      [best, bestLength, bestCapacity] = [at, length, capacity];
  }
  if (best === 0) throw new InputError('the list of goroutines was not found in the dump.');
  return best;
}

function waitReasons(process: Program): (number: number) => string {
  const { memory, module } = process;
  const second = globalsIn(process, module.data, module.edata, STRING_BYTES).find(
    (at) =>
      memory.word(at + WORD) === SECOND_REASON.length &&
      process.stringAt(at, MAX_REASON_BYTES) === SECOND_REASON,
  );
  const known: string[] = [];
  const read = (number: number): string | null =>
    second === undefined ? null : process.stringAt(second + (number - 1) * STRING_BYTES, MAX_REASON_BYTES);
  return (number) => (known[number] ??= read(number) || 'waiting');
}

/** By its stack if it can be: a dump from outside a container has other ids than the runtime. */
function threadOf({ memory, layout, target }: Program, m: number, g: number): NativeThread | null {
  const stacks = [g, memory.word(m + layout.m.g0), memory.word(m + layout.m.gsignal)].map((one) => ({
    low: memory.word(one + layout.g['stack.lo']),
    high: memory.word(one + layout.g['stack.hi']),
  }));
  const { sp } = target.architecture;
  const id = memory.word(m + layout.m.procid);
  const on = target.threads.filter(({ registers }) =>
    stacks.some(({ low, high }) => registers[sp] >= low && registers[sp] < high),
  );
  return on.length === 1 ? on[0] : (target.threads.find((thread) => thread.id === id) ?? null);
}

export function readGoroutines(process: Program): Goroutine[] {
  const { memory } = process;
  const { g } = process.layout;
  const [array, length] = [memory.word(process.allgs()), memory.word(process.allgs() + WORD)];
  const reasonOf = waitReasons(process);
  const goroutines = new Map<number, Goroutine>();
  for (let index = 0; index < length; index++) {
    const address = memory.word(array + index * WORD);
    const status = STATUSES.at(memory.u32(address + g.atomicstatus) & ~SCAN_BIT);
    if (!status) continue;
    const own = memory.word(address + g.m);
    const start = process.functionAt(memory.word(address + g.startpc))?.name ?? '';
    goroutines.set(address, {
      address,
      id: memory.word(address + g.goid),
      status,
      state: status === 'waiting' ? reasonOf(memory.u8(address + g.waitreason)) : status,
      m: own,
      thread: own === 0 ? null : threadOf(process, own, address),
      isSystem: /^runtime\.(?!main$|corostart$|goexit$)/.test(start),
    });
  }
  return [...goroutines.values()].sort((a, b) => a.id - b.id);
}
