// Finds objects by id. Ids are addresses, and most references lead nearby, so a hash table of objects
// would waste the cache. This is a bitmap of where objects start, in pages, about a byte for each object.
import { IntList, newColumn, release, resized } from '../../models/columns.ts';

export const NO_OBJECT = -1;

const WORD = 2 ** 32;
/** The bits of an id that give its bit in a page. The three below them go with the page, as they are mostly 0. */
const PLACE_BITS = 0xff8;
/** Sixteen pairs of words: a bitmap of 32 possible starts, and how many objects come before those. */
const PAGE_INTS = 32;
/** An id's high word, the rest of its page's key, where the page ends (0 if the slot is free), and padding. */
const SLOT_INTS = 4;

function bitCount(bits: number): number {
  const pairs = bits - ((bits >>> 1) & 0x55555555);
  const nibbles = (pairs & 0x33333333) + ((pairs >>> 2) & 0x33333333);
  return Math.imul((nibbles + (nibbles >>> 4)) & 0x0f0f0f0f, 0x01010101) >>> 24;
}

function slotOf(slots: Int32Array, high: number, key: number): number {
  const mask = slots.length - 1;
  const mixed = Math.imul((key >>> 12) ^ Math.imul(high + (key << 20), 0x85ebca6b), 0x9e3779b1);
  let slot = ((mixed ^ (mixed >>> 15)) * SLOT_INTS) & mask;
  while (slots[slot + 2] !== 0 && (slots[slot + 1] !== key || slots[slot] !== high))
    slot = (slot + SLOT_INTS) & mask;
  return slot;
}

export class IdIndex {
  private slots = new Int32Array(256 * SLOT_INTS);
  private readonly pages = new IntList();
  private readonly objectOfRank: Int32Array;

  /** `ids` is by object; 0 is no id. Of objects with one id, the last is found. */
  constructor(ids: Float64Array) {
    this.objectOfRank = newColumn(ids.length);
    this.markAll(ids);
    this.countMarks();
    this.rankAll(ids);
  }

  find(id: number): number {
    const rank = this.rankOf((id / WORD) | 0, id | 0);
    return rank < 0 ? NO_OBJECT : this.objectOfRank[rank];
  }

  release(): void {
    release(this.slots, this.pages.values, this.objectOfRank);
  }

  private rankOf(high: number, low: number): number {
    const pageEnd = this.slots[slotOf(this.slots, high, low & ~PLACE_BITS) + 2];
    if (pageEnd === 0) return -1;
    const pair = pageEnd - PAGE_INTS + ((low >>> 7) & 30);
    const upToPlace = this.pages.values[pair] << (31 - ((low >>> 3) & 31));
    return upToPlace < 0 ? this.pages.values[pair + 1] + bitCount(upToPlace) - 1 : -1;
  }

  private markAll(ids: Float64Array): void {
    for (let object = 0; object < ids.length; object++) {
      if (ids[object] === 0) continue;
      const high = (ids[object] / WORD) | 0;
      const low = ids[object] | 0;
      const key = low & ~PLACE_BITS;
      const pageEnd = this.slots[slotOf(this.slots, high, key) + 2] || this.addPage(high, key);
      this.pages.values[pageEnd - PAGE_INTS + ((low >>> 7) & 30)] |= 1 << ((low >>> 3) & 31);
    }
  }

  private countMarks(): void {
    const { values, length } = this.pages;
    for (let pair = 0, count = 0; pair < length; pair += 2) {
      values[pair + 1] = count;
      count += bitCount(values[pair]);
    }
  }

  private rankAll(ids: Float64Array): void {
    for (let object = 0; object < ids.length; object++) {
      if (ids[object] !== 0)
        this.objectOfRank[this.rankOf((ids[object] / WORD) | 0, ids[object] | 0)] = object;
    }
  }

  private addPage(high: number, key: number): number {
    const { pages } = this;
    if (pages.length === pages.values.length) pages.values = resized(pages.values, pages.length * 2);
    pages.length += PAGE_INTS;
    this.place(high, key, pages.length);
    const old = this.slots;
    if ((pages.length / PAGE_INTS) * 2 > old.length / SLOT_INTS) {
      this.slots = new Int32Array(old.length * 2);
      for (let slot = 0; slot < old.length; slot += SLOT_INTS)
        if (old[slot + 2] !== 0) this.place(old[slot], old[slot + 1], old[slot + 2]);
    }
    return pages.length;
  }

  private place(high: number, key: number, pageEnd: number): void {
    const slot = slotOf(this.slots, high, key);
    this.slots[slot] = high;
    this.slots[slot + 1] = key;
    this.slots[slot + 2] = pageEnd;
  }
}
