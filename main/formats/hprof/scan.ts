// The first pass over a heap: where each object is, and all classes and roots.
import { nextCapacity } from '../../../shared/limits.ts';
import { type Column, IntList, resized, sizeColumn } from '../../models/columns.ts';
import type { Break, Span } from './records.ts';
import {
  CLASS_DUMP,
  type ClassDump,
  HEAP_NAME,
  OBJECT_ARRAY,
  ObjectRecord,
  readClassDump,
  ROOT_KINDS,
} from './sub-records.ts';
import type { FileWindow } from './window.ts';

/** Room that is never written takes no memory, so the first guess is high. */
const GUESSED_RECORD_BYTES = 24;
const MAX_FIRST_GUESS = 2 ** 25;
const MAX_ROOT_BYTES = 17;

/** In columns, as Android lists every interned string. */
export class Roots {
  readonly tag = new IntList();
  readonly id: number[] = [];
  readonly threadSerial = new IntList();
  /** For a local, the depth of its frame or -1; for a thread, the serial of its stack trace. */
  readonly detail = new IntList();
}

export class Scan {
  /** By object. Object 0 is kept for the root of the heap. */
  ids: Float64Array;
  positions: Column;
  count = 1;
  readonly classDumps: ClassDump[] = [];
  readonly roots = new Roots();
  /** Nothing declares it: some object starts where an array of full-sized references would not have ended. */
  hasCompressedReferences = false;
  /** Null if every record was sound. */
  broken: Break | null = null;
  private readonly window: FileWindow;
  private readonly record = new ObjectRecord();
  private arrayStart = 0;
  private arrayEnd = 0;

  constructor(window: FileWindow, segments: Span[]) {
    this.window = window;
    const { size } = window.source;
    const capacity = Math.min(Math.ceil(size / GUESSED_RECORD_BYTES), MAX_FIRST_GUESS);
    this.ids = new Float64Array(capacity);
    this.positions = sizeColumn(capacity, size);
    for (const { start, end } of segments) {
      const offset = this.readSegment(start, Math.min(end, size));
      if (offset === end) continue;
      this.broken = { offset, cause: end > size ? 'cut short' : 'damaged' };
      break;
    }
  }

  /** A made-up object has position 0. */
  add(id: number, position: number): void {
    if (this.count === this.ids.length) this.grow();
    this.ids[this.count] = id;
    this.positions[this.count++] = position;
  }

  /** Returns where its sound records end. */
  private readSegment(start: number, end: number): number {
    const { window, record } = this;
    let offset = start;
    while (offset < end) {
      let length = record.read(window, offset);
      if (length === 0) length = this.readOther(record.tag, offset, end);
      else if (offset + length <= end) {
        const id = window.id(record.idIndex);
        this.add(id, offset);
        if (!this.hasCompressedReferences) this.watchSpacing(id);
      }
      if (length === 0 || offset + length > end) break;
      offset += length;
    }
    return offset;
  }

  private watchSpacing(id: number): void {
    if (this.window.idSize === 8 && id > this.arrayStart && id < this.arrayEnd)
      this.hasCompressedReferences = true;
    if (this.record.tag !== OBJECT_ARRAY) return;
    this.arrayStart = id;
    this.arrayEnd = id + 16 + 8 * this.record.length;
  }

  /** Returns the record's length, or 0 if it is not sound. */
  private readOther(tag: number, offset: number, end: number): number {
    const { window, roots } = this;
    const { idSize } = window;
    if (tag === HEAP_NAME) return 5 + idSize;
    if (tag === CLASS_DUMP) {
      const dump = readClassDump(window, offset);
      if (!dump || dump.end > end) return 0;
      this.classDumps.push(dump);
      return dump.end - offset;
    }
    const kind = ROOT_KINDS.get(tag);
    const length = kind ? 1 + (1 + kind.ids) * idSize + 4 * kind.numbers : Infinity;
    if (!kind || offset + length > end) return 0;
    const at = window.load(offset, MAX_ROOT_BYTES) + 1;
    roots.tag.push(tag);
    roots.id.push(window.id(at));
    roots.threadSerial.push(kind.numbers > 0 ? window.u32(at + idSize) : 0);
    roots.detail.push(kind.numbers > 1 ? window.u32(at + idSize + 4) : -1);
    return length;
  }

  private grow(): void {
    const capacity = nextCapacity(this.count, 'objects');
    this.ids = resized(this.ids, capacity);
    this.positions = resized(this.positions, capacity);
  }
}
