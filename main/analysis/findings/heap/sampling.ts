// Chooses the few objects whose contents are read, the same ones each time.
import type { Finding } from '../../../../shared/contract.ts';
import type { Contents, Role } from '../../../models/contents.ts';
import { isSharedSite } from '../../../models/heap.ts';
import { type HeapEvidence, siteOf, standsOut } from '../evidence.ts';
import { madeHere } from './holder-words.ts';
import { nearestPlace } from './holders.ts';

const SAMPLE_SIZE = 1000;
/** Its multiples spread evenly and follow no period that a heap could have. */
const GOLDEN_RATIO = 0.618033988749895;

export interface Sampled {
  object: number;
  /** How many objects it stands for. */
  weight: number;
}

/** By site: 1 if its objects have that role, and are the program's own. */
export function sitesWithRole({ sites }: HeapEvidence, contents: Contents, role: Role): Uint8Array {
  return Uint8Array.from(sites, (site) => Number(contents.roleOf(site) === role && !isSharedSite(site)));
}

/**
 * All objects of some sites if they are few; otherwise some, with a chance in proportion to their size.
 * None if even all of them together would not stand out.
 */
export function sampleOf(evidence: HeapEvidence, isWanted: Uint8Array, share: number): Sampled[] {
  const tallies = evidence.tallies.filter((_, site) => isWanted[site] === 1);
  const bytes = sumOf(tallies, (tally) => tally.bytes);
  if (!standsOut(bytes, evidence, share)) return [];
  const stride = sumOf(tallies, ({ count }) => count) <= SAMPLE_SIZE ? 0 : bytes / SAMPLE_SIZE;
  const [site, size] = [evidence.site(), evidence.size()];
  const sample: Sampled[] = [];
  // With the smaller objects laid end to end, one byte is picked in each stride.
  let [passed, picks, nextPick] = [0, 0, stride / 2];
  for (let object = 0; object < site.length; object++) {
    if (isWanted[site[object]] === 0) continue;
    if (size[object] >= stride) sample.push({ object, weight: 1 });
    else if ((passed += size[object]) > nextPick) {
      const before = picks;
      while (nextPick < passed) nextPick = (++picks + ((picks * GOLDEN_RATIO) % 1)) * stride;
      sample.push({ object, weight: ((picks - before) * stride) / size[object] });
    }
  }
  return sample;
}

export function sumOf<Item>(items: Item[], amount: (item: Item) => number): number {
  return items.reduce((sum, item) => sum + amount(item), 0);
}

/** An estimated count keeps two digits. */
export function rounded(count: number, isEstimate: boolean): number {
  return Math.round(isEstimate ? Number(count.toPrecision(2)) : count);
}

/** Objects for which it gives the same are in one finding. */
export type GroupOf = (object: number) => unknown;

/** An object's own line, or failing that the nearest on its path. */
export function placeNear(
  evidence: HeapEvidence,
  object: number,
): Pick<Finding, 'location' | 'locationLabel'> {
  const place = nearestPlace(evidence, object);
  if (!place) return { location: null };
  return {
    location: place.location,
    locationLabel:
      place === siteOf(evidence, object) ? madeHere(evidence) : 'merely the nearest line on the path to them',
  };
}
