// Finds the modules or files that have another name in a later profile, as they do when a program runs
// from another folder, or has a version or a hash in its name.

/** A function name that is in more places than this says nothing of which is which. */
const MAX_NAMESAKES = 8;
const MIN_SHARED_NAMES = 2;

/** By path: the names of its functions, less the anonymous. */
export type Contents = Map<string, Set<string>>;

const segmentsOf = (path: string): string[] => path.split(/[\\/]/).reverse();

function commonEnd(one: string[], other: string[]): number {
  const differs = one.findIndex((segment, at) => segment !== other[at]);
  return differs < 0 ? one.length : differs;
}

/** From earlier path to later. Only paths that the other profile lacks are paired. */
export function renamed(before: Contents, after: Contents): Map<string, string> {
  const added = [...after]
    .filter(([path]) => !before.has(path))
    .map(([path, names]) => ({ path, names, segments: segmentsOf(path) }));
  const byEnd = Map.groupBy(added, ({ segments }) => segments[0]);
  // Thousands of files may be called index.js, so those in a folder of the same name are tried alone.
  const byLongEnd = Map.groupBy(added, ({ segments }) => `${segments[1]}/${segments[0]}`);
  const byName = Map.groupBy(
    added.flatMap((place) => Array.from(place.names, (name) => ({ name, place }))),
    ({ name }) => name,
  );
  const pairs: { from: string; to: string; end: number; shared: number }[] = [];
  for (const [from, names] of before) {
    if (after.has(from)) continue;
    const segments = segmentsOf(from);
    const candidates = new Set(byLongEnd.get(`${segments[1]}/${segments[0]}`) ?? byEnd.get(segments[0]));
    for (const name of names) {
      const namesakes = byName.get(name) ?? [];
      if (namesakes.length <= MAX_NAMESAKES) for (const { place } of namesakes) candidates.add(place);
    }
    for (const place of candidates) {
      const end = commonEnd(segments, place.segments);
      const shared = names.intersection(place.names).size;
      const isSame =
        end > 0
          ? shared > 0 || end > 1 || names.size === 0 || place.names.size === 0
          : shared >= MIN_SHARED_NAMES && shared * 2 >= Math.max(names.size, place.names.size);
      if (isSame) pairs.push({ from, to: place.path, end, shared });
    }
  }
  const [found, taken] = [new Map<string, string>(), new Set<string>()];
  for (const { from, to } of pairs.sort((a, b) => b.end - a.end || b.shared - a.shared)) {
    if (found.has(from) || taken.has(to)) continue;
    found.set(from, to);
    taken.add(to);
  }
  return found;
}
