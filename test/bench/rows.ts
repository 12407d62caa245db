// The lines of the report.
import { formatBytes } from '../../shared/text/format.ts';

/** `ratio` compares the result with `of`, and should be at most `target`. */
export interface Row {
  /** If it is not the trial's. */
  input?: string;
  measure: string;
  result: string;
  ratio?: number;
  of?: string;
  target?: number;
}

export type Cost = { seconds: number; totalBytes: number };

/** What a figure is compared with. Its value is undefined for a peer that is not installed. */
export type Yardstick = [name: string, value: number | undefined, target?: number];

export const formatSeconds = (seconds: number) =>
  seconds < 0.1 ? `${(seconds * 1000).toPrecision(3)} ms` : `${seconds.toPrecision(3)} s`;

const rowIn =
  (format: (figure: number) => string) =>
  (measure: string, figure: number, yardstick?: Yardstick): Row => {
    const row = { measure, result: format(figure) };
    if (!yardstick) return row;
    const [name, value, target] = yardstick;
    if (value === undefined) return { ...row, of: `${name} is not installed` };
    return { ...row, ratio: figure / value, of: `${name} (${format(value)})`, target };
  };

export const timeRow = rowIn(formatSeconds);
export const memoryRow = rowIn(formatBytes);

export const costRow = (measure: string, { seconds, totalBytes }: Cost, yardstick?: Yardstick): Row => ({
  ...timeRow(measure, seconds, yardstick),
  result: `${formatSeconds(seconds)}, ${formatBytes(totalBytes)}`,
});

export const REOPENING: Yardstick = ['the limit', 1, 1];
export const CLICK: Yardstick = ['the limit', 0.1, 1];
/** The display's own rate is the best that can be measured, so a frame may be a twentieth late. */
export const FRAME: Yardstick = ['60 a second', 1 / 60, 1.05];

/** Time and memory against a peer's. */
export const peerRows = (own: Cost, name: string, peer: Cost | null, time: number, memory: number): Row[] => [
  timeRow('Open', own.seconds, [name, peer?.seconds, time]),
  memoryRow('Peak memory', own.totalBytes, [name, peer?.totalBytes, memory]),
];

/** Gives a function that compares each cost with the one before. Ten times the size may take 13 times the time. */
export function growth() {
  let before: (Cost & { size: number }) | undefined;
  return (size: number, cost: Cost): Row[] => {
    const smaller = before;
    before = { size, ...cost };
    if (!smaller) return [];
    const factor = size / smaller.size;
    const name = `1/${Number(factor.toPrecision(2))} of the size`;
    return [
      timeRow('Growth of time', cost.seconds, [name, smaller.seconds, 1.3 * factor]),
      memoryRow('Growth of memory', cost.totalBytes, [name, smaller.totalBytes, 1.1 * factor]),
    ];
  };
}

export const HEADING = ['Input', 'Measure', 'Result', 'Ratio', 'Target'];

export function cellsOf(input: string, { measure, result, ratio, of = '', target }: Row): string[] {
  const figure = (value: number) => `${Number(value.toPrecision(3))}×`;
  if (ratio === undefined) return [input, measure, result, of, ''];
  const verdict =
    target === undefined ? '' : `≤ ${figure(target)}: ${ratio <= target ? 'met' : '**missed**'}`;
  return [input, measure, result, `${figure(ratio)} ${of}`, verdict];
}
