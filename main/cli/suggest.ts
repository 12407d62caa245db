import { distance } from 'fastest-levenshtein';

const MAX_SUGGESTIONS = 5;

/** A question naming those of `names` that contain `typed` or are a few slips from it; null if none is. */
export function didYouMean(typed: string, names: Iterable<string>): string | null {
  const wanted = typed.toLowerCase();
  const slipsAllowed = Math.min(3, Math.ceil(wanted.length / 3));
  const near = [...new Set(names)]
    .map((name) => ({ name, slips: slips(wanted, name.toLowerCase()) }))
    .filter(
      ({ name, slips }) =>
        slips <= slipsAllowed || (wanted.length > 2 && name.toLowerCase().includes(wanted)),
    )
    .sort((left, right) => left.slips - right.slips)
    .slice(0, MAX_SUGGESTIONS)
    .map(({ name }) => name);
  return near.length > 0 ? `Did you mean ${near.join(' or ')}?` : null;
}

/** A qualified name is as near as its last part. */
function slips(typed: string, name: string): number {
  return Math.min(distance(typed, name), distance(typed, name.slice(name.lastIndexOf('.') + 1)));
}
