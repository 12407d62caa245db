import type {
  Band,
  BandQuery,
  EventFilter,
  Span,
  TimelineEvent,
  TimelineFigures,
  TimelineOverview,
  TimelineQueries,
  TimeRange,
} from '../../../../shared/contract.ts';
import { SPAN_KINDS } from '../../../../shared/contract/timeline.ts';
import { lazy } from '../../../../shared/util/lazy.ts';
import { matcher } from '../../../../shared/text/names.ts';
import { bandChart, bandsIn } from '../../../analysis/timeline/bands.ts';
import { EventSearch } from '../../../analysis/timeline/event-search.ts';
import { pauseFigures, pausesOf, pausesToDraw } from '../../../analysis/timeline/pauses.ts';
import { indexOfMost, Pixels } from '../../../analysis/timeline/pixels.ts';
import { gainIn, heapPoints, pointsOf, thinned } from '../../../analysis/timeline/series.ts';
import { textOf } from '../../../analysis/timeline/texts.ts';
import { Tracks } from '../../../analysis/timeline/tracks.ts';
import { memoize } from '../../../models/memoize.ts';
import { NONE, RUNNING, type StoredTimeline, type TimelineRecord } from '../../../models/timeline.ts';
import { pageOf } from '../common.ts';

function recordOf(data: StoredTimeline): TimelineRecord {
  const record = data.rows('timeline').at(0);
  if (!record) throw new RangeError('This trace has no timeline, or it is not stored yet.');
  return record;
}

function overviewOf(data: StoredTimeline): TimelineOverview {
  const { duration, events, breakdown } = recordOf(data);
  const totals = data.column('censusBytes');
  const largest = indexOfMost(totals, [0, totals.length]);
  return {
    duration,
    events,
    eventKinds: data.rows('eventKinds').flatMap((row, kind) => (row.count > 0 ? { kind, ...row } : [])),
    tracks: data.rows('tracks').map(({ name, spans }, track) => ({ track, name, spans })),
    series: data
      .rows('series')
      .map(({ name, role, unit, points, peak }, series) => ({ series, name, role, unit, points, peak })),
    pauses: data.column('pauseStart').length,
    markers: data.column('markerEvent').length,
    heapProfile: breakdown && {
      ...breakdown,
      bands: data.rows('bands').length,
      censuses: totals.length,
      peak: totals[largest],
      peakTime: data.column('censusTime')[largest],
    },
  };
}

function figuresOf(data: StoredTimeline, tracks: Tracks, { start, end }: TimeRange): TimelineFigures {
  const from = Math.max(0, start);
  const range = { start: from, end: Math.max(from, Math.min(end, recordOf(data).duration)) };
  const pauses = pausesOf(data);
  const figures = pauseFigures(pauses, range);
  const allocated = data.rows('series').findIndex(({ role }) => role === 'allocated');
  const isKnown = pauses.pauseStart.length > 0 && range.end > range.start;
  return {
    ...range,
    ...figures,
    tracks: data.rows('tracks').map((_, track) => tracks.busyIn(track, range)),
    productivity: isKnown ? 1 - figures.pauses.total / (range.end - range.start) : null,
    allocated: allocated < 0 ? null : gainIn(pointsOf(data, allocated), range),
  };
}

function bandOrder(sort: BandQuery['sort']): (a: Band, b: Band) => number {
  if (sort === 'name') return (a, b) => Number(a.name > b.name) - Number(a.name < b.name);
  return (a, b) => b[sort] - a[sort] || b.peak - a.peak;
}

export function timelineQueries(data: StoredTimeline): TimelineQueries {
  const tracks = lazy(() => new Tracks(data));
  const labels = lazy(() => new Map(data.rows('timelineThreads').map(({ id, label }) => [id, label])));
  const bands = memoize(2, (range: TimeRange | null) => bandsIn(data, range ?? undefined));
  const sortedBands = memoize(2, ({ range, sort, text = '' }: Omit<BandQuery, 'offset' | 'limit'>) =>
    bands(range ?? null)
      .filter(matcher(text))
      .sort(bandOrder(sort)),
  );
  const search = memoize(4, (filter: EventFilter) => new EventSearch(data, filter));

  function threadOf(event: number): TimelineEvent['thread'] {
    const id = data.cell('eventThread', event);
    return id === NONE ? null : { id: String(id), label: labels().get(id) ?? null };
  }

  function eventAt(event: number): TimelineEvent {
    const [kind, track] = [data.cell('eventKind', event), data.cell('eventTrack', event)];
    const { name, unit } = data.rows('eventKinds')[kind];
    return {
      event,
      time: data.cell('eventTime', event),
      kind,
      name,
      track: track === NONE ? null : track,
      thread: threadOf(event),
      value: unit === null ? null : data.cell('eventValue', event),
      text: textOf(data, event),
    };
  }

  function spanLabel(kind: number, event: number): string {
    if (event === NONE) return ['Running', 'Collecting garbage', 'Waiting for the collection'][kind];
    const text = textOf(data, event);
    const thread = kind === RUNNING ? threadOf(event) : null;
    if (text !== null || !thread) return text ?? data.rows('eventKinds')[data.cell('eventKind', event)].name;
    return thread.label ?? `Thread ${thread.id}`;
  }

  function spanAt(span: number): Span {
    const [start, kind, event] = (['spanStart', 'spanKind', 'spanEvent'] as const).map((name) =>
      data.cell(name, span),
    );
    return {
      start,
      end: start + data.cell('spanLength', span),
      kind: SPAN_KINDS[kind],
      label: spanLabel(kind, event),
      event: event === NONE ? null : event,
    };
  }

  return {
    timeline: lazy(() => overviewOf(data)),
    bands: ({ range, sort, text, ...page }) =>
      pageOf(sortedBands({ range, sort, text }), page, (band: Band) => band),
    bandChart: (query) => bandChart(data, query, query.bands),
    heapPoints: (range) => heapPoints(data, range),
    seriesPoints: (query) => thinned(pointsOf(data, query.series), query),
    trackActivity(query) {
      const { shares, spans } = tracks().activity(query.track, query);
      return { shares, spans: spans.map(spanAt) };
    },
    pauses: (window) => pausesToDraw(pausesOf(data), window),
    markers: (window) =>
      Array.from(new Pixels(window).groups(data.column('markerTime')), ([from, to]) => ({
        ...eventAt(data.column('markerEvent')[from]),
        count: to - from,
      })),
    timelineFigures: (range = { start: 0, end: Infinity }) => figuresOf(data, tracks(), range),
    events({ range, kinds, track, text, ...page }) {
      const { total, rows } = search({ range, kinds, track, text }).page(page);
      return { total, rows: rows.map(eventAt) };
    },
  };
}
