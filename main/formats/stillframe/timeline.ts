import { SPAN_KINDS } from '../../../shared/contract/timeline.ts';
import type { ColumnSink } from '../../models/streamed-table.ts';
import { NONE, type Timeline, type WholeTimelineColumns } from '../../models/timeline.ts';
import { type PortableColumnName, timelineColumns } from '../../store/portable/contents.ts';
import { MAX_FIGURE } from '../../store/portable/layout.ts';
import type { PortableReader } from '../../store/portable/reader.ts';
import { allWhole, allWithin, check, haveLength, risesTo } from './checks.ts';

type Bounds = [low: number, high: number];
const FINITE: Bounds = [-Number.MAX_VALUE, Infinity];
const FIGURE: Bounds = [-MAX_FIGURE, MAX_FIGURE];
/** Queries search these by halves, or take the step from one value to the next as a length. */
const RISING: PortableColumnName[] = ['eventTime', 'timelineTextEvent', 'timelineTextEnd'];

/** Each list's columns have one length. */
const TABLES: PortableColumnName[][] = [
  ['eventTime', 'eventKind', 'eventTrack', 'eventThread', 'eventValue'],
  ['spanStart', 'spanLength', 'spanKind', 'spanEvent'],
  ['valueBand', 'valueBytes'],
  ['timelineTextEvent', 'timelineTextEnd'],
  ['runTrack', 'runSpanEnd', 'runStart', 'runEnd'],
  ['censusTime', 'censusBytes', 'censusValueEnd'],
  ['pauseStart', 'pauseEnd', 'pauseGeneration', 'pauseCopied'],
  ['pointTime', 'pointValue'],
  ['markerEvent', 'markerTime'],
];

function boundsOf(file: PortableReader, rows: Timeline['rows']): Partial<Record<PortableColumnName, Bounds>> {
  const events = file.length('eventTime');
  return {
    eventKind: [0, rows.eventKinds.length],
    eventTrack: [NONE, rows.tracks.length],
    spanKind: [0, SPAN_KINDS.length],
    spanEvent: [NONE, events],
    valueBand: [0, rows.bands.length],
    timelineTextEvent: [0, events],
    timelineTextEnd: [0, file.length('timelineTextWords') * Int32Array.BYTES_PER_ELEMENT + 1],
    runTrack: [0, rows.tracks.length],
    markerEvent: [0, events],
    pauseGeneration: [NONE, 2 ** 16],
    eventValue: FINITE,
    pointValue: FINITE,
  };
}

export function readTimeline(file: PortableReader, sink: ColumnSink): Timeline {
  const rows = {
    timeline: file.table('timeline'),
    tracks: file.table('tracks'),
    eventKinds: file.table('eventKinds'),
    series: file.table('series'),
    timelineThreads: file.table('timelineThreads'),
    bands: file.table('bands'),
  };
  const bounds = boundsOf(file, rows);
  const fits = (name: PortableColumnName, values: ArrayLike<number>): boolean =>
    allWithin(values, ...(bounds[name] ?? FIGURE));
  const whole = timelineColumns('whole').map((name) => [name, file.column(name)] as const);
  const columns = Object.fromEntries(whole) as unknown as WholeTimelineColumns;
  check(
    TABLES.every((names) => names.every((name) => file.length(name) === file.length(names[0]))) &&
      whole.every(([name, values]) => fits(name, values)) &&
      rows.timeline[0].texts === file.length('timelineTextEvent') &&
      rows.timeline[0].events === file.length('eventTime') &&
      haveLength(
        rows.series.reduce((sum, { points }) => sum + points, 0),
        columns.pointTime,
      ) &&
      haveLength(columns.runTrack.length * SPAN_KINDS.length, columns.runBusy) &&
      risesTo(columns.runSpanEnd, file.length('spanStart')) &&
      risesTo(columns.censusValueEnd, file.length('valueBand')),
    'events',
  );
  for (const name of timelineColumns('long')) {
    let [chunk, last] = [0, 0];
    for (const piece of file.pieces(name)) {
      check(fits(name, piece), 'events');
      if (RISING.includes(name)) check(risesTo(piece, Infinity) && (piece.at(0) ?? last) >= last, 'events');
      if (name === 'timelineTextEnd') check(allWhole(piece), 'events');
      last = piece.at(-1) ?? last;
      sink.put(chunk++, { [name]: piece });
    }
  }
  return { rows, columns };
}
