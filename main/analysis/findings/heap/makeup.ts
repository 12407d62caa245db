// What piles are made of, site by site, and which of their objects a programmer would call the entries.
import type { Area } from '../../../../shared/contract.ts';
import { isBlockSite, isSharedSite, type Site } from '../../../models/heap.ts';
import { type Tally, total } from '../../../models/results.ts';
import type { HeapEvidence } from '../evidence.ts';
import type { Pile, Piles } from './piles.ts';
import { sumOf } from './sampling.ts';

/** Fewer objects of a kind are parts of a container, and not its entries. */
export const SEVERAL = 8;
/** The program's own type is named in place of a library's wrapper, if it has this much of the wrapper's weight. */
const MOST = 0.5;

/** The objects of one site, or of one kind, in a pile. */
export interface Part {
  site: Site;
  /** The commonest first. */
  sites: number[];
  count: number;
  bytes: number;
  /** About what they lead to. It only ranks parts, and is never quoted. */
  weight: number;
  /** The one that leads to most, and to how much. */
  example: number;
  largest: number;
}

export interface Census {
  bySite: Part[];
  /** Code, and what the system shares between processes: no fault of the program's. */
  exemptBytes: number;
}

export interface Makeup extends Census {
  byKind: Part[];
}

export const heaviest = (parts: Part[], by: 'weight' | 'bytes' = 'weight'): Part | undefined =>
  parts.reduce<Part | undefined>((most, part) => (most && most[by] >= part[by] ? most : part), undefined);

/** The objects of a pile that are in one area. */
export const partIn = ({ bySite }: Makeup, area: Area): Tally =>
  total(bySite.filter(({ site }) => site.area === area));

const together = (parts: Part[]): Part => ({
  ...parts.reduce((outer, part) => (part.largest > outer.largest ? part : outer)),
  ...total(parts),
  weight: sumOf(parts, ({ weight }) => weight),
});

function byKind(bySite: Part[], most: number): Part[] {
  // A census tells lists apart by where they were built, but a kind is all of them.
  return Array.from(Map.groupBy(bySite, ({ site }) => site.mergeKey).values(), (same) => {
    const [sorted, all] = [same.toSorted((a, b) => b.count - a.count), together(same)];
    return {
      ...all,
      site: sorted[0].site,
      sites: sorted.flatMap(({ sites }) => sites),
      weight: Math.min(most, all.weight),
    };
  });
}

export function censusOf(evidence: HeapEvidence, { pileOf, tree }: Piles, piles: Pile[]): Map<Pile, Census> {
  const { sites, traits } = evidence;
  const [site, size, { parent, weight }] = [evidence.site(), evidence.size(), tree];
  const isCode = Uint8Array.from(sites, ({ mergeKey }) => Number(traits.codeKinds.includes(mergeKey)));
  const parts: (Part | undefined)[][] = [];
  const sourceBytes: number[] = [];
  for (const { number } of piles)
    [parts[number], sourceBytes[number]] = [Array<undefined>(sites.length).fill(undefined), 0];
  for (let object = 1; object < site.length; object++) {
    const own = parts[pileOf[object]] as (Part | undefined)[] | undefined;
    if (own === undefined) continue;
    const index = site[object];
    const part = (own[index] ??= {
      site: sites[index],
      sites: [index],
      count: 0,
      bytes: 0,
      weight: 0,
      example: object,
      largest: 0,
    });
    const above = site[parent[object]];
    part.count++;
    part.bytes += size[object];
    if (above !== index) part.weight += weight[object];
    if (weight[object] > part.largest) [part.example, part.largest] = [object, weight[object]];
    if (isCode[above] === 1 && isCode[index] === 0) sourceBytes[pileOf[object]] += size[object];
  }
  return new Map(
    piles.map((pile) => {
      const all = parts[pile.number].flatMap((part) => part ?? []);
      const isExempt = ({ site: own, sites: [index] }: Part): boolean =>
        isCode[index] === 1 || isSharedSite(own);
      const exemptBytes = all.reduce(
        (sum, part) => sum + (isExempt(part) ? part.bytes : 0),
        sourceBytes[pile.number],
      );
      const bySite = all.filter((part) => part.site.counted && !isExempt(part));
      return [pile, { bySite, exemptBytes }];
    }),
  );
}

/** Of a pile of `bytes`, from the piles that it was joined from. */
export function makeupOf(censuses: Census[], bytes: number): Makeup {
  const parts = censuses
    .flatMap(({ bySite }) => bySite)
    .sort((a, b) => a.sites[0] - b.sites[0] || a.example - b.example);
  const bySite = Array.from(Map.groupBy(parts, ({ sites }) => sites[0]).values(), together);
  return {
    bySite,
    byKind: byKind(bySite, bytes),
    exemptBytes: sumOf(censuses, ({ exemptBytes }) => exemptBytes),
  };
}

/** Whether the program declares it, as far as that is known. */
export const isProgramSite = ({ isLibrary, location, owner, module, sourceFile }: Site): boolean =>
  !isLibrary && (location !== null || Boolean(sourceFile) || (owner !== null && module !== null));

const isStructure = ({ category, plumbing }: Site): boolean =>
  plumbing ||
  category === 'collection' ||
  category === 'mutable' ||
  category === 'thread' ||
  category === 'runtime';

/** A node that holds a value of the program's stands for that value. */
const isProgramBlock = (site: Site): boolean => isBlockSite(site) && isProgramSite(site);

/** The outermost kind of which there are several, and which is not the container's own. Failing that, the largest. */
export function entriesOf({ byKind: parts }: Makeup, bytes: number): Part | undefined {
  const candidates = parts.filter(
    ({ site, count, weight }) =>
      count >= SEVERAL && (!isStructure(site) || isProgramBlock(site)) && weight >= bytes / 4,
  );
  // Other blocks around the program's are most likely nodes, and any inside them are their parts.
  const typed = heaviest(candidates.filter(({ site }) => isProgramBlock(site)));
  const several = candidates.filter((part) => !typed || part === typed || !isBlockSite(part.site));
  const most = heaviest(several)?.weight ?? 0;
  // A kind that recurs below itself is weighed too heavy, but its largest member is still inside that of an outer kind.
  const weighty = several
    .filter(({ weight }) => weight >= most * MOST)
    .sort((a, b) => b.largest - a.largest || a.count - b.count);
  const own = weighty.find(({ site }) => isProgramSite(site) && site.category !== 'thunk');
  const chosen =
    own ??
    weighty.at(0) ??
    heaviest(
      parts.filter(({ site }) => !site.plumbing),
      'bytes',
    );
  return chosen && withOtherBlocks(chosen, parts);
}

/** Blocks without a type go by their size. Unless most have one size, to count only those would mislead. */
function withOtherBlocks(chosen: Part, parts: Part[]): Part {
  const blocks = parts.filter(({ site }) => isBlockSite(site));
  const all = total(blocks);
  if (
    !isBlockSite(chosen.site) ||
    chosen.site.category !== 'bytes' ||
    all.count < Math.max(SEVERAL, chosen.count * 2)
  )
    return chosen;
  return {
    ...chosen,
    ...all,
    sites: [...new Set([...chosen.sites, ...blocks.flatMap(({ sites }) => sites)])],
  };
}
