// Go's heap is made of spans, each divided into slots of one size. Slots are numbered through all the spans.
import { InputError } from '../../../../shared/input/problems.ts';
import { LIMITS } from '../../../../shared/input/limits.ts';
import { bucketed, firstIndexes } from '../../../models/columns.ts';
import type { Memory } from '../../../target/memory.ts';
import { type AddressRange, byStart } from '../../../target/module.ts';
import { globalsIn } from '../goroutines.ts';
import { type GoProcess, WORD } from '../process.ts';

const PAGE = 8192;
const PAGES_PER_ARENA = 8192;
const ARENA = PAGE * PAGES_PER_ARENA;
const ADDRESS_LIMIT = 2 ** 48;
const STATE = { inUse: 1, manual: 2 };
/** Up to this size, a bitmap at the span's end says where pointers are. Larger objects have their type. */
const MAX_BITMAP_SLOT = 512;
/** The Green Tea collector keeps its marks after that bitmap, for slots from `TINY` on. */
const INLINE_MARK_BYTES = 128;
/** Values without pointers that are smaller share slots of this size. */
export const TINY = 16;
const SAMPLED_SPANS = 8;
const ROW = { start: 0, slotsEnd: 1, slotBytes: 2, firstSlot: 3, length: 4 };
/**
 * A map's entries are in random order, and each costs several cache misses. So what an object with so many
 * pointers leads to is put off, and then visited by address.
 */
export const MANY_POINTERS = 64;

export interface Span extends AddressRange {
  /** Of its `mspan`. */
  record: number;
  slotBytes: number;
  slotCount: number;
  firstSlot: number;
  hasPointers: boolean;
  /** The bytes before each object, which point at its type. */
  header: number;
  /** Where its pointer bitmap is, or 0. */
  bitmap: number;
  /** An object's slot is the smallest that it fits in, so it has more bytes than this. */
  tooSmall: number;
  /** Slots below this are taken. `takenBits` tells of the others. */
  freeIndex: number;
  takenBits: number;
  takenCount: number;
}

export const indexIn = (span: Span, address: number): number => ((address - span.start) / span.slotBytes) | 0;
/** Where the program's value starts. */
export const objectStart = (span: Span, index: number): number =>
  span.start + index * span.slotBytes + span.header;
export const roomIn = (span: Span): number => span.slotBytes - span.header;
export const fits = (span: Span, bytes: number): boolean => bytes > span.tooSmall && bytes <= roomIn(span);
export const isTiny = (span: Span): boolean => span.slotBytes === TINY && !span.hasPointers;

const spanFields = ({ types }: GoProcess) =>
  types.offsets(
    'mspan',
    ...(['startAddr', 'npages', 'freeindex', 'nelems', 'allocBits', 'allocCount'] as const),
    ...(['spanclass', 'state', 'elemsize', 'specials', 'largeType'] as const),
  );

export class Spans {
  /** Those with objects, by address. */
  readonly all: Span[] = [];
  /** Those that the runtime manages by hand, mostly for stacks. */
  readonly manual: AddressRange[] = [];
  readonly slotCount: number = 0;
  /** Of spans that the dump lacks, or whose records contradict themselves. */
  readonly lostCount: number = 0;
  readonly fields: ReturnType<typeof spanFields>;
  private readonly memory: Memory;
  /** By arena: where its pages start in `pages`. Those without spans share the first, which is empty. */
  private readonly arenas = new Int32Array(ADDRESS_LIMIT / ARENA);
  /** By page: the number of its span plus one. */
  private readonly pages: Int32Array;
  /** A `ROW` for each span, so that finding a slot touches little memory. */
  private readonly table: Float64Array;

  constructor(process: GoProcess) {
    const { memory } = process;
    [this.memory, this.fields] = [memory, spanFields(process)];
    const [found, list] = [[] as Span[], this.findList(process)];
    for (let index = 0; index < memory.word(list + WORD); index++) {
      const record = memory.word(memory.word(list) + index * WORD);
      const [state, span] = [memory.u8(record + this.fields.state), this.read(record)];
      if (!memory.has(record) || (state === STATE.inUse && !this.isSound(span))) this.lostCount++;
      else if (state === STATE.inUse) found.push(span);
      else if (state === STATE.manual) this.manual.push({ start: span.start, end: span.end });
    }
    let arenaCount = 1;
    for (const span of found.sort(byStart)) {
      if (span.start < (this.all.at(-1)?.end ?? 0)) {
        this.lostCount++;
        continue;
      }
      this.all.push(span);
      span.firstSlot = this.slotCount;
      this.slotCount += span.slotCount;
      for (let arena = Math.floor(span.start / ARENA); arena * ARENA < span.end; arena++)
        this.arenas[arena] ||= PAGES_PER_ARENA * arenaCount++;
    }
    if (this.slotCount > LIMITS.objects) throw new InputError('its heap has too many objects.');
    this.pages = new Int32Array(arenaCount * PAGES_PER_ARENA);
    this.table = new Float64Array(this.all.length * ROW.length);
    this.all.forEach(({ start, end, slotBytes, slotCount, firstSlot }, number) => {
      this.table.set([start, start + slotBytes * slotCount, slotBytes, firstSlot], number * ROW.length);
      for (let page = start; page < end; page += PAGE) this.pages[this.pageOf(page)] = number + 1;
    });
    this.describeSlots();
  }

