// The first pass over a heap: where each object is, and all classes and roots.
import { nextCapacity } from '../../../shared/input/limits.ts';
import { type Column, IntList, resized } from '../../models/columns.ts';
import { VIRTUAL_THREAD } from './names.ts';
import { type Break, isHeapBoundary, type Records, type Span } from './records.ts';
import {
  CLASS_DUMP,
  type ClassDump,
  fixedLength,
  INSTANCE,
  ObjectRecord,
  readClassDump,
  ROOT_KINDS,
  SYSTEM_HEAPS,
  THREAD_ROOT,
} from './sub-records.ts';
import type { DumpWindow } from './window.ts';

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

/** 0 if the class is not loaded. */
function virtualThreadClass({ classNameIds, names }: Records): number {
  const recorded = VIRTUAL_THREAD.replaceAll('.', '/');
  return classNameIds.entries().find(([, nameId]) => names.get(nameId) === recorded)?.[0] ?? 0;
}

export class Scan {
  /** By object. Object 0 is kept for the root of the heap. */
  ids: Float64Array;
  positions: Column;
  count = 1;
  readonly classDumps: ClassDump[] = [];
  readonly roots = new Roots();
  /** The parts of the file that hold Android's zygote and image heaps, in order. */
  readonly systemHeaps: Span[] = [];
  /** Null if every record was sound. */
  broken: Break | null = null;
  /** Segments whose records go on past their stated end. */
  overrunCount = 0;
  /** Their objects. Java 21 gives them no roots, so nothing else leads to them. */
  readonly virtualThreads = new IntList();
  private virtualClassId: number | undefined;
  private readonly window: DumpWindow;
  private readonly record = new ObjectRecord();

  constructor(window: DumpWindow) {
    this.window = window;
    const { size } = window.source;
    const capacity = Math.min(Math.ceil(size / GUESSED_RECORD_BYTES), MAX_FIRST_GUESS);
    this.ids = new Float64Array(capacity);
    this.positions = size < 2 ** 31 ? new Int32Array(capacity) : new Float64Array(capacity);
  }

  /** A made-up object has position 0. */
  add(id: number, position: number): void {
    if (this.count === this.ids.length) this.grow();
    this.ids[this.count] = id;
    this.positions[this.count++] = position;
  }

  /** Returns where the segment ends. */
  readSegment({ start, end: stated }: Span, known: Records): number {
    if (this.broken) return stated;
    this.virtualClassId ??= virtualThreadClass(known);
    const { size } = this.window.source;
    let offset = this.readUpTo(start, Math.min(stated, size));
    const end = stated < size ? (this.laterEnd(offset, stated) ?? stated) : stated;
    if (end > stated) {
      this.overrunCount++;
      offset = this.readUpTo(offset, end);
    }
    this.leaveHeap(offset);
    if (offset !== end) this.broken = { offset, cause: end > size ? 'cut short' : 'damaged' };
    return end;
  }

  /** Returns where the sound records end. */
  private readUpTo(start: number, end: number): number {
    const { window, record, virtualClassId = 0 } = this;
    let offset = start;
    while (offset < end) {
      let length = record.read(window, offset);
      if (length === 0) length = this.readOther(record.tag, offset, end);
      else if (offset + length <= end) {
        if (
          virtualClassId !== 0 &&
          record.tag === INSTANCE &&
          window.id(record.classIdIndex) === virtualClassId
        )
          this.virtualThreads.push(this.count);
        this.add(window.id(record.idIndex), offset);
      }
      if (length === 0 || offset + length > end) break;
      offset += length;
    }
    return offset;
  }

  /** Some writers understate a segment's length. That shows in sound records that lead on to a boundary. */
  private laterEnd(start: number, stated: number): number | null {
    const { window } = this;
    let offset = start;
    while (!isHeapBoundary(window, offset)) {
      const length = offset < window.source.size ? this.lengthAt(offset) : 0;
      // Roots have the tags of records that may follow a segment.
      if (length === 0 || (start === stated && offset === start && this.record.tag <= THREAD_ROOT))
        return null;
      offset += length;
    }
    return offset > stated ? offset : null;
  }

  /** 0 if the record is not sound. */
  private lengthAt(offset: number): number {
    const { window, record } = this;
    const length = record.read(window, offset);
    if (record.tag === CLASS_DUMP) return (readClassDump(window, offset)?.end ?? offset) - offset;
    return length || fixedLength(record.tag, window.idSize);
  }

  /** Returns the record's length, or 0 if it is not sound. */
  private readOther(tag: number, offset: number, end: number): number {
    const { window, roots } = this;
    const { idSize } = window;
    if (tag === CLASS_DUMP) {
      const dump = readClassDump(window, offset);
      if (!dump || dump.end > end) return 0;
      this.classDumps.push(dump);
      return dump.end - offset;
    }
    const length = fixedLength(tag, idSize);
    if (length === 0 || offset + length > end) return 0;
    const at = window.load(offset, MAX_ROOT_BYTES) + 1;
    const kind = ROOT_KINDS.get(tag);
    if (!kind) {
      this.leaveHeap(offset);
      if (SYSTEM_HEAPS.includes(window.u32(at))) this.systemHeaps.push({ start: offset, end: Infinity });
      return length;
    }
    roots.tag.push(tag);
    roots.id.push(window.id(at));
    roots.threadSerial.push(kind.numbers > 0 ? window.u32(at + idSize) : 0);
    roots.detail.push(kind.numbers > 1 ? window.u32(at + idSize + 4) : -1);
    return length;
  }

  private leaveHeap(offset: number): void {
    const last = this.systemHeaps.at(-1);
    if (last?.end === Infinity) last.end = offset;
  }

  private grow(): void {
    const capacity = nextCapacity(this.count, 'objects');
    this.ids = resized(this.ids, capacity);
    this.positions = resized(this.positions, capacity);
  }
}
