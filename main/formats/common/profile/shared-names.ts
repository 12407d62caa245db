// Profilers put some of the user's data into the names of frames. An export redacts those names.
import { baseName } from '../../../../shared/text/format.ts';
import { plainWords } from '../../../models/plain-words.ts';

const DATA_IN_NAMES: [name: RegExp, neutral: string][] = [
  [/^RegExp(?::(?!:)|\.[<>])/, 'RegExp'],
  // py-spy's outermost frames: a command line, and a thread's own name.
  [/^process \d+:"/, 'process'],
  [/^thread \(\w+\): /, 'thread'],
];
const URL_START = /\b(?:https?:\/\/|wss?:\/\/|blob:|data:\w+\/)/;
/** A thread as an outermost frame, as async-profiler writes it, or any name with an IP or mail address in it. */
const RUN_TIME_NAME = /^\[.* tid=\d+\]$|\b\d+\.\d+\.\d+\.\d+\b(?![-.]\w|:[A-Z])|\w@[\w-]+\.[a-z]/;
/** One search clears most names. */
const ANY_DATA = new RegExp(
  [...DATA_IN_NAMES.map(([pattern]) => pattern), URL_START, RUN_TIME_NAME]
    .map(({ source }) => source)
    .join('|'),
  'i',
);
/** What a page names with `performance.measure` or `console.time`. */
const PAGE_CATEGORY = /user_timing|usertiming|console/;
/** Words and qualified names. Paths, options, quotes and the like are what a build or a request was about. */
const PLAIN_EVENT = /^[\w$<>()~#&*,]+(?:(?:::|[.: -])[\w$<>()~#&*,]+)*$/;
const MAX_PLAIN_LENGTH = 200;

function unlessPlain(name: string): string | undefined {
  const plain = plainWords(name);
  return plain === name ? undefined : plain;
}

/** Undefined for a name that is only code. */
export function sharedFrameName(name: string): string | undefined {
  if (!ANY_DATA.test(name)) return undefined;
  const neutral = DATA_IN_NAMES.find(([pattern]) => pattern.test(name))?.[1];
  const url = name.search(URL_START);
  return neutral ?? (url < 0 ? unlessPlain(name) : `${name.slice(0, url)}(URL)`);
}

export function sharedEventName(name: string, category: string): string | undefined {
  if (PAGE_CATEGORY.test(category)) return '(user timing)';
  if (name.length <= MAX_PLAIN_LENGTH && PLAIN_EVENT.test(name)) return unlessPlain(name);
  return plainWords(`${/^[A-Za-z]\w*(?= |:(?!\d))/.exec(name)?.[0] ?? 'event'} …`);
}

/** A process is often named by its command line, in which an argument looks like any other word. */
export function withoutArguments(process: string): string {
  if (/^\w+ Process$/.test(process)) return process;
  const [program, ...rest] = process.trim().split(/\s+/);
  return rest.length > 0 ? `${baseName(program)} …` : process;
}
