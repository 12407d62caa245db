import { type Command, Option } from 'commander';
import type {
  Band,
  BandQuery,
  EventFilter,
  PauseFigures,
  TimelineFigures,
  TimeRange,
  TraceQueries,
} from '../../../shared/contract.ts';
import { formatBytes, formatDuration, plural } from '../../../shared/text/format.ts';
import { InputError } from '../../../shared/input/problems.ts';
import { timelineSentences } from '../../../shared/text/timeline.ts';
import { type InputOptions, parseLimit, parseTime } from '../options.ts';
import { type Listing, list } from '../pages.ts';
import { bytesColumn, countColumn, nameCell, omittedLine, placeCell, placeFields } from '../print/cells.ts';
import { type Column, table } from '../print/table.ts';
import { type Line, bold, dim } from '../print/text.ts';
import {
  activityRows,
  axisRows,
  BAND_FILLS,
  bandRows,
  MARGIN,
  OTHER_FILL,
  seriesRows,
} from '../print/timeline-chart.ts';
import { wrap } from '../print/wrap.ts';
import { type Answer, answerWith } from '../trace-command.ts';
import { eventsJson, eventsText } from './timeline-events.ts';
import { growthRetainers, objectsJson, objectsOf } from './timeline-objects.ts';

interface Options extends InputOptions {
  from?: number;
  to?: number;
  sort: BandQuery['sort'];
  filter?: string;
  events?: boolean;
  limit: number;
}

const MAX_COLUMNS = 110;
const MIN_CHART_COLUMNS = 30;
/** For a series' peak. */
const RIGHT_MARGIN = 8;

export function addTimelineCommand(program: Command): void {
  const command = program
    .command('timeline')
    .description('how heap and GC moved over time')
    .option('--from <TIME>', 'leave out what came before, as in 2.5s or 300ms', parseTime)
    .option('--to <TIME>', 'leave out what came after', parseTime)
    .addOption(
      new Option('--sort <ORDER>', 'the order of bands')
        .choices(['peak', 'mean', 'growth', 'last', 'name'])
        .default('peak'),
    )
    .option('--events', 'list the events instead')
    .option('--filter <TEXT>', 'only the bands, or the events, that have this text')
    .option('--limit <N>', 'bands, markers or events to show; 0 for all', parseLimit, 20)
    .hook('preAction', () => {
      const { from = 0, to = Infinity } = command.opts<Options>();
      if (from >= to) command.error('error: --from must be earlier than --to.');
    });
  answerWith<Options>(
    command,
    ({ events, eventlog }) => (eventlog && !events ? 'findings' : 'timeline'),
    timeline,
  );
}

function rangeOf(trace: TraceQueries, { from = 0, to = Infinity }: Options): TimeRange {
  if (!trace.info().hasTimeline)
    throw new InputError(
      `it has no timeline. ${trace.info().takesLog ? 'Attach a log of its run with --eventlog FILE.' : '"stillframe summary" says what it holds.'}`,
    );
  const { duration } = trace.timeline();
  if (from > duration)
    throw new InputError(`it ends at ${formatDuration(duration)}. Give --from an earlier time.`);
  return { start: from, end: Math.min(to, duration) };
}

