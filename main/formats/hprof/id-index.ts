// Finds objects by id. Ids are addresses, and most references lead nearby, so a hash table of objects
// would waste the cache. This is a bitmap of where objects start, in pages, about a byte for each object.
import { IntList, newSharedColumn, resized, shared } from '../../models/columns.ts';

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

/** The index in a page of the pair of words for an id. */
const pairOf = (pageEnd: number, low: number): number => pageEnd - PAGE_INTS + ((low >>> 7) & 30);

function rankIn(pages: Int32Array, pair: number, low: number): number {
  const upToPlace = pages[pair] << (31 - ((low >>> 3) & 31));
  return upToPlace < 0 ? pages[pair + 1] + bitCount(upToPlace) - 1 : -1;
}

/** An index as plain data, in shared memory. */
export interface IdTables {
  slots: Int32Array;
  pages: Int32Array;
  objectOfRank: Int32Array;
}

export class IdIndex {
  readonly tables: IdTables;

  constructor(tables: IdTables) {
    this.tables = tables;
  }

  find(id: number): number {
    return this.findWords((id / WORD) | 0, id | 0);
  }

  findWords(high: number, low: number): number {
    const { slots, pages, objectOfRank } = this.tables;
    const pageEnd = slots[slotOf(slots, high, low & ~PLACE_BITS) + 2];
    const rank = pageEnd === 0 ? -1 : rankIn(pages, pairOf(pageEnd, low), low);
    return rank < 0 ? NO_OBJECT : objectOfRank[rank];
  }
}

class Pages {
  slots = new Int32Array(256 * SLOT_INTS);
  readonly pages = new IntList();
  /** The page that was asked for last, as objects mostly come in the order of their ids. */
  private high = -1;
  private key = 0;
  private pageEnd = 0;

  /** Adds the id's page if it is new. */
  pairFor(id: number): number {
    const high = (id / WORD) | 0;
    const key = id & ~PLACE_BITS;
    if (key !== this.key || high !== this.high) {
      this.pageEnd = this.slots[slotOf(this.slots, high, key) + 2] || this.addPage(high, key);
      this.high = high;
      this.key = key;
    }
    return pairOf(this.pageEnd, id | 0);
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

function markAll(ids: Float64Array, table: Pages): void {
  for (let object = 0; object < ids.length; object++) {
    if (ids[object] === 0) continue;
    const pair = table.pairFor(ids[object]);
    table.pages.values[pair] |= 1 << ((ids[object] >>> 3) & 31);
  }
}

function countMarks({ values, length }: IntList): void {
  for (let pair = 0, count = 0; pair < length; pair += 2) {
    values[pair + 1] = count;
    count += bitCount(values[pair]);
  }
}

function rankAll(ids: Float64Array, table: Pages): Int32Array {
  const objectOfRank = newSharedColumn(ids.length);
  for (let object = 0; object < ids.length; object++) {
    const id = ids[object];
    if (id !== 0) objectOfRank[rankIn(table.pages.values, table.pairFor(id), id | 0)] = object;
  }
  return objectOfRank;
}

/** `ids` is by object; 0 is no id. Of objects with one id, the last is found. */
export function indexIds(ids: Float64Array): IdTables {
  const table = new Pages();
  markAll(ids, table);
  countMarks(table.pages);
  const objectOfRank = rankAll(ids, table);
  return { slots: shared(table.slots), pages: shared(table.pages.toColumn()), objectOfRank };
}
