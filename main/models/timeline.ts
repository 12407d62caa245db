// What happened when. Times are nanoseconds from the trace's origin, which its samples share.
import type { Breakdown, EventKind, Named, Series, Track } from '../../shared/contract.ts';

/** In a column of tracks, threads, events, generations or bytes: there is none, or it is not known. */
export const NONE = -1;

/** Indexes into `SPAN_KINDS`. */
export const RUNNING = 0;
export const COLLECTING = 1;
export const WAITING = 2;

/** A sentence each on the runtime's own options, for the findings. */
export interface GcAdvice {
  /** Against pauses that copy much, and pauses that do not. */
  pauses: string;
  stalls: string;
  productivity: string;
}

export interface TimelineRecord {
  duration: number;
  events: number;
  texts: number;
  breakdown: Breakdown | null;
  advice: GcAdvice | null;
}

export interface TrackRecord extends Omit<Track, 'track'> {
  /** If its name holds a command line: what it is called in exports. */
  redactedName?: string | null;
}
export type EventKindRecord = Omit<EventKind, 'kind'>;
/** Its points follow those of the series before it. */
export interface SeriesRecord extends Omit<Series, 'series'> {
  /** If its name holds the user's data: what it is called in exports. */
  redactedName?: string | null;
}

/** Only threads with a label have a row. */
export interface TimelineThread {
  id: number;
  /** The user's data. */
  label: string;
}

export interface BandName extends Named {
  id: string;
  detail: string | null;
}

export interface TimelineRows {
  timeline: TimelineRecord;
  tracks: TrackRecord;
  eventKinds: EventKindRecord;
  series: SeriesRecord;
  timelineThreads: TimelineThread;
  bands: BandName;
}

/** In time order. */
export interface EventColumns {
  eventTime: Float64Array;
  eventKind: Int32Array;
  eventTrack: Int32Array;
  /** The runtime's own number for the thread. */
  eventThread: Int32Array;
  /** 0 where its kind has no unit. */
  eventValue: Float64Array;
}

/** A row for each event that has a text, in the events' order. */
export interface TextColumns {
  timelineTextEvent: Int32Array;
  /** The offset after its last byte. The next text starts there. */
  timelineTextEnd: Float64Array;
}

export interface TextWordColumns {
  /** The user's data: messages, markers and arguments, as UTF-8, four bytes to a word. */
  timelineTextWords: Int32Array;
}

/** In runs. A track's spans are in time order and do not overlap. */
export interface SpanColumns {
  spanStart: Float64Array;
  spanLength: Float64Array;
  spanKind: Int32Array;
  /** The event that began it, and names it. */
  spanEvent: Int32Array;
}

/** A run is a few dozen neighbouring spans of one track, summed, so that a wide view need not read them. */
export interface RunColumns {
  runTrack: Int32Array;
  /** The span after its last. The next run starts there. */
  runSpanEnd: Int32Array;
  runStart: Float64Array;
  runEnd: Float64Array;
  /** For each run, the time in each of `SPAN_KINDS`. */
  runBusy: Float64Array;
}

/** What the bands hold, census after census. A band that holds nothing has no row. */
export interface BandValueColumns {
  valueBand: Int32Array;
  valueBytes: Float64Array;
}

/** In time order. */
export interface CensusColumns {
  censusTime: Float64Array;
  censusBytes: Float64Array;
  /** The band value after its last. The next census starts there. */
  censusValueEnd: Int32Array;
}

/** In time order, without overlaps. */
export interface PauseColumns {
  pauseStart: Float64Array;
  pauseEnd: Float64Array;
  pauseGeneration: Int32Array;
  pauseCopied: Float64Array;
}

/** Series after series, each in time order. */
export interface PointColumns {
  pointTime: Float64Array;
  pointValue: Float64Array;
}

/** The columns that are small enough to be held whole. */
export interface WholeTimelineColumns extends RunColumns, CensusColumns, PauseColumns, PointColumns {
  /** The events whose kind's group is `marker`, and their times. */
  markerEvent: Int32Array;
  markerTime: Float64Array;
}

export interface TimelineColumns
  extends WholeTimelineColumns, EventColumns, TextColumns, TextWordColumns, SpanColumns, BandValueColumns {}

/** What is left when the long columns have gone to a `ColumnSink`. */
export interface Timeline {
  rows: { [Table in keyof TimelineRows]: TimelineRows[Table][] };
  columns: WholeTimelineColumns;
}

export interface StoredTimeline {
  rows<Table extends keyof TimelineRows>(table: Table): TimelineRows[Table][];
  column<Name extends keyof WholeTimelineColumns>(name: Name): WholeTimelineColumns[Name];
  cell(name: keyof TimelineColumns, index: number): number;
  /** Part of a long column, which must not be changed. */
  slice<Name extends keyof TimelineColumns>(name: Name, from: number, to: number): TimelineColumns[Name];
}
