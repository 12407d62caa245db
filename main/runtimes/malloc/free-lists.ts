// Follows glibc's free lists. Chunks in a fastbin or a thread cache look in use to their neighbours.
import { firstIndex } from '../../../shared/util/binary-search.ts';
import type { Memory } from '../../target/memory.ts';
import { type Arena, BIN_COUNT, chunkSize, HEADER } from './arenas.ts';
import { MIN_CHUNK } from './chunk-runs.ts';
import type { Chunks, Damage } from './chunks.ts';

/** By the size of its chunk: up to glibc 2.29, up to 2.41, and since, when counts go down from a limit. */
const THREAD_CACHES = new Map([
  [592, { lists: 64, countBytes: 1, countsUp: true }],
  [656, { lists: 64, countBytes: 2, countsUp: true }],
  [768, { lists: 76, countBytes: 2, countsUp: false }],
]);
/** The lists after these have chunks of many sizes. */
const SIZED_LISTS = 64;

export class FreeLists {
  /** By index in `Chunks`. */
  readonly isFree: Uint8Array;
  damage: Damage | null = null;
  private readonly memory: Memory;
  private readonly chunks: Chunks;

  constructor(memory: Memory, chunks: Chunks) {
    this.memory = memory;
    this.chunks = chunks;
    this.isFree = new Uint8Array(chunks.address.length);
  }

  /** The bytes in an arena's bins. A link that is not returned ends a list, so none can loop. */
  bins({ bins }: Arena): number {
    const { memory } = this;
    let bytes = 0;
    for (let index = 0; index < BIN_COUNT; index++) {
      const bin = bins + (index - 1) * HEADER;
      for (let chunk = bin, next; (next = memory.word(chunk + HEADER)) !== bin; chunk = next) {
        if (memory.word(next + HEADER + 8) !== chunk) {
          this.damage ??= { record: 'list', after: chunk === bin ? 0 : chunk + HEADER };
          break;
        }
        bytes += chunkSize(memory, next);
      }
    }
    return bytes;
  }

  fastbins({ fastbins }: Arena): number {
    return fastbins.reduce(
      (bytes, head, index) => bytes + this.follow(this.memory.word(head), HEADER, MIN_CHUNK + index * HEADER),
      0,
    );
  }

  /** They are found by their shape, since not every dump says where a thread's own storage is. */
  threadCaches(): number {
    const { address, size } = this.chunks;
    let bytes = 0;
    for (let block = 0; block < address.length; block++) {
      if (size[block] < 592 || size[block] > 768 || this.isFree[block] === 1) continue;
      for (const [index, head] of this.cacheHeads(address[block], size[block]).entries())
        bytes += this.follow(head, 0, index < SIZED_LISTS ? MIN_CHUNK + index * HEADER : null);
    }
    return bytes;
  }

  /** None unless the block is a thread cache. */
  private cacheHeads(address: number, size: number): number[] {
    const { memory } = this;
    const layout = THREAD_CACHES.get(size);
    const heads: number[] = [];
    let emptyCount = layout?.countsUp ? 0 : undefined;
    for (let index = 0; layout && index < layout.lists; index++) {
      const head = memory.word(address + layout.lists * layout.countBytes + index * 8);
      const count = layout.countBytes === 1 ? memory.u8(address + index) : memory.u16(address + index * 2);
      heads.push(head);
      if (index >= SIZED_LISTS) continue;
      const fits =
        head === 0
          ? count === (emptyCount ??= count)
          : count !== emptyCount && this.fits(head, MIN_CHUNK + index * HEADER);
      if (!fits) return [];
    }
    return heads;
  }

  private fits(data: number, size: number | null): boolean {
    const own = data % HEADER === 0 ? chunkSize(this.memory, data - HEADER) : 0;
    return size === null ? own >= MIN_CHUNK : own === size;
  }

  /** Marks a list's chunks, and gives their bytes. A link lies `toData` before the data that it leads to. */
  private follow(head: number, toData: number, size: number | null): number {
    const { address } = this.chunks;
    let [bytes, after] = [0, 0];
    for (let link = head; link !== 0; link = this.nextLink(after, toData, size)) {
      const data = link + toData;
      const block = firstIndex(address.length, (index) => address[index] >= data);
      const isWalked = address[block] === data;
      if (!isWalked && this.chunks.unwalked.length > 0) break;
      if (!isWalked || this.isFree[block] === 1 || !this.fits(data, size)) {
        this.damage ??= { record: 'list', after };
        break;
      }
      this.isFree[block] = 1;
      bytes += this.chunks.size[block];
      after = data;
    }
    return bytes;
  }

  /** Since glibc 2.32 a link is stored XORed with its own address, shifted right by 12. */
  private nextLink(data: number, toData: number, size: number | null): number {
    const stored = this.memory.word(data);
    if (stored === 0 || this.fits(stored + toData, size)) return stored;
    const key = Math.floor(data / 2 ** 12);
    const high = (this.memory.u32(data + 4) ^ (key / 2 ** 32)) >>> 0;
    return high * 2 ** 32 + ((this.memory.u32(data) ^ key) >>> 0);
  }
}
