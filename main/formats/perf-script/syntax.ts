// The lines of `perf script`. Which columns they have depends on perf's version, the recording and `-F`.

export interface Heading {
  command: string;
  process: string | null;
  thread: string | null;
  /** Nanoseconds. */
  time: number | null;
  period: number | null;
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
const CPU = String.raw`\[-?\d+\]`;
const PERIOD = String.raw`(?<period>\d+)`;
const EVENT = String.raw`(?<event>[A-Za-z_]\S*):`;

/** A command can hold spaces and digits, so each pattern is anchored on a later column. */
const HEADINGS = [
  String.raw`^(?<command>.*?)(?:(?:^| )${THREAD})?(?: ${CPU})?(?: [KUHGgMESp]{1,3}(?<=[\d\]] \w+))?(?:^| )(?<time>\d+\.\d+):(?: ${PERIOD}(?= [A-Za-z_]\S*:(?: |$)|$| [\da-f]+ ))?(?: ${EVENT})?(?= |$)`,
  String.raw`^(?<command>.*?)(?:(?:^| )${THREAD})(?: ${CPU})?(?: ${PERIOD})? ${EVENT}(?= |$)`,
].map((pattern) => new RegExp(pattern));
/** These could be any text. They count as headings only when a call graph follows. */
const BARE_HEADING = new RegExp(
  String.raw`^(?<command>.*?)(?:(?:^| )${THREAD})?(?: ${CPU})?(?: ${PERIOD})?(?: ${EVENT})?$`,
);

const ADDRESS = /^\s*(?:0x)?[\da-f]{1,16}(?:\s+|$)/;
/** What `-F +srcline` adds below a frame. */
const SOURCE_LINE = /^\s+(\S.*):(\d+)( \(inlined\))?$/;

function headingFrom(match: RegExpExecArray, text: string): Heading {
  const {
    command = '',
    process,
    thread,
    time,
    period,
    event,
  } = match.groups as Partial<Record<string, string>>;
  return {
    command,
    process: process ?? null,
    thread: thread ?? null,
    time: time === undefined ? null : Math.round(Number(time) * 1e9),
    period: period === undefined ? null : Number(period),
    event: event ?? null,
    rest: text.slice(match[0].length),
  };
}

export function parseHeading(line: string, mayBeBare = false): Heading | null {
  const text = line.trim().replace(/\s+/g, ' ');
  const start = text.slice(0, HEADING_LENGTH);
  const match =
    HEADINGS[0].exec(start) ?? HEADINGS[1].exec(start) ?? (mayBeBare ? BARE_HEADING.exec(start) : null);
  return match && headingFrom(match, text);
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
  const module = at < 0 ? '' : text.slice(at + 1, -1).replace(/ \(deleted\)$/, '');
  const known = (name: string): string | null => (name === '' || name === '[unknown]' ? null : name);
  const inlined = module === 'inlined';
  return { symbol: known(symbol), module: inlined ? null : known(module), inlined };
}

export function parseSourceLine(line: string): { file: string; line: number; inlined: boolean } | null {
  const match = SOURCE_LINE.exec(line.trimEnd());
  return match && { file: match[1], line: Number(match[2]), inlined: Boolean(match[3]) };
}
