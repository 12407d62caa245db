import type { Breakdown } from '../../shared/contract.ts';
import { FloatList, IntList } from './columns.ts';
import { type ColumnSink, StreamedTable } from './streamed-table.ts';
import { EventWriter } from './timeline-events.ts';
import { SpanWriter } from './timeline-spans.ts';
import type {
  BandName,
  BandValueColumns,
  GcAdvice,
  PointColumns,
  SeriesRecord,
  Timeline,
} from './timeline.ts';

interface OpenSeries extends Omit<SeriesRecord, 'points'> {
  time: FloatList;
  value: FloatList;
}

const lastOf = (list: FloatList): number => (list.length > 0 ? list.values[list.length - 1] : 0);

/** Takes each sort of thing in time order. Events, spans and band values go straight on to the sink. */
export class TimelineBuilder {
  readonly sink: ColumnSink;
  readonly events: EventWriter;
  readonly spans: SpanWriter;
  /** By the numbers that `events` were given as threads. */
  readonly threadLabels = new Map<number, string>();
  advice: GcAdvice | null = null;
  private readonly series: OpenSeries[] = [];
  private readonly values: StreamedTable<BandValueColumns>;
  private readonly censusTime = new FloatList();
  private readonly censusBytes = new FloatList();
  private readonly censusValueEnd = new IntList();
  private readonly pauseStart = new FloatList();
  private readonly pauseEnd = new FloatList();
  private readonly pauseGeneration = new IntList();
  private readonly pauseCopied = new FloatList();

  constructor(sink: ColumnSink) {
    this.sink = sink;
    this.events = new EventWriter(sink);
    this.spans = new SpanWriter(sink);
    this.values = new StreamedTable(sink, (length) => ({
      valueBand: new Int32Array(length),
      valueBytes: new Float64Array(length),
    }));
  }

  addSeries(
    name: string,
    role: SeriesRecord['role'],
    unit: SeriesRecord['unit'] = 'bytes',
    redactedName?: string,
  ): number {
    return (
      this.series.push({
        name,
        role,
        unit,
        redactedName,
        peak: 0,
        time: new FloatList(),
        value: new FloatList(),
      }) - 1
    );
  }

  addPoint(series: number, time: number, value: number): void {
    const open = this.series[series];
    open.time.push(Math.max(time, lastOf(open.time)));
    open.value.push(value);
    open.peak = Math.max(open.peak, value);
  }

  /** What overlaps the pause before is left out. `generation` and `copied` may be `NONE`. */
  addPause(start: number, end: number, generation: number, copied: number): void {
    const from = Math.max(start, lastOf(this.pauseEnd));
    if (end < from) return;
    this.pauseStart.push(from);
    this.pauseEnd.push(end);
    this.pauseGeneration.push(generation);
    this.pauseCopied.push(copied);
  }

  /** `bytes` has a value for each of `bands`, which are all different. */
  addCensus(time: number, bands: Int32Array, bytes: Float64Array): void {
    const { valueBand, valueBytes } = this.values.columns;
    let total = 0;
    for (let index = 0; index < bands.length; index++) {
      const at = this.values.next();
      valueBand[at] = bands[index];
      total += valueBytes[at] = bytes[index];
    }
    this.censusTime.push(Math.max(time, lastOf(this.censusTime)));
    this.censusBytes.push(total);
    this.censusValueEnd.push(this.values.length);
  }

  /** The timeline lasts until `end`, or until the last thing in it. */
  finish(end = 0, heapProfile?: { breakdown: Breakdown; bands: BandName[] }): Timeline {
    this.values.flush();
    const runs = this.spans.finish();
    const series = this.series.filter(({ time }) => time.length > 0);
    const ends = [this.censusTime, this.pauseEnd, ...series.map(({ time }) => time)].map(lastOf);
    const duration = runs.runEnd.reduce((a, b) => Math.max(a, b), Math.max(end, this.events.time, ...ends));
    const breakdown = this.censusTime.length > 0 ? (heapProfile?.breakdown ?? null) : null;
    return {
      rows: {
        timeline: [
          {
            duration,
            events: this.events.length,
            texts: this.events.textCount,
            breakdown,
            advice: this.advice,
          },
        ],
        tracks: this.spans.tracks,
        eventKinds: this.events.kinds,
        series: series.map(({ name, role, unit, redactedName, peak, time }) => ({
          name,
          role,
          unit,
          redactedName,
          peak,
          points: time.length,
        })),
        timelineThreads: Array.from(this.threadLabels, ([id, label]) => ({ id, label })),
        bands: heapProfile?.bands ?? [],
      },
      columns: {
        ...this.events.finish(),
        ...runs,
        ...pointsOf(series),
        censusTime: this.censusTime.toColumn(),
        censusBytes: this.censusBytes.toColumn(),
        censusValueEnd: this.censusValueEnd.toColumn(),
        pauseStart: this.pauseStart.toColumn(),
        pauseEnd: this.pauseEnd.toColumn(),
        pauseGeneration: this.pauseGeneration.toColumn(),
        pauseCopied: this.pauseCopied.toColumn(),
      },
    };
  }
}

function pointsOf(series: OpenSeries[]): PointColumns {
  const length = series.reduce((sum, { time }) => sum + time.length, 0);
  const points = { pointTime: new Float64Array(length), pointValue: new Float64Array(length) };
  let offset = 0;
  for (const { time, value } of series) {
    points.pointTime.set(time.toColumn(), offset);
    points.pointValue.set(value.toColumn(), offset);
    offset += time.length;
  }
  return points;
}
