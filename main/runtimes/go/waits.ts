// What each blocked goroutine waits for. Those that time, the network or the runtime will wake have no record.
import type { ObjectIndex } from '../../../shared/contract.ts';
import { formatAddress } from '../../../shared/text/format.ts';
import type { LockWait, WaitRecord } from '../../models/waits.ts';
import type { Goroutine } from './goroutines.ts';
import { type GoProcess, WORD } from './process.ts';
import { StackWalker } from './stack-walk.ts';

/** A `select` has no more cases. */
const MAX_CASES = 2 ** 16;
/** In a `sync.Cond`: after its `Locker`, two tickets and a lock. */
const COND_WAITERS = 4 * WORD;
const ON_CHANNELS = /^(?:chan (?:send|receive)|select)$/;
const ON_NIL = /\(nil chan\)$/;
const ON_SEMAPHORE = /^(?:semacquire|sync\.(?:(?:RW)?Mutex\.R?Lock|WaitGroup\.Wait))$/;

/** Where in its lock the semaphore of each wait is. An `RWMutex` starts with the `Mutex` of its writers. */
const SEMAPHORE_OFFSETS: Partial<Record<string, number>> = {
  'sync.Mutex.Lock': 4,
  'sync.RWMutex.Lock': 8,
  'sync.RWMutex.RLock': 12,
};

function nounOf({ state }: Goroutine): string {
  if (state.includes('Mutex')) return 'mutex';
  return ON_SEMAPHORE.test(state) ? 'WaitGroup' : state.includes('Cond') ? 'Cond' : 'channel';
}

export class WaitReader {
  private readonly process: GoProcess;
  private readonly walker: StackWalker;
  private readonly condWaiters = new Map<number, Set<number>>();

  constructor(process: GoProcess) {
    this.process = process;
    this.walker = new StackWalker(process);
  }

  /** Addresses within what it waits for, none if that is nil. Null if it is not known, or has been woken. */
  awaitedBy(goroutine: Goroutine): number[] | null {
    const { state, isSystem } = goroutine;
    if (isSystem) return null;
    if (ON_NIL.test(state)) return [];
    if (ON_CHANNELS.test(state)) return this.channelsOf(goroutine);
    if (ON_SEMAPHORE.test(state)) return this.semaphoreOf(goroutine);
    return state === 'sync.Cond.Wait' ? this.condOf(goroutine) : null;
  }

  private channelsOf({ address }: Goroutine): number[] | null {
    const { memory, layout } = this.process;
    if (memory.word(address + layout.g.param) !== 0) return null;
    const channels: number[] = [];
    let sudog = memory.word(address + layout.g.waiting);
    for (; sudog !== 0; sudog = memory.word(sudog + layout.sudog.waitlink)) {
      if (channels.length === MAX_CASES || memory.word(sudog + layout.sudog.g) !== address) return null;
      channels.push(memory.word(sudog + layout.sudog.c));
    }
    return channels;
  }

  /** Before 1.26 a goroutine does not point to its place in a semaphore's queue, but its frame does. */
  private semaphoreOf(goroutine: Goroutine): number[] | null {
    const { memory, layout } = this.process;
    let [semaphore, isOfSync] = [0, false];
    this.walker.walk(goroutine, ({ func: { name } }, sp, fp) => {
      isOfSync ||= /^(?:internal\/)?sync\.runtime_Semacquire/.test(name);
      if (name !== 'runtime.semacquire1') return;
      for (let at = sp; at < fp && semaphore === 0; at += WORD) {
        const sudog = memory.word(at);
        // The goroutine's own record points at itself too.
        const isInG = sudog >= goroutine.address && sudog <= goroutine.address + layout.g['sched.g'];
        const isOnStack = sudog >= sp && sudog < memory.word(goroutine.address + layout.g['stack.hi']);
        if (!isInG && !isOnStack && memory.word(sudog + layout.sudog.g) === goroutine.address)
          semaphore = memory.word(sudog + layout.sudog.elem);
      }
    });
    return isOfSync && semaphore !== 0 ? [semaphore] : null;
  }

  /** `Wait` keeps its receiver in its frame or among its arguments. The list of waiters tells which word it is. */
  private condOf(goroutine: Goroutine): number[] | null {
    let found: number[] | null = null;
    this.walker.walk(goroutine, ({ func }, sp, fp) => {
      if (func.name !== 'sync.(*Cond).Wait') return;
      for (let at = sp; at <= fp + WORD && !found; at += WORD) {
        const cond = this.process.memory.word(at);
        if (this.waitersOf(cond).has(goroutine.address)) found = [cond];
      }
    });
    return found;
  }

  private waitersOf(cond: number): Set<number> {
    const { memory, layout } = this.process;
    let waiters = this.condWaiters.get(cond);
    if (waiters) return waiters;
    this.condWaiters.set(cond, (waiters = new Set()));
    for (let sudog = memory.word(cond + COND_WAITERS); ; sudog = memory.word(sudog + layout.sudog.next)) {
      const g = memory.word(sudog + layout.sudog.g);
      if (g === 0 || waiters.has(g) || memory.word(g + layout.g['sched.g']) !== g) return waiters;
      waiters.add(g);
    }
  }

  /** A lock that is a global is in no object, so the goroutine itself says what it waits for. */
  globalWaitOf(goroutine: Goroutine): LockWait | null {
    const { noptrdata, enoptrbss } = this.process.module;
    const address = ON_CHANNELS.test(goroutine.state) ? undefined : this.awaitedBy(goroutine)?.at(0);
    if (address === undefined || address < noptrdata || address >= enoptrbss) return null;
    const lock = {
      name: `a global ${nounOf(goroutine)}`,
      id: formatAddress(address - (SEMAPHORE_OFFSETS[goroutine.state] ?? 0)),
    };
    return { kind: 'variable', lock, holder: null };
  }
}

/** `objectAt` gives the object that holds an address, and `objectOf` a goroutine's. */
export function readWaits(
  process: GoProcess,
  objectAt: (address: number) => ObjectIndex | null,
  objectOf: (goroutine: Goroutine) => ObjectIndex | null,
): WaitRecord[] {
  const reader = new WaitReader(process);
  return process.goroutines().flatMap((goroutine): WaitRecord[] => {
    const [thread, found] = [objectOf(goroutine), reader.awaitedBy(goroutine)?.map(objectAt)];
    if (thread === null || !found || found.includes(null)) return [];
    const objects = [...new Set(found as ObjectIndex[])];
    // No mutex records its holder.
    return [{ thread, kind: 'variable', objects, owners: [], onlyOwners: false, noun: nounOf(goroutine) }];
  });
}
