// Finds the thread that an id or an address in memory stands for. Ids in memory are those of the process's own PID
// namespace, where a dump made from outside a container has the host's.
import { X86_64 } from '../../../../target/architecture.ts';
import type { AddressRange } from '../../../../target/module.ts';
import type { NativeThread, Target } from '../../../../target/target.ts';

export const MAX_THREAD_ID = 2 ** 22;
/** glibc's record of a thread follows the thread pointer on x86-64, and comes before it on AArch64. */
const RECORD_BYTES = { after: 2304, before: 2048 };
/** The record's list of robust mutexes has the constant -32, this far after the thread's id. */
const ID_BEFORE_MARK = 24;

function recordOf({ architecture }: Target, { registers }: NativeThread): AddressRange | null {
  const pointer = registers[architecture.threadPointer];
  if (!pointer || pointer % 8 !== 0 || !Number.isSafeInteger(pointer)) return null;
  return architecture.machine === X86_64.machine
    ? { start: pointer, end: pointer + RECORD_BYTES.after }
    : { start: pointer - RECORD_BYTES.before, end: pointer };
}

function idIn({ memory }: Target, { start, end }: AddressRange): number | null {
  for (let mark = start + ID_BEFORE_MARK; mark < end; mark += 8) {
    if (memory.i32(mark) !== -32 || memory.i32(mark + 4) !== -1) continue;
    const id = memory.u32(mark - ID_BEFORE_MARK);
    if (id > 0 && id <= MAX_THREAD_ID && memory.has(memory.word(mark - 8))) return id;
  }
  return null;
}

export class ThreadIds {
  /** Those that are glibc's. */
  private readonly records: (AddressRange & { thread: NativeThread })[] = [];
  private readonly hasThreadPointers: boolean;
  private readonly byOwnId = new Map<number, NativeThread>();
  private readonly dumpedIds: Set<number>;
  /** Every thread's own id is known, so any other id is no thread of this process. */
  private readonly isComplete: boolean;

  constructor(target: Target) {
    const { threads, isCut } = target;
    this.dumpedIds = new Set(threads.map(({ id }) => id));
    const records = threads.flatMap((thread) => {
      const record = recordOf(target, thread);
      return record ? { ...record, thread } : [];
    });
    this.hasThreadPointers = records.length > 0;
    // A thread from a bare `clone` shares its parent's record.
    for (const [id, same] of Map.groupBy(records, (record) => idIn(target, record)))
      if (id !== null && same.length === 1) {
        this.byOwnId.set(id, same[0].thread);
        this.records.push(same[0]);
      }
    const isSeen = this.byOwnId.size > 0;
    if (this.byOwnId.entries().every(([id, thread]) => id === thread.id))
      for (const thread of threads) this.byOwnId.set(thread.id, thread);
    this.isComplete = isSeen && !isCut && this.byOwnId.size === threads.length;
  }

  threadWith(id: number): NativeThread | null {
    return this.byOwnId.get(id) ?? null;
  }

  isGone(id: number): boolean {
    return this.isComplete && !this.byOwnId.has(id) && !this.dumpedIds.has(id);
  }

  /** A join waits on a word in its target's record. Until glibc 2.43 that word is the target's id. */
  joinedAt(address: number, value: number): NativeThread | null {
    if (!this.hasThreadPointers) return this.threadWith(value);
    const holders = this.records.filter(({ start, end }) => start <= address && address < end);
    return holders.length === 1 ? holders[0].thread : null;
  }
}
