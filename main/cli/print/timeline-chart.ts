// The timeline in characters. Every part has one character for each slice of time, so they line up.
import type { SeriesPoints, TimeWindow, TraceQueries } from '../../../shared/contract.ts';
import { formatBytes, formatDuration } from '../../../shared/text/format.ts';
import { firstIndex } from '../../../shared/util/binary-search.ts';
import { type Line, cyan, dim, red, shortened, type Span, yellow, widthOf } from './text.ts';

export const MARGIN = 16;
const HEIGHT = 10;
const MAX_TRACKS = 16;
const EIGHTHS = ' ▁▂▃▄▅▆▇█';

/** They differ in shade as well as colour, so that they can be told apart without it. */
export const BAND_FILLS: Span[] = [cyan('█'), yellow('▓'), red('▒'), '░'];
export const OTHER_FILL = dim('·');

function label(text: string, edge = '│'): Span {
  const start = shortened(text, MARGIN - 2);
  return dim(`${' '.repeat(MARGIN - 2 - widthOf([start]))}${start} ${edge}`);
}

const columnsOf = ({ width }: TimeWindow): number[] => Array.from({ length: width }, (_, column) => column);
const timeOf = ({ start, end, width }: TimeWindow, column: number): number =>
  start + ((end - start) * column) / width;
/** Anything above nothing shows. */
const bar = (share: number): string => EIGHTHS[Math.min(8, Math.ceil(share * 8 - 1e-6)) || 0];

/** For each column, how to read a value: from its largest point, or from the line between its neighbours. */
function readers({ time, value }: SeriesPoints, window: TimeWindow): ((values: Float64Array) => number)[] {
  return columnsOf(window).map((column) => {
    const [left, right] = [timeOf(window, column), timeOf(window, column + 1)];
    const next = firstIndex(time.length, (at) => time[at] >= left);
    let largest = next;
    for (let at = next; time[at] <= right; at++) if (value[at] > value[largest]) largest = at;
    if (time[next] <= right) return (values) => values[largest];
    if (next === 0 || next === time.length) return () => 0;
    const share = ((left + right) / 2 - time[next - 1]) / (time[next] - time[next - 1]);
    return (values) => values[next - 1] + share * (values[next] - values[next - 1]);
  });
}

/** `bands` are stacked from the bottom, one for each of `BAND_FILLS`. */
export function* bandRows(trace: TraceQueries, window: TimeWindow, bands: number[]): Generator<Line> {
  const { time, total, bytes } = trace.bandChart({ ...window, bands });
  const tops = readers({ time, value: total }, window).map((read) => {
    let sum = 0;
    return [...bytes.map((band) => (sum += read(band))), read(total)];
  });
  const peak = Math.max(1, ...tops.map((column) => column[bands.length]));
  for (let row = HEIGHT; row > 0; row--) {
    const level = ((row - 0.5) / HEIGHT) * peak;
    const cells = tops.map((column) => {
      const band = column.findIndex((top) => top >= level);
      return band < 0 ? ' ' : band < bands.length ? BAND_FILLS[band] : OTHER_FILL;
    });
    yield [row % (HEIGHT / 2) === 0 ? label(formatBytes((peak * row) / HEIGHT), '┤') : label(''), ...cells];
  }
}

export function* seriesRows(trace: TraceQueries, window: TimeWindow, height: number): Generator<Line> {
  for (const { series, name, role, unit } of trace.timeline().series) {
    if (role !== 'heap-size' && role !== 'live') continue;
    const points = trace.seriesPoints({ ...window, series });
    const values = readers(points, window).map((read) => read(points.value));
    const peak = Math.max(...values);
    if (peak <= 0) continue;
    for (let row = height - 1; row >= 0; row--) {
      const bars = values.map((value) => bar(Math.max(0, (value / peak) * height - row))).join('');
      const isTop = row === height - 1;
      const most = unit === 'bytes' ? formatBytes(peak) : String(Math.round(peak));
      yield [label(isTop ? name : ''), cyan(bars), dim(isTop ? ` ${most}` : '')];
    }
  }
}

/** A full bar is a slice spent wholly running, or wholly paused. */
export function* activityRows(trace: TraceQueries, window: TimeWindow): Generator<Line> {
  const { tracks, pauses } = trace.timeline();
  const times = trace.timelineFigures().tracks;
  const used = tracks.filter(({ track }) => times[track].running > 0);
  for (const { track, name } of used.slice(0, MAX_TRACKS))
    yield [label(name), Array.from(trace.trackActivity({ ...window, track }).shares.running, bar).join('')];
  if (used.length > MAX_TRACKS) yield [label(`${used.length - MAX_TRACKS} more`)];
  if (pauses === 0) return;
  const paused = columnsOf(window).map((column) => {
    const { productivity } = trace.timelineFigures({
      start: timeOf(window, column),
      end: timeOf(window, column + 1),
    });
    return bar(1 - (productivity ?? 1));
  });
  yield [label('GC pauses'), red(paused.join(''))];
}

export function* axisRows(trace: TraceQueries, window: TimeWindow): Generator<Line> {
  const { start, end, width } = window;
  const axis = columnsOf(window).map((): Span => dim('─'));
  for (const { time } of trace.markers(window))
    axis[Math.min(width - 1, Math.floor(((time - start) / (end - start || 1)) * width))] = yellow('▲');
  yield [label('', '└'), ...axis];
  const [left, middle, right] = [start, (start + end) / 2, end].map((time) => formatTime(time, end - start));
  const half = left + middle.padStart((width + middle.length) / 2 - left.length);
  yield [' '.repeat(MARGIN), dim(half + right.padStart(width - half.length))];
}

/** With enough digits to tell apart the times in a range of this length. */
function formatTime(time: number, length: number): string {
  if (time <= length * 10) return time === 0 ? '0' : formatDuration(time);
  return `${(time / 1e9).toFixed(Math.max(0, Math.min(9, Math.ceil(11 - Math.log10(length)))))} s`;
}
