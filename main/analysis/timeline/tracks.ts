import type { SpanKind, TimeRange, TimeWindow, TrackActivity } from '../../../shared/contract.ts';
import { SPAN_KINDS } from '../../../shared/contract/timeline.ts';
import { firstIndex } from '../../../shared/util/binary-search.ts';
import { bucketed, type Buckets, membersOf } from '../../models/columns.ts';
import type { StoredTimeline } from '../../models/timeline.ts';
import { Pixels } from './pixels.ts';

const MIN_SPAN_PIXELS = 3;

/** `span` is -1 for the sum of a whole run, in which `busy` is spread between `start` and `end`. */
type Visit = (kind: number, start: number, end: number, busy: number, span: number) => void;

const byKind = <Value>(values: Value[]): Record<SpanKind, Value> =>
  Object.fromEntries(SPAN_KINDS.map((name, kind) => [name, values[kind]])) as Record<SpanKind, Value>;

/** What each track was doing. */
export class Tracks {
  private readonly timeline: StoredTimeline;
  private readonly runs: Buckets;

  constructor(timeline: StoredTimeline) {
    this.timeline = timeline;
    this.runs = bucketed(timeline.column('runTrack'), timeline.rows('tracks').length);
  }

  busyIn(track: number, range: TimeRange): Record<SpanKind, number> {
    const sums = SPAN_KINDS.map(() => 0);
    this.walk(track, range, Infinity, (kind, _start, _end, busy) => (sums[kind] += busy));
    return byKind(sums);
  }

  /** Also gives the spans that are wide enough to be drawn alone. */
  activity(track: number, window: TimeWindow): { shares: TrackActivity['shares']; spans: number[] } {
    const pixels = new Pixels(window);
    const shares = SPAN_KINDS.map(() => new Float32Array(pixels.count));
    const spans: number[] = [];
    this.walk(track, pixels, pixels.duration, (kind, start, end, busy, span) => {
      const left = (start - pixels.start) / pixels.duration;
      const right = (end - pixels.start) / pixels.duration;
      const density = busy / (end - start);
      const own = shares[kind];
      for (let pixel = Math.floor(left); pixel < right && pixel < own.length; pixel++)
        own[pixel] = Math.min(1, own[pixel] + density * (Math.min(right, pixel + 1) - Math.max(left, pixel)));
      if (span >= 0 && right - left >= MIN_SPAN_PIXELS) spans.push(span);
    });
    return { shares: byKind(shares), spans };
  }

  /** Visits what lies in a range, cut to it. A run that is inside and no longer than `grain` is not opened. */
  private walk(track: number, range: TimeRange, grain: number, visit: Visit): void {
    const { timeline } = this;
    if (!(track in timeline.rows('tracks'))) throw new RangeError(`This trace has no track ${track}.`);
    const runs = membersOf(this.runs, track);
    const [starts, ends] = [timeline.column('runStart'), timeline.column('runEnd')];
    const busy = timeline.column('runBusy');
    const first = firstIndex(runs.length, (at) => ends[runs[at]] > range.start);
    for (let at = first; at < runs.length && starts[runs[at]] < range.end; at++) {
      const run = runs[at];
      const start = starts[run];
      const end = ends[run];
      if (start < range.start || end > range.end || end - start > grain) this.open(run, range, visit);
      else
        for (let kind = 0; kind < SPAN_KINDS.length; kind++) {
          const time = busy[run * SPAN_KINDS.length + kind];
          if (time > 0) visit(kind, start, end, time, -1);
        }
    }
  }

  private open(run: number, range: TimeRange, visit: Visit): void {
    const { timeline } = this;
    const ends = timeline.column('runSpanEnd');
    const from = run > 0 ? ends[run - 1] : 0;
    const starts = timeline.slice('spanStart', from, ends[run]);
    const lengths = timeline.slice('spanLength', from, ends[run]);
    const kinds = timeline.slice('spanKind', from, ends[run]);
    for (let at = 0; at < starts.length; at++) {
      const start = Math.max(starts[at], range.start);
      const end = Math.min(starts[at] + lengths[at], range.end);
      if (end > start) visit(kinds[at], start, end, end - start, from + at);
    }
  }
}
