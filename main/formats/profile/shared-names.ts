// Profilers put some of the user's data into the names of frames. An export shows a neutral name in its place.

const DATA_IN_NAMES: [name: RegExp, neutral: string][] = [
  [/^RegExp(?::(?!:)|\.[<>])/, 'RegExp'],
  // py-spy's outermost frames: a command line, and a thread's own name.
  [/^process \d+:"/, 'process'],
  [/^thread \(\w+\): /, 'thread'],
];
const URL_START = /\b(?:https?:\/\/|wss?:\/\/|blob:|data:\w+\/)/;
/** One search clears most names. */
const ANY_DATA = new RegExp(
  [...DATA_IN_NAMES.map(([pattern]) => pattern), URL_START].map(({ source }) => source).join('|'),
  'i',
);
/** What a page names with `performance.measure` or `console.time`. */
const PAGE_CATEGORY = /user_timing|usertiming|console/;
/** Words and qualified names. Paths, options, quotes and the like are what a build or a request was about. */
const PLAIN_EVENT = /^[\w$<>()~#&*,]+(?:(?:::|[.: -])[\w$<>()~#&*,]+)*$/;
const MAX_PLAIN_LENGTH = 200;

/** Undefined for a name that is only code. */
export function sharedFrameName(name: string): string | undefined {
  if (!ANY_DATA.test(name)) return undefined;
  const url = name.search(URL_START);
  return (
    DATA_IN_NAMES.find(([pattern]) => pattern.test(name))?.[1] ??
    (url < 0 ? undefined : `${name.slice(0, url)}(URL)`)
  );
}

export function sharedEventName(name: string, category: string): string | undefined {
  if (PAGE_CATEGORY.test(category)) return '(user timing)';
  if (name.length <= MAX_PLAIN_LENGTH && PLAIN_EVENT.test(name)) return undefined;
  return `${/^[A-Za-z]\w*(?=[ :])/.exec(name)?.[0] ?? 'event'} …`;
}
