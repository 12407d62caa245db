// The lines of `perf script`. Which columns they have depends on perf's version, the recording and `-F`.
import {
  ADDRESS_WIDTH,
  addressColumn,
  beforeLabels,
  lastAddressColumn,
  laterAddressColumn,
  withoutLaterFields,
} from './columns.ts';

export interface Heading {
  command: string;
  process: string | null;
  thread: string | null;
  /** Nanoseconds. */
  time: number | null;
  period: number | null;
  /** The thread's id is the only number, and only its padding says that it is no period. */
  mayBePeriod: boolean;
  event: string | null;
  /** A tracepoint's arguments, or the only frame of a sample without a call graph. */
  rest: string;
}

export interface FrameLine {
  symbol: string | null;
  /** The path of its executable or library. */
  module: string | null;
  inlined: boolean;
}

/** Bounds the patterns' backtracking. Only arguments and symbols make a heading longer. */
const HEADING_LENGTH = 256;

const THREAD = String.raw`(?:(?<process>-?\d+)/)?(?<thread>-?\d+)`;
const CPU_AND_MODE = String.raw`(?:(?:^| )\[-?\d+\])?(?: [KUHGgMESp]{1,3}(?<=[\d\]] \w+))?`;
const PERIOD = String.raw`(?<period>\d+)`;
const EVENT = String.raw`(?<event>[A-Za-z_]\S*):`;

/** A command can hold spaces and digits, so each pattern is anchored on a later column. */
const HEADINGS = [
  String.raw`^(?<command>.*?)(?:(?:^| )${THREAD})?${CPU_AND_MODE}(?:^| )(?<time>\d+\.\d+):(?: ${PERIOD}(?= [A-Za-z_]\S*:(?: |$)|$| [\da-f]+ ))?(?: ${EVENT})?(?= |$)`,
  String.raw`^(?<command>.*?)(?:(?:^| )${THREAD})${CPU_AND_MODE}(?: ${PERIOD})? ${EVENT}(?= |$)`,
].map((pattern) => new RegExp(pattern));
/** These could be any text. They count as headings only when a frame follows. */
const BARE_HEADING = new RegExp(
  String.raw`^(?<command>.*?)(?:(?:^| )${THREAD})?${CPU_AND_MODE}(?: ${PERIOD})?(?:(?:^| )${EVENT})?$`,
);
const TIME_OF_DAY = /20\d\d-\d\d-\d\d \d\d:\d\d:\d\d\.\d+/;
/** A period is padded to ten columns, and a thread's id to seven at most. */
const LAST_NUMBER = /(?:^|(?<! )(?= ))( *\d+)(?: +[A-Za-z_]\S*:)?\s*$/;
const PERIOD_WIDTH = 10;

const ADDRESS = /^\s*(?:0x)?[\da-f]{1,16}(?:\s+|$)/;
/** A module, and whatever field a later perf may add behind it. */
const AFTER_MODULE = /(?<= \((?:\/[^()]*|\[[^()]*\])\)) [^(]*$/;
/** What `-F +srcline` adds below a frame. */
const SOURCE_LINE = /^\s*(\S.*):(\d+)( \(inlined\))?$/;
/** What `-F +srccode` adds below a sample. */
export const SOURCE_CODE = /^\|\d+(?: |$)/;

function headingIn(columns: string, addresses: string, patterns: RegExp[]): Heading | null {
  const text = columns
    .replace(TIME_OF_DAY, '')
    .trim()
    .replace(/\s{2,}|[^\S ]/g, ' ');
  const start = text.slice(0, HEADING_LENGTH);
  const match = patterns[0].exec(start) ?? patterns.at(1)?.exec(start);
  if (!match) return null;
  const groups = match.groups as Partial<Record<string, string>>;
  const { command = '', process = null, time, event = null } = groups;
  let { thread, period } = groups;
  const isLone = !(time ?? period ?? process);
  if (thread && isLone && (LAST_NUMBER.exec(columns)?.[1].length ?? 0) >= PERIOD_WIDTH)
    [thread, period] = [undefined, thread];
  return {
    command,
    process,
    thread: thread ?? null,
    time: time === undefined ? null : Math.round(Number(time) * 1e9),
    period: period === undefined ? null : Number(period),
    mayBePeriod: isLone && thread !== undefined && !start.includes(`${thread} [`),
    event,
    rest: text.slice(match[0].length) + addresses,
  };
}

export function parseHeading(whole: string): Heading | null {
  const line = beforeLabels(whole);
  const at = laterAddressColumn(line);
  return (
    (at === undefined ? null : headingIn(line.slice(0, at), line.slice(at), HEADINGS)) ??
    headingIn(line, '', HEADINGS)
  );
}

/** For a line that a call graph follows. */
export function parseBareHeading(line: string): Heading | null {
  const at = laterAddressColumn(line) ?? line.length;
  return headingIn(line.slice(0, at), line.slice(at), [BARE_HEADING]);
}

/** A whole sample on one line, with neither time nor event to know it by. */
export function parseBareSample(line: string): Heading | null {
  const text = withoutLaterFields(line);
  if (laterAddressColumn(text) !== undefined) return parseBareHeading(line);
  // The frames of a call graph are indented further.
  const isFlat = addressColumn(text) === 0 && /^ +\S+/.exec(line)?.[0].length === ADDRESS_WIDTH;
  return isFlat ? headingIn('', line, [BARE_HEADING]) : null;
}

/** The only frame of a sample without a call graph. An address of data may come before it. */
export function ownFrame({ rest }: Heading): FrameLine | null {
  const text = withoutLaterFields(rest);
  return parseFrame(text.slice(lastAddressColumn(text)).replace(AFTER_MODULE, ''));
}

/** Where the last parenthesis opens, if a space comes before it. A symbol's own, as in `f(int)`, have none. */
function moduleStart(text: string): number {
  if (!text.endsWith(')')) return -1;
  for (let at = text.length - 1, depth = 0; at >= 0; at--) {
    if (text[at] === ')') depth++;
    else if (text[at] === '(' && --depth === 0) return at === 0 || text[at - 1] === ' ' ? at : -1;
  }
  return -1;
}

/** `address symbol+offset (module)`. */
export function parseFrame(line: string): FrameLine | null {
  const address = ADDRESS.exec(line);
  if (!address) return null;
  const text = line.slice(address[0].length).trimEnd();
  const at = moduleStart(text);
  const symbol = (at < 0 ? text : text.slice(0, at)).trim().replace(/\+0x[\da-f]+$/, '');
  const module = at < 0 ? '' : text.slice(at + 1, -1).replace(/(?: \(deleted\))?(?:\+0x[\da-f]+)?$/, '');
  const known = (name: string): string | null => (name === '' || name === '[unknown]' ? null : name);
  const inlined = module === 'inlined';
  return { symbol: known(symbol), module: inlined ? null : known(module), inlined };
}

export function parseSourceLine(line: string): { file: string; line: number; inlined: boolean } | null {
  const match = SOURCE_LINE.exec(withoutLaterFields(line));
  return match && { file: match[1], line: Number(match[2]), inlined: Boolean(match[3]) };
}
