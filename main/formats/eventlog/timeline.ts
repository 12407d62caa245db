import type { ReportProgress } from '../../../shared/input/ingest.ts';
import type { Problem } from '../../../shared/input/problems.ts';
import type { Run } from '../../models/snapshot.ts';
import type { TimelineBuilder } from '../../models/timeline-builder.ts';
import { type GcAdvice, NONE, type Timeline } from '../../models/timeline.ts';
import type { Input } from '../format.ts';
import { Activity } from './activity.ts';
import { u64At } from './header.ts';
import { HeapProfile } from './heap-profile.ts';
import * as kinds from './kinds.ts';
import { type Cursor, replay } from './replay.ts';
import type { Survey } from './survey.ts';

const TYPE_COUNT = 2 ** 16;

const ADVICE: GcAdvice = {
  pauses:
    'Data that never changes can go in a compact region, and +RTS --nonmoving-gc collects old data while the program runs.',
  stalls:
    'A parallel collection waits for every capability: give +RTS -N no more cores than are free, or turn it off with -qg.',
  productivity:
    'A larger nursery (+RTS -A64m) helps with generation 0, and +RTS -F3 or -O256m with the oldest.',
};

function valueOf({ view, start }: Cursor, { valueAt, valueBytes }: kinds.Listing): number {
  if (valueBytes === 0) return 0;
  if (valueBytes === 8) return u64At(view, start + valueAt);
  return valueBytes === 4 ? view.getUint32(start + valueAt) : view.getUint16(start + valueAt);
}

/** Lists every event, and hands it on to whatever else it is part of. */
class TimelineReader {
  readonly activity: Activity;
  readonly heapProfile: HeapProfile;
  private readonly builder: TimelineBuilder;
  /** By event type: its series. */
  private readonly series: Map<number, number>;
  /** The timeline's kinds, as they are first needed: for known types, other types, and reasons to stop. */
  private readonly known = new Int32Array(TYPE_COUNT).fill(NONE);
  private readonly unknown = new Int32Array(TYPE_COUNT).fill(NONE);
  private readonly stops = new Int32Array(TYPE_COUNT).fill(NONE);

  constructor(builder: TimelineBuilder, survey: Survey) {
    this.builder = builder;
    this.series = new Map([
      [kinds.HEAP_SIZE, builder.addSeries('Heap size', 'heap-size')],
      [kinds.BLOCKS_SIZE, builder.addSeries('Blocks in use', 'other')],
      [kinds.LIVE, builder.addSeries('Live bytes', 'live')],
    ]);
    this.activity = new Activity(builder, survey);
    this.heapProfile = new HeapProfile(builder, survey);
  }

  visit(event: Cursor): void {
    const { id, time, start } = event;
    const { events } = this.builder;
    const track = this.activity.trackOf(event.segment.capability);
    const listing = kinds.listingOf(id, event.end - start);
    if (!listing) {
      if (this.unknown[id] === NONE) this.unknown[id] = events.addKind(`Event of type ${id}`, 'other');
      events.add(time, this.unknown[id], track, NONE, 0);
      return;
    }
    const thread = listing.hasThread ? event.view.getInt32(start) : NONE;
    const value = valueOf(event, listing);
    this.activity.visit(event, events.add(time, this.kindOf(event, listing), track, thread, value));
    if (listing.textAt >= 0) this.addText(event, start + listing.textAt);
    if (listing.group !== 'heap') return;
    const series = this.series.get(id);
    if (series !== undefined) this.builder.addPoint(series, time, value);
    else if (id >= kinds.CENSUS_START) this.heapProfile.visit(event);
  }

  private kindOf({ id, view, start }: Cursor, { name, group, unit }: kinds.Listing): number {
    const { events } = this.builder;
    if (id !== kinds.STOP_THREAD) {
      if (this.known[id] === NONE) this.known[id] = events.addKind(name, group, unit);
      return this.known[id];
    }
    const reason = view.getUint16(start + 4);
    if (this.stops[reason] === NONE)
      this.stops[reason] = events.addKind(
        `${name}: ${kinds.STOP_REASONS.get(reason) ?? `reason ${reason}`}`,
        group,
      );
    return this.stops[reason];
  }

  private addText({ id, bytes, end }: Cursor, start: number): void {
    const { events } = this.builder;
    const last = end > start && bytes[end - 1] === 0 ? end - 1 : end;
    if (id === kinds.ARGUMENTS) events.setText(bytes.toString('utf8', start, last).replaceAll('\0', ' '));
    else events.setTextBytes(bytes, start, last);
  }
}

export function readTimeline(
  input: Input,
  survey: Survey,
  builder: TimelineBuilder,
  onProgress: ReportProgress,
): Timeline & { warnings: Problem[]; run: Run } {
  const reader = new TimelineReader(builder, survey);
  replay(survey, survey.layout.segments, reader, (fraction) =>
    onProgress({ phase: 'Reading events', fraction }),
  );
  reader.activity.finish();
  builder.advice = ADVICE;
  for (const [id, label] of survey.threadLabels) builder.threadLabels.set(id, label);
  const { warnings, ...heapProfile } = reader.heapProfile.finish(input);
  return { ...builder.finish(0, heapProfile), warnings, run: survey.run };
}
