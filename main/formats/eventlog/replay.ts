// Reads a log in time order. Each capability writes blocks of its own, so they are merged, holding only
// the segments that overlap in time.
import { InputError } from '../../../shared/input/problems.ts';
import { type ByteSource, viewOf } from '../../io/input-file.ts';
import { type Header, PREFIX_BYTES, u64At } from './header.ts';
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
  /** Of the segment's events, in file order; the last start is where they end. */
  private starts = new Int32Array(0);
  private times = new Float64Array(0);
  private count = 0;
  /** Null if file order is time order. */
  private order: number[] | null = null;
  private next = 0;

  load(file: ByteSource, header: Header, segment: Segment): void {
    const { length } = (this.segment = segment);
    if (this.bytes.length < length) this.reserve(length + (length >> 3));
    file.readInto(this.bytes.subarray(0, length), segment.offset);
    this.order = this.index(header, length) ? null : this.timeOrder();
    this.next = 0;
  }

  /** Goes to the next event, if the segment has one. */
  advance(header: Header): boolean {
    if (this.next === this.count) return false;
    const event = this.order === null ? this.next++ : this.order[this.next++];
    const at = this.starts[event];
    this.id = this.view.getUint16(at);
    this.time = this.times[event];
    this.start = header.payloadStart(this.id, at);
    this.end = this.starts[event + 1];
    return true;
  }

  /** A collection's end is written a few events late. A plain array's sort is quick on what is nearly in order. */
  private timeOrder(): number[] {
    const { times, count } = this;
    const order = new Array<number>(count);
    for (let event = 0; event < count; event++) order[event] = event;
    return order.sort((a, b) => (times[a] < times[b] ? -1 : times[a] > times[b] ? 1 : 0));
  }

  private reserve(length: number): void {
    const most = Math.ceil(length / PREFIX_BYTES);
    this.bytes = Buffer.allocUnsafeSlow(length);
    this.view = viewOf(this.bytes);
    this.starts = new Int32Array(most + 1);
    this.times = new Float64Array(most);
  }

  /** Says whether the events are in time order. */
  private index(header: Header, length: number): boolean {
    const { view, starts, times } = this;
    let isInOrder = true;
    let count = 0;
    for (let at = 0; at < length; count++) {
      starts[count] = at;
      times[count] = u64At(view, at + 2);
      if (count > 0 && times[count] < times[count - 1]) isInOrder = false;
      at = header.eventEnd(view, view.getUint16(at), at, length);
      if (at < 0) throw new InputError('the file changed while it was being read.');
    }
    starts[(this.count = count)] = length;
    return isInOrder;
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
