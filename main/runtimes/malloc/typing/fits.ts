// Whether a block can be what a pointer says. A core keeps no requested sizes, only what malloc rounded them to.
import type { Memory } from '../../../target/memory.ts';
import { type Blocks, NO_BLOCK, SIZE_FIELD } from '../blocks.ts';
import { MIN_CHUNK } from '../chunk-runs.ts';
import type { TracedMemory } from '../holders.ts';
import type { Layout } from './layouts.ts';
import { NO_EDGE, type Pointees } from './pointees.ts';

const GRAIN = 16;
const PAGE = 4096;
/** malloc hands out a whole free chunk when what would be left is too small to be one. */
export const SPLIT_SLACK = MIN_CHUNK - GRAIN;
/** A library may add a field, such as a cached hash, or align the allocation. */
export const STORAGE_SLACK = 3 * GRAIN;
/** Above the addresses of user space, with AArch64's tag left out, is text or noise. */
const NOISE_IN_HIGH_HALF = 0x00ff0000;
const TEXT_SAMPLE_BYTES = 16;
const C_STRING = /^[ -~\t\r\n]{3,}(?:\0|$)/;

export class Fits {
  private readonly memory: Memory;
  private readonly blocks: Blocks;
  private readonly pointees: Pointees;

  constructor({ target, blocks }: TracedMemory, pointees: Pointees) {
    [this.memory, this.blocks, this.pointees] = [target.memory, blocks, pointees];
  }

  /** How much larger a block is than one allocated for `bytes`. Negative if they do not fit in it. */
  slack(block: number, bytes: number): number {
    const size = this.blocks.size[block];
    const slack = size - Math.max(MIN_CHUNK, Math.ceil((bytes + SIZE_FIELD) / GRAIN) * GRAIN);
    if (slack <= 0 || slack > PAGE + GRAIN || size < PAGE - GRAIN) return slack;
    // A mapped chunk is whole pages.
    return this.blocks.address[block] % PAGE === GRAIN && (size + GRAIN) % PAGE <= GRAIN ? 0 : slack;
  }

  /** The block that starts at an address. */
  blockAt(address: number): number {
    const block = this.blocks.at(address);
    return block !== NO_BLOCK && this.blocks.address[block] === address ? block : NO_BLOCK;
  }

  /** False if most of its pointers are no addresses, as when the block was freed and used again for text. */
  isPlausible({ slots }: Layout, block: number): boolean {
    const address = this.blocks.address[block];
    // Edges alone often settle it, without a read of the dump.
    let balance = 0;
    for (const { kind, offset } of slots)
      if (kind === 'pointer') balance += this.pointees.edgeAt(block, address + offset) === NO_EDGE ? -1 : 1;
    if (balance >= 0) return true;
    balance = 0;
    for (const { kind, offset } of slots) {
      if (kind !== 'pointer') continue;
      const high = this.memory.u32(address + offset + 4);
      balance += (high & NOISE_IN_HIGH_HALF) === 0 || high === 0xffffffff ? 1 : -1;
    }
    return balance >= 0;
  }

  /** Whether it starts with a C string. */
  isText(block: number): boolean {
    const head = this.memory.bytes(this.blocks.address[block], TEXT_SAMPLE_BYTES).toString('latin1');
    return this.pointees.edgeAt(block, this.blocks.address[block]) === NO_EDGE && C_STRING.test(head);
  }

  /**
   * How many values of an array a block starts with, or 0 if it is not evidently one. A pointer to a structure
   * looks the same as one to the first member of something larger, so the later values must vouch for it
   * with pointers that lead to what they should.
   */
  arrayLength(block: number, element: Layout): number {
    const start = this.blocks.address[block];
    const room = Math.floor((this.blocks.endOf(block) - start) / element.size);
    if (element.isFlexible || this.slack(block, room * element.size) > SPLIT_SLACK) return 0;
    let [count, witnesses] = [0, 0];
    for (; count < room; count++) {
      const found = this.witnessesIn(element, block, start + count * element.size);
      if (found < 0) break;
      if (count > 0 || element.type.kind === 'pointer') witnesses += found;
    }
    // The rest may never have been written.
    return witnesses > 0 && count * 2 >= room ? count : 0;
  }

  /** Its pointers to what they should lead to, or -1 if anything speaks against it. */
  private witnessesIn({ slots, size }: Layout, holder: number, address: number): number {
    let [witnesses, end] = [0, 0];
    for (const slot of slots) {
      if (this.hasPointer(holder, address + end, address + slot.offset)) return -1;
      end = slot.offset + slot.size;
      if (slot.kind !== 'pointer') continue;
      const block = this.startPointedTo(holder, address + slot.offset);
      const word = block === NO_BLOCK ? this.memory.word(address + slot.offset) : 0;
      if (word !== 0 && !this.memory.has(word)) return -1;
      const target = block === NO_BLOCK ? null : slot.target();
      if (!target) continue;
      const slack = this.slack(block, target.size);
      const mayBeLarger = target.type.kind !== 'struct' || target.isFlexible || target.vtable !== null;
      if (slack < 0 || (slack > SPLIT_SLACK && !mayBeLarger)) return -1;
      witnesses++;
    }
    return this.hasPointer(holder, address + end, address + size) ? -1 : witnesses;
  }

  private startPointedTo(holder: number, address: number): number {
    const block = this.pointees.of(holder, address);
    return this.pointees.offset === 0 ? block : NO_BLOCK;
  }

  private hasPointer(holder: number, start: number, end: number): boolean {
    for (let at = Math.ceil(start / 8) * 8; at + 8 <= end; at += 8)
      if (this.startPointedTo(holder, at) !== NO_BLOCK) return true;
    return false;
  }
}