  /** The number of the span that has a slot at an address, or -1. */
  numberAt(address: number): number {
    const number = address < ADDRESS_LIMIT ? this.pages[this.pageOf(address)] - 1 : -1;
    return number >= 0 && address < this.table[number * ROW.length + ROW.slotsEnd] ? number : -1;
  }

  /** The slot at an address in that span. */
  slotIn(number: number, address: number): number {
    const { table } = this;
    const row = number * ROW.length;
    return (
      (table[row + ROW.firstSlot] | 0) +
      (((address - table[row + ROW.start]) / table[row + ROW.slotBytes]) | 0)
    );
  }

  at(address: number): Span | null {
    const number = this.numberAt(address);
    return number < 0 ? null : this.all[number];
  }

  /** -1 outside the heap. */
  slotAt(address: number): number {
    const number = this.numberAt(address);
    return number < 0 ? -1 : this.slotIn(number, address);
  }

  /** The order in which to visit places in some spans. Too few are not worth sorting. */
  order(numbers: Int32Array): Int32Array {
    const { length } = this.all;
    return numbers.length * 8 < length ? firstIndexes(numbers.length) : bucketed(numbers, length).members;
  }

  isTaken({ freeIndex, takenBits }: Span, index: number): boolean {
    return index < freeIndex || (this.memory.u8(takenBits + (index >>> 3)) & (1 << (index & 7))) !== 0;
  }

  /** The descriptor of a larger object with pointers, or of each element if it is an array. Otherwise 0. */
  recordedType(span: Span, index: number): number {
    if (!span.hasPointers || span.bitmap !== 0) return 0;
    return this.memory.word(
      span.header > 0 ? span.start + index * span.slotBytes : span.record + this.fields.largeType,
    );
  }

  private pageOf(address: number): number {
    const arena = (address / ARENA) | 0;
    return this.arenas[arena] + (((address - arena * ARENA) | 0) >>> 13);
  }

  private read(record: number): Span {
    const { memory, fields } = this;
    const [start, slotBytes] = [
      memory.word(record + fields.startAddr),
      memory.word(record + fields.elemsize),
    ];
    const spanClass = memory.u8(record + fields.spanclass);
    const hasPointers = spanClass % 2 === 0;
    return {
      start,
      end: start + PAGE * memory.word(record + fields.npages),
      record,
      slotBytes,
      slotCount: memory.u16(record + fields.nelems),
      firstSlot: 0,
      hasPointers,
      header: hasPointers && spanClass > 0 && slotBytes > MAX_BITMAP_SLOT ? WORD : 0,
      bitmap: 0,
      tooSmall: spanClass < 2 ? slotBytes - PAGE : 0,
      freeIndex: memory.u16(record + fields.freeindex),
      takenBits: memory.word(record + fields.allocBits),
      takenCount: memory.u16(record + fields.allocCount),
    };
  }

  private isSound({ start, end, slotBytes, slotCount, takenCount }: Span): boolean {
    const isDivided = slotBytes > 0 && slotBytes % WORD === 0 && slotBytes * slotCount <= end - start;
    const isPlaced = start % PAGE === 0 && end <= ADDRESS_LIMIT && this.memory.has(start, end - start);
    return isDivided && isPlaced && slotCount > 0 && takenCount <= slotCount;
  }

  /** `mheap_.allspans` is the global slice of records that look like spans. */
  private findList(process: GoProcess): number {
    const { memory, module } = process;
    const isSpan = (record: number): boolean => {
      const { start, end } = this.read(record);
      return start > 0 && start % PAGE === 0 && end > start && memory.has(start, end - start);
    };
    const isList = (at: number): boolean => {
      const [array, length] = [memory.word(at), memory.word(at + WORD)];
      if (length < SAMPLED_SPANS || length > memory.word(at + 2 * WORD)) return false;
      if (array % WORD !== 0 || !memory.has(array, length * WORD)) return false;
      const records = Array.from({ length: SAMPLED_SPANS }, (_, index) => memory.word(array + index * WORD));
      return new Set(records.filter(isSpan)).size > SAMPLED_SPANS / 2;
    };
    const list =
      globalsIn(process, module.bss, module.ebss, 3 * WORD).find(isList) ??
      globalsIn(process, module.noptrbss, module.enoptrbss, 3 * WORD).find(isList);
    if (list === undefined) throw new InputError('the list of its spans was not found in the dump.');
    return list;
  }

  private describeSlots(): void {
    const small = this.all.filter(({ slotBytes }) => slotBytes <= MAX_BITMAP_SLOT);
    const bitmapBytes = ({ start, end, hasPointers }: Span): number => (hasPointers ? (end - start) / 64 : 0);
    // It is a choice of the build, and shows in the room that spans leave after their slots.
    const isGreenTea = small.some(
      (span) => span.start + (span.slotCount + 1) * span.slotBytes + bitmapBytes(span) <= span.end,
    );
    for (const span of small)
      if (span.hasPointers)
        span.bitmap =
          span.end - bitmapBytes(span) - (isGreenTea && span.slotBytes >= TINY ? INLINE_MARK_BYTES : 0);
    const sizes = [...new Set(this.all.map(({ slotBytes }) => slotBytes))].sort((a, b) => a - b);
    const smaller = new Map(sizes.map((size, at) => [size, sizes[at - 1] ?? 0]));
    for (const span of this.all)
      if (!isTiny(span)) span.tooSmall ||= (smaller.get(span.slotBytes) ?? 0) - span.header;
  }
}
