// Reads a log in time order. Each capability writes blocks of its own, so they are merged, holding only
// the segments that overlap in time.
import { InputError } from '../../../shared/problems.ts';
import type { ByteSource } from '../../io/input-file.ts';
import { FloatList, IntList } from '../../models/columns.ts';
import { type Header, u64At, viewOf } from './header.ts';
import type { Segment } from './scan.ts';

/** The event being visited. The object and its bytes are reused. */
export class Cursor {
  segment!: Segment;
  bytes = Buffer.alloc(0);
  view = viewOf(this.bytes);
  id = 0;
  time = 0;
  /** Of the payload. */
  start = 0;
  end = 0;
  /** Of the segment's events, in file order; the last is where they end. */
  private readonly starts = new IntList();
  private readonly times = new FloatList();
  /** Null if file order is time order. */
  private order: number[] | null = null;
  private next = 0;

  load(file: ByteSource, header: Header, segment: Segment): void {
    const { length } = (this.segment = segment);
    if (this.bytes.length < length) this.view = viewOf((this.bytes = Buffer.allocUnsafeSlow(length)));
    file.readInto(this.bytes.subarray(0, length), segment.offset);
    const { view, starts, times } = this;
    starts.length = times.length = this.next = 0;
    let isInOrder = true;
    for (let at = 0, previous = 0; at < length; at = header.eventEnd(view, view.getUint16(at), at, length)) {
      if (at < 0) throw new InputError('the file changed while it was being read.');
      const time = u64At(view, at + 2);
      isInOrder &&= time >= previous;
      starts.push(at);
      times.push((previous = time));
    }
    starts.push(length);
    const { values } = times;
    this.order = isInOrder
      ? null
      : Array.from({ length: times.length }, (_, at) => at).sort((a, b) => values[a] - values[b]);
  }

  /** Goes to the next event, if the segment has one. */
  advance(header: Header): boolean {
    if (this.next === this.times.length) return false;
    const event = this.order ? this.order[this.next++] : this.next++;
    const at = this.starts.values[event];
    this.id = this.view.getUint16(at);
    this.time = this.times.values[event];
    this.start = header.payloadStart(this.id, at);
    this.end = this.starts.values[event + 1];
    return true;
  }
}

/** Events of one time keep the file's order. */
const comesFirst = (a: Cursor, b: Cursor): boolean =>
  a.time < b.time || (a.time === b.time && a.segment.offset < b.segment.offset);

/** A binary heap: `cursor` takes the place of the root. */
function sink(heap: Cursor[], cursor: Cursor): void {
  let at = 0;
  for (let child = 1; child < heap.length; child = 2 * at + 1) {
    if (child + 1 < heap.length && comesFirst(heap[child + 1], heap[child])) child++;
    if (!comesFirst(heap[child], cursor)) break;
    heap[at] = heap[child];
    at = child;
  }
  heap[at] = cursor;
}

function insert(heap: Cursor[], cursor: Cursor): void {
  let at = heap.length;
  for (; at > 0 && comesFirst(cursor, heap[(at - 1) >> 1]); at = (at - 1) >> 1)
    heap[at] = heap[(at - 1) >> 1];
  heap[at] = cursor;
}

/** `onLoad` gets the share of the segments that have been reached. */
export function replay(
  { file, header }: { file: ByteSource; header: Header },
  segments: Segment[],
  visitor: { visit(event: Cursor): void },
  onLoad: (fraction: number) => void,
): void {
  const waiting = segments.toSorted((a, b) => a.firstTime - b.firstTime);
  const heap: Cursor[] = [];
  const spares: Cursor[] = [];
  for (let next = 0; next < waiting.length || heap.length > 0;) {
    if (next < waiting.length && (heap.length === 0 || waiting[next].firstTime <= heap[0].time)) {
      const cursor = spares.pop() ?? new Cursor();
      cursor.load(file, header, waiting[next++]);
      cursor.advance(header);
      insert(heap, cursor);
      onLoad(next / waiting.length);
      continue;
    }
    const first = heap[0];
    visitor.visit(first);
    if (first.advance(header)) {
      sink(heap, first);
    } else {
      spares.push(first);
      const last = heap.pop() as Cursor;
      if (last !== first) sink(heap, last);
    }
  }
}
