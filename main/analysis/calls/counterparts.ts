// Matches the functions of two profiles, between which the program may have been edited or moved.
import type { Named } from '../../../shared/contract.ts';
import { COLUMNS, pairsInOrder, type Placed } from './line-order.ts';
import { type Contents, renamed } from './renamed.ts';

export const NO_COUNTERPART = -1;

/** Profilers put what they call a function without a name in brackets. */
const isAnonymous = ({ name }: Named): boolean => /^[(<[].*[)>\]]$/.test(name);

/** JavaScript's columns are only in the span, as `line:column`. */
export function columnOf({ location }: Pick<Named, 'location'>): number | null {
  const inSpan = /^\d+:(\d+)$/.exec(location?.span ?? '');
  return location?.column ?? (inSpan && Number(inSpan[1]));
}

/** V8 gives no line for a call, nor a usable one for a tick in minified code. Such a frame is at its function's start. */
export const isAtDefinition = (frame: Pick<Named, 'location'>): boolean =>
  frame.location?.column === null && columnOf(frame) !== null;

type PathOf = (frame: Named) => string;
const moduleOf: PathOf = ({ module }) => module ?? '';
const fileOf: PathOf = ({ location }) => location?.file ?? '';

/** Gives, for an earlier function, the path that the later profile would have for it. */
function laterPaths(before: Named[], after: Named[], pathOf: PathOf): PathOf {
  const contents = (functions: Named[]): Contents =>
    new Map(
      Array.from(Map.groupBy(functions, pathOf), ([path, own]) => [
        path,
        new Set(own.filter((frame) => !isAnonymous(frame)).map(({ fullName }) => fullName)),
      ]),
    );
  const later = renamed(contents(before), contents(after));
  return (frame) => later.get(pathOf(frame)) ?? pathOf(frame);
}

/** By earlier function: the later one that it became, or `NO_COUNTERPART`. No two become the same. */
export function counterparts(before: Named[], after: Named[]): Int32Array {
  const found = new Int32Array(before.length).fill(NO_COUNTERPART);
  const isTaken = new Uint8Array(after.length);
  const pair = (earlier: number, later: number): void => {
    if (found[earlier] !== NO_COUNTERPART || isTaken[later]) return;
    found[earlier] = later;
    isTaken[later] = 1;
  };
  const [laterModule, laterFile] = [moduleOf, fileOf].map((pathOf) => laterPaths(before, after, pathOf));
  const grouped = (earlierKey: PathOf, laterKey: PathOf): [number[], number[]][] => {
    const later = Map.groupBy(after.keys(), (at) => laterKey(after[at]));
    const earlier = Map.groupBy(before.keys(), (at) => earlierKey(before[at]));
    return Array.from(earlier, ([key, own]) => [own, later.get(key) ?? []]);
  };
  const pairUnique = (earlierPath: PathOf, laterPath: PathOf): void => {
    const keyOf = (pathOf: PathOf) => (frame: Named) => `${frame.fullName}\0${pathOf(frame)}`;
    for (const [own, others] of grouped(keyOf(earlierPath), keyOf(laterPath))) {
      const frame = before[own[0]];
      const goesByPlace = isAnonymous(frame) && columnOf(frame) !== null;
      if (own.length === 1 && others.length === 1 && !goesByPlace) pair(own[0], others[0]);
    }
  };
  const placeOf = (module: PathOf, file: PathOf) => (frame: Named) =>
    // A script's module is only the end of its path.
    columnOf(frame) === null ? `${module(frame)}\0${file(frame)}` : file(frame);
  const [earlierPlace, laterPlace] = [placeOf(laterModule, laterFile), placeOf(moduleOf, fileOf)];
  pairUnique(earlierPlace, laterPlace);
  pairUnique(laterModule, moduleOf);

  for (const [own, others] of grouped(earlierPlace, laterPlace)) {
    if (own.every((at) => found[at] !== NO_COUNTERPART) || others.every((at) => isTaken[at])) continue;
    const earlier = inOrder(own, before, (at) => found[at]);
    const later = inOrder(others, after, (at) => (isTaken[at] ? at : NO_COUNTERPART));
    for (const [from, to] of pairsInOrder(earlier, later)) pair(earlier[from].at, later[to].at);
  }
  return found;
}

/** `pairOf` numbers the pairs that are known already. They show how far the lines round them have moved. */
function inOrder(
  own: number[],
  functions: Named[],
  pairOf: (at: number) => number,
): (Placed & { at: number })[] {
  return own
    .map((at) => {
      const frame = functions[at];
      const isCertain = pairOf(at) !== NO_COUNTERPART;
      const position = (frame.location?.line ?? 0) * COLUMNS + (columnOf(frame) ?? 0);
      return { at, name: isCertain ? `\0${pairOf(at)}` : frame.fullName, position, isCertain };
    })
    .sort((a, b) => a.position - b.position);
}
