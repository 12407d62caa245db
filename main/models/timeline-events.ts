import { InputError } from '../../shared/input/problems.ts';
import { FloatList, IntList } from './columns.ts';
import { type ColumnSink, StreamedTable } from './streamed-table.ts';
import type { EventColumns, EventKindRecord, TextColumns, WholeTimelineColumns } from './timeline.ts';

const MAX_EVENTS = 2 ** 31 - 1;

/** Writes the list of events, and their texts. */
export class EventWriter {
  readonly kinds: EventKindRecord[] = [];
  /** Of the last event. */
  time = 0;
  private readonly sink: ColumnSink;
  private readonly events: StreamedTable<EventColumns>;
  private readonly texts: StreamedTable<TextColumns>;
  private readonly markerEvent = new IntList();
  private readonly markerTime = new FloatList();
  private readonly bytes: Uint8Array;
  private usedBytes = 0;
  private wordChunks = 0;

  constructor(sink: ColumnSink) {
    this.sink = sink;
    this.events = new StreamedTable(sink, (length) => ({
      eventTime: new Float64Array(length),
      eventKind: new Int32Array(length),
      eventTrack: new Int32Array(length),
      eventThread: new Int32Array(length),
      eventValue: new Float64Array(length),
    }));
    this.texts = new StreamedTable(sink, (length) => ({
      timelineTextEvent: new Int32Array(length),
      timelineTextEnd: new Float64Array(length),
    }));
    this.bytes = new Uint8Array(sink.chunkLength * Int32Array.BYTES_PER_ELEMENT);
  }

  get length(): number {
    return this.events.length;
  }

  get textCount(): number {
    return this.texts.length;
  }

  /** `name` must not be the user's text. */
  addKind(name: string, group: EventKindRecord['group'], unit: string | null = null): number {
    return this.kinds.push({ name, group, unit, count: 0 }) - 1;
  }

  /** Events come in time order; one that is late gets the time of the one before. Returns its number. */
  add(time: number, kind: number, track: number, thread: number, value: number): number {
    const event = this.events.length;
    if (event === MAX_EVENTS) throw new InputError('it has more than 2 billion events, which is the limit.');
    if (time > this.time) this.time = time;
    const at = this.events.next();
    const { columns } = this.events;
    columns.eventTime[at] = this.time;
    columns.eventKind[at] = kind;
    columns.eventTrack[at] = track;
    columns.eventThread[at] = thread;
    columns.eventValue[at] = value;
    const record = this.kinds[kind];
    record.count++;
    if (record.group === 'marker') {
      this.markerEvent.push(event);
      this.markerTime.push(this.time);
    }
    return event;
  }

  /** Gives the last event its text, once. */
  setText(text: string): void {
    const bytes = Buffer.from(text);
    this.setTextBytes(bytes, 0, bytes.length);
  }

  /** The same from UTF-8, without making a string of it. */
  setTextBytes(source: Uint8Array, start: number, end: number): void {
    const { bytes } = this;
    for (let at = start; at < end; at++) {
      if (this.usedBytes === bytes.length) this.flushWords();
      bytes[this.usedBytes++] = source[at];
    }
    const row = this.texts.next();
    this.texts.columns.timelineTextEvent[row] = this.events.length - 1;
    this.texts.columns.timelineTextEnd[row] = this.wordChunks * bytes.length + this.usedBytes;
  }

  finish(): Pick<WholeTimelineColumns, 'markerEvent' | 'markerTime'> {
    this.events.flush();
    this.texts.flush();
    this.flushWords();
    return { markerEvent: this.markerEvent.toColumn(), markerTime: this.markerTime.toColumn() };
  }

  private flushWords(): void {
    this.bytes.fill(0, this.usedBytes);
    const timelineTextWords = new Int32Array(this.bytes.buffer, 0, Math.ceil(this.usedBytes / 4));
    this.sink.put(this.wordChunks++, { timelineTextWords });
    this.usedBytes = 0;
  }
}
