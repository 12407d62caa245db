// Times are nanoseconds from the trace's origin, which its samples share.
import type { Named, Page, Range } from './common.ts';

/** Both ends are part of it. */
export interface TimeRange {
  start: number;
  end: number;
}

/** A range that is drawn `width` pixels wide. Answers hold about that many values, however much happened. */
export interface TimeWindow extends TimeRange {
  width: number;
}

/** `running` is the program's own work, `gc` the collector's, and `waiting` is idling until a collection ends. */
export const SPAN_KINDS = ['running', 'gc', 'waiting'] as const;
export type SpanKind = (typeof SPAN_KINDS)[number];

/** Something that does one thing at a time: a capability, or a thread. */
export interface Track {
  track: number;
  name: string;
  spans: number;
}

/** A figure that was measured now and then. */
export interface Series {
  series: number;
  /** `Heap size`, `Live bytes`. */
  name: string;
  /** `allocated` is a running total. */
  role: 'heap-size' | 'live' | 'allocated' | 'other';
  unit: 'bytes' | 'count';
  points: number;
  peak: number;
}

/** How the heap was divided into bands. */
export interface Breakdown {
  /** Completes "Heap by …": `info table`, `cost centre`. */
  name: string;
  /** Which rows of a snapshot of the same run the bands' `id`s stand for, if any. */
  matches: 'address' | 'type' | null;
}

export interface EventKind {
  kind: number;
  /** `Thread stopped: blocked on an MVar`, `Marker`. */
  name: string;
  /** Markers are drawn on the time axis; messages are the program's other texts. */
  group: 'marker' | 'message' | 'thread' | 'gc' | 'heap' | 'other';
  /** What its events' `value` is, if they have one. A word such as `capability` goes before the number. */
  unit: string | null;
  count: number;
}

export interface TimelineOverview {
  /** It runs from 0 to here. */
  duration: number;
  /** How many were read. */
  events: number;
  /** Those that occur. */
  eventKinds: EventKind[];
  tracks: Track[];
  series: Series[];
  pauses: number;
  markers: number;
  /** Null without a heap profile. A census is one measurement of every band. */
  heapProfile: (Breakdown & { bands: number; censuses: number; peak: number; peakTime: number }) | null;
}

/** A part of the heap. Its figures are those of the censuses in the range that was asked for. */
export interface Band extends Named {
  band: number;
  /** As the input spells it: `0x40b120`, `main:Main.Account`. */
  id: string;
  /** More about it, such as its type. */
  detail: string | null;
  peak: number;
  peakTime: number;
  mean: number;
  first: number;
  last: number;
  /** How far the straight line that fits it best rises over the range. Negative if it falls. */
  growth: number;
}

export interface BandQuery extends Range {
  /** The whole run by default. */
  range?: TimeRange;
  /** Figures go from the largest down. */
  sort: 'peak' | 'mean' | 'growth' | 'last' | 'name';
  /** Part of a name, module or file. */
  text?: string;
}

/** At most one census for each pixel, its largest, and the nearest on each side of the range. */
export interface BandChart {
  time: Float64Array;
  /** Of every band, so that the rest is this less those asked for. */
  total: Float64Array;
  /** For each band that was asked for. */
  bytes: Float64Array[];
}

/** In time order: each pixel's lowest and highest point, and the nearest on each side of the range. */
export interface SeriesPoints {
  time: Float64Array;
  value: Float64Array;
}

export interface Span extends TimeRange {
  kind: SpanKind;
  /** The thread that ran, or what was done. */
  label: string;
  /** The event that began it. */
  event: number | null;
}

export interface TrackActivity {
  /** For each pixel, the share of its time that went to each kind, from 0 to 1. */
  shares: Record<SpanKind, Float32Array>;
  /** The spans that are at least three pixels wide, in time order, uncut. They count in `shares` too. */
  spans: Span[];
}

/** A time in which the collector kept the whole program from running. */
export interface Pause extends TimeRange {
  /** These two are null if the input does not say. */
  generation: number | null;
  copied: number | null;
}

export interface PauseFigures {
  count: number;
  /** Only what lies inside the range. */
  total: number;
  /** These three are of whole pauses, and 0 without any. */
  median: number;
  p99: number;
  longest: number;
}

export interface TimelineFigures extends TimeRange {
  pauses: PauseFigures;
  generations: ({ generation: number } & PauseFigures)[];
  /** Longest first, at most 10. */
  longestPauses: Pause[];
  /** By track: the time that went to each kind. */
  tracks: Record<SpanKind, number>[];
  /** The share of the range in which the program was not paused. Null if no pauses were recorded at all. */
  productivity: number | null;
  /** Null if unknown. */
  allocated: number | null;
}

export interface TimelineEvent {
  event: number;
  time: number;
  kind: number;
  /** Its kind's. */
  name: string;
  track: number | null;
  thread: { id: string; label: string | null } | null;
  /** In its kind's unit. */
  value: number | null;
  /** The user's own: a message, a marker, the program's arguments. */
  text: string | null;
}

export interface EventFilter {
  range?: TimeRange;
  kinds?: number[];
  track?: number;
  /** Part of an event's text, its kind's name or its thread's label, in any case; or `thread N`. */
  text?: string;
}

/** The first marker in a pixel, and how many that pixel has. */
export interface Marker extends TimelineEvent {
  count: number;
}

/** All need the stage `timeline`, and `info` to say that there is one. */
export interface TimelineQueries {
  timeline(): TimelineOverview;
  /** The bands that hold anything in the range. */
  bands(query: BandQuery): Page<Band>;
  bandChart(query: TimeWindow & { bands: number[] }): BandChart;
  /** Every total of the heap profile in a range; without one, every measurement of live bytes or else heap size. */
  heapPoints(range: TimeRange): SeriesPoints;
  seriesPoints(query: TimeWindow & { series: number }): SeriesPoints;
  trackActivity(query: TimeWindow & { track: number }): TrackActivity;
  /** In time order: the longest that starts in each pixel, and one that began before the range. */
  pauses(query: TimeWindow): Pause[];
  markers(query: TimeWindow): Marker[];
  /** Of the whole run by default. */
  timelineFigures(range?: TimeRange): TimelineFigures;
  /** In time order. */
  events(query: EventFilter & Range): Page<TimelineEvent>;
}
