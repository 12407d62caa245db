import { SPAN_KINDS } from '../../shared/contract/timeline.ts';
import { FloatList, IntList } from './columns.ts';
import { type ColumnSink, StreamedTable } from './streamed-table.ts';
import type { RunColumns, SpanColumns, TrackRecord } from './timeline.ts';

const RUN_LENGTH = 64;

const newSpanColumns = (length: number): SpanColumns => ({
  spanStart: new Float64Array(length),
  spanLength: new Float64Array(length),
  spanKind: new Int32Array(length),
  spanEvent: new Int32Array(length),
});

interface OpenRun extends SpanColumns {
  length: number;
  /** Of the track's last span. */
  end: number;
}

/** Gathers each track's spans into runs. */
export class SpanWriter {
  readonly tracks: TrackRecord[] = [];
  private readonly open: OpenRun[] = [];
  private readonly spans: StreamedTable<SpanColumns>;
  private readonly runTrack = new IntList();
  private readonly runSpanEnd = new IntList();
  private readonly runStart = new FloatList();
  private readonly runEnd = new FloatList();
  private readonly runBusy = new FloatList();

  constructor(sink: ColumnSink) {
    this.spans = new StreamedTable(sink, newSpanColumns);
  }

  addTrack(name: string, redactedName?: string | null): number {
    this.open.push({ ...newSpanColumns(RUN_LENGTH), length: 0, end: 0 });
    return this.tracks.push({ name, spans: 0, redactedName }) - 1;
  }

  /** A track's spans come in time order. What overlaps the one before is left out, so nested ones vanish. */
  add(track: number, kind: number, start: number, end: number, event: number): void {
    const run = this.open[track];
    const from = Math.max(start, run.end);
    if (end <= from) return;
    run.spanStart[run.length] = from;
    run.spanLength[run.length] = end - from;
    run.spanKind[run.length] = kind;
    run.spanEvent[run.length] = event;
    run.end = end;
    if (++run.length === RUN_LENGTH) this.close(track);
  }

  finish(): RunColumns {
    for (const [track, { length }] of this.open.entries()) if (length > 0) this.close(track);
    this.spans.flush();
    return {
      runTrack: this.runTrack.toColumn(),
      runSpanEnd: this.runSpanEnd.toColumn(),
      runStart: this.runStart.toColumn(),
      runEnd: this.runEnd.toColumn(),
      runBusy: this.runBusy.toColumn(),
    };
  }

  private close(track: number): void {
    const run = this.open[track];
    const { spanStart, spanLength, spanKind, spanEvent } = this.spans.columns;
    const busy = this.runBusy.length;
    for (let kind = 0; kind < SPAN_KINDS.length; kind++) this.runBusy.push(0);
    for (let span = 0; span < run.length; span++) {
      const at = this.spans.next();
      spanStart[at] = run.spanStart[span];
      spanLength[at] = run.spanLength[span];
      spanKind[at] = run.spanKind[span];
      spanEvent[at] = run.spanEvent[span];
      this.runBusy.values[busy + run.spanKind[span]] += run.spanLength[span];
    }
    this.runTrack.push(track);
    this.runSpanEnd.push(this.spans.length);
    this.runStart.push(run.spanStart[0]);
    this.runEnd.push(run.end);
    this.tracks[track].spans += run.length;
    run.length = 0;
  }
}