function timeline(trace: TraceQueries, options: Options): Answer {
  const range = rangeOf(trace, options);
  const { sort, filter: text, limit } = options;
  const overview = trace.timeline();
  if (options.events) {
    return {
      json: () => {
        const { total, rows } = eventsJson(trace, { range, text }, limit);
        return { events: overview.events, heap: heapJson(trace, range), matches: total, list: rows };
      },
      text: () => eventsText(trace, { range, text }, limit),
    };
  }
  const figures = trace.timelineFigures(range);
  const bands = (most: number): Listing<Band> =>
    list(most, (page) => trace.bands({ range, sort, text, ...page }));
  const hasObjects =
    trace.info().hasHeap && trace.info().stages.includes('paths') && Boolean(overview.heapProfile?.matches);
  const kinds = overview.eventKinds.filter(({ group }) => group === 'marker').map(({ kind }) => kind);
  const markers: EventFilter = { range, kinds };
  return {
    json: () => ({
      events: overview.events,
      duration: overview.duration,
      heap: heapJson(trace, range),
      breakdown: overview.heapProfile?.name ?? null,
      bands: bands(limit).rows.map((band) => ({
        ...bandJson(band),
        ...(hasObjects && { objects: objectsJson(trace, band) }),
      })),
      series: overview.series.map(({ name, unit, peak }) => ({ name, unit, peak })),
      ...figures,
      tracks: figures.tracks.map((times, track) => ({ name: overview.tracks[track].name, ...times })),
      markers: kinds.length > 0 ? eventsJson(trace, markers, limit).rows : [],
    }),
    *text(): Generator<Line> {
      yield* wrap([], [timelineSentences(overview, figures).join(' ')]);
      yield* chart(trace, range, bands(BAND_FILLS.length).rows.toArray());
      if (overview.heapProfile) {
        const { name, censuses } = overview.heapProfile;
        yield* [
          [],
          [bold(`Heap by ${name}`), dim(` · ${plural(censuses, 'census', 'censuses')}`)],
          ...bandTable(bands(limit), hasObjects ? trace : null),
          ...(hasObjects ? growthRetainers(trace, range, text) : []),
        ];
      }
      if (figures.pauses.count > 0) yield* [[], [bold('GC pauses')], ...pauseTable(figures)];
      if (trace.markers({ ...range, width: 1 }).length > 0)
        yield* [[], [bold('Markers')], ...eventsText(trace, markers, limit)];
    },
  };
}

function* heapJson(trace: TraceQueries, range: TimeRange): Generator<object> {
  const { time, value } = trace.heapPoints(range);
  for (let at = 0; at < time.length; at++) yield { time: time[at], bytes: value[at] };
}

function bandJson(band: Band): object {
  const { id, name, fullName, module, peak, peakTime, mean, first, last, growth } = band;
  return { id, name, fullName, module, ...placeFields(band), peak, peakTime, mean, first, last, growth };
}

function chart(trace: TraceQueries, range: TimeRange, bands: Band[]): Line[] {
  const columns = Math.min(process.stdout.columns || 100, MAX_COLUMNS);
  const window = { ...range, width: Math.max(MIN_CHART_COLUMNS, columns - MARGIN - RIGHT_MARGIN) };
  const rows = [
    ...(bands.length > 0
      ? bandRows(
          trace,
          window,
          bands.map(({ band }) => band),
        )
      : []),
    ...seriesRows(trace, window, bands.length > 0 ? 1 : 3),
    ...activityRows(trace, window),
  ];
  return rows.length > 0 ? [[], ...rows, ...axisRows(trace, window)] : [];
}

function* bandTable({ rows, total, omitted }: Listing<Band>, snapshot: TraceQueries | null): Generator<Line> {
  if (total === 0) yield ['  No band matches.'];
  yield* table<Band & { rank: number }>(
    [
      { cell: ({ rank }) => [BAND_FILLS.at(rank) ?? OTHER_FILL] },
      bytesColumn('Peak', ({ peak }) => peak),
      bytesColumn('Mean', ({ mean }) => mean),
      bytesColumn('Last', ({ last }) => last),
      {
        title: 'Growth',
        figure: true,
        cell: ({ growth }) => [`${growth > 0 ? '+' : ''}${formatBytes(growth)}`],
      },
      ...(snapshot ? [bytesColumn('Snapshot', (band: Band) => objectsOf(snapshot, band)?.bytes ?? 0)] : []),
      { title: 'Band', cell: (band) => [...nameCell(band), dim(band.detail ? `  ${band.detail}` : '')] },
      { cell: placeCell },
    ],
    rows.map((band, rank) => ({ ...band, rank })),
  );
  yield* omittedLine(omitted);
}

function pauseTable({ pauses, generations }: TimelineFigures): Generator<Line> {
  type Row = PauseFigures & { generation?: number };
  const time = (title: string, field: keyof PauseFigures): Column<Row> => ({
    title,
    figure: true,
    cell: (row) => [formatDuration(row[field])],
  });
  return table<Row>(
    [
      { cell: ({ generation }) => [generation === undefined ? 'All' : `Generation ${generation}`] },
      countColumn('Pauses', ({ count }) => count),
      time('Total', 'total'),
      time('Median', 'median'),
      time('99th', 'p99'),
      time('Longest', 'longest'),
    ],
    generations.at(0)?.count === pauses.count ? generations : [...generations, pauses],
  );
}
