// GHC's heap is made of aligned megablocks. Each starts with a descriptor for each of its 4 kB blocks.
import { readU64 } from '../../../io/input-file.ts';
import type { Memory } from '../../../target/memory.ts';
import type { AddressRange } from '../../../target/module.ts';
import { BLOCK, FIRST_BLOCK, MEGABLOCK, WORD } from '../layout.ts';
import type { Blocks } from '../process.ts';

const DESCRIPTOR_BYTES = 64;

export const DESCRIPTOR = { start: 0, free: 8, link: 16, generation: 32, flags: 46, blockCount: 48 };
const PINNED = 4;
export const COMPACT = 512;
export const NONMOVING = 1024;

const megablockOf = (address: number): number => address - (address & (MEGABLOCK - 1));

export function descriptorOf(address: number): number {
  return megablockOf(address) + Math.floor((address & (MEGABLOCK - 1)) / BLOCK) * DESCRIPTOR_BYTES;
}

/** Each descriptor starts with its block's address. One match is too few: an ELF header can give it by chance. */
export function isMegablock(memory: Pick<Memory, 'word'>, address: number): boolean {
  return [FIRST_BLOCK, FIRST_BLOCK + BLOCK, MEGABLOCK - BLOCK].every((offset) => {
    const block = megablockOf(address) + offset;
    return memory.word(descriptorOf(block) + DESCRIPTOR.start) === block;
  });
}

/** The dumped ranges that hold GHC's heap: none if the program is not Haskell. */
export function heapRanges(memory: Memory, dumped: AddressRange[]): AddressRange[] {
  // The cache would read a whole page for each megabyte that is probed.
  const bytes = Buffer.alloc(WORD);
  const uncached = {
    word(address: number): number {
      memory.readInto(bytes, address);
      return readU64(bytes, 0);
    },
  };
  const holdsHeap = ({ start, end }: AddressRange): boolean => {
    for (let at = Math.ceil(start / MEGABLOCK) * MEGABLOCK; at < end; at += MEGABLOCK) {
      if (isMegablock(uncached, at)) return true;
    }
    return false;
  };
  return dumped.filter(holdsHeap);
}

export class CoreBlocks implements Blocks {
  private readonly memory: Memory;
  private readonly isHeapByMegablock = new Map<number, boolean>();

  constructor(memory: Memory) {
    this.memory = memory;
  }

  isHeap(address: number): boolean {
    const number = Math.floor(address / MEGABLOCK);
    let isHeap = this.isHeapByMegablock.get(number);
    if (isHeap === undefined) {
      isHeap = isMegablock(this.memory, address);
      // Any word may be asked about, and those that are no addresses would fill the map.
      if (this.memory.has(address)) this.isHeapByMegablock.set(number, isHeap);
    }
    return isHeap;
  }

  /** In a block that is in use, rather than one that a collection has freed. */
  isAllocated(address: number): boolean {
    return this.isHeap(address) && this.memory.word(this.groupOf(address) + DESCRIPTOR.generation) !== 0;
  }

  isNonmoving(address: number): boolean {
    return this.isHeap(address) && this.hasFlag(this.groupOf(address), NONMOVING);
  }

  mayHoldCompact(address: number): boolean {
    const start = megablockOf(address);
    for (let block = start + FIRST_BLOCK; block < start + MEGABLOCK; block += BLOCK) {
      if (this.hasFlag(descriptorOf(block), COMPACT)) return true;
    }
    return false;
  }

  compactRegion(closure: number): number {
    if (!this.hasFlag(descriptorOf(closure), COMPACT)) return 0;
    const group = this.groupOf(closure);
    if (!this.hasFlag(group, COMPACT)) return 0;
    return this.memory.word(this.memory.word(group + DESCRIPTOR.start) + WORD);
  }

  pinnedBlock(array: number): number {
    const descriptor = descriptorOf(array);
    return this.hasFlag(descriptor, PINNED) ? descriptor : 0;
  }

  isPinnedBlock(address: number): boolean {
    const offset = address & (MEGABLOCK - 1);
    return (
      offset < FIRST_BLOCK &&
      offset % DESCRIPTOR_BYTES === 0 &&
      this.isHeap(address) &&
      this.hasFlag(address, PINNED)
    );
  }

  private hasFlag(descriptor: number, flag: number): boolean {
    return (this.memory.u16(descriptor + DESCRIPTOR.flags) & flag) !== 0;
  }

  /** The descriptor of the first block of the group that holds an address. */
  private groupOf(address: number): number {
    const descriptor = descriptorOf(address);
    const link = this.memory.word(descriptor + DESCRIPTOR.link);
    const isInner =
      this.memory.u32(descriptor + DESCRIPTOR.blockCount) === 0 && megablockOf(link) === megablockOf(address);
    return isInner ? link : descriptor;
  }
}
