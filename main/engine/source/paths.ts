// Recorded paths come from another machine, so they are compared by segments and never opened as they are.
import { join } from 'node:path';

/** The segments of a path written on any system, from after its last `..`. */
export function segmentsOf(path: string): string[] {
  const segments = path.split(/[\\/]/).filter((segment) => segment !== '' && segment !== '.');
  return segments.slice(segments.lastIndexOf('..') + 1);
}

/** How many segments at the end are equal. */
export function commonSuffix(left: string[], right: string[]): number {
  let count = 0;
  while (count < left.length && left.at(-1 - count) === right.at(-1 - count)) count++;
  return count;
}

/** Whether `path` ends with all the segments of `end`, which has one at least. */
export function endsIn(path: string, end: string): boolean {
  const wanted = segmentsOf(end);
  return wanted.length > 0 && commonSuffix(wanted, segmentsOf(path)) === wanted.length;
}

/** What follows `prefix` in `path`, or null if it does not start with those whole segments. */
export function withoutPrefix(path: string, prefix: string): string | null {
  const tidy = (text: string): string => text.replaceAll('\\', '/').replace(/^\.(\/|$)/, '');
  const start = tidy(prefix).replace(/(?<=[^/])$/, '/');
  return tidy(path).startsWith(start) ? tidy(path).slice(start.length) : null;
}

/** `folder/a/b/C.hs`, `folder/b/C.hs`, `folder/C.hs`. */
export function suffixesUnder(folder: string, recorded: string): string[] {
  const segments = segmentsOf(recorded);
  return segments.map((_, start) => join(folder, ...segments.slice(start)));
}
