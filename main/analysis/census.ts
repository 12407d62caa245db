import type { Area, Grouping, Named } from '../../shared/contract.ts';
import type { Column } from '../models/columns.ts';
import { BLOCK_VARIANT, type Site } from '../models/heap.ts';
import { Interner, PairIndex } from '../models/interning.ts';
import type { SetSite, Tally } from '../models/results.ts';
import type { DominatorTree } from './dominators.ts';

export const GROUPINGS: Grouping[] = ['type', 'source', 'module'];

/** The rows of a census, and the row of each site: -1 for a site that is not counted. */
export interface Classes {
  rows: (Named & { area: Area | null })[];
  ofSite: Int32Array;
}

const NO_PLACE = { location: null, approximate: false };

function classOf(site: Site, by: Grouping): Named {
  const { name, fullName, category, module, location, approximate } = site;
  switch (by) {
    case 'type':
      return { ...NO_PLACE, name: site.typeName, fullName: site.typeFullName, category, module };
    case 'module': {
      const owner = module ?? `(${site.area ?? (site.typeVariant === BLOCK_VARIANT ? 'malloc' : 'runtime')})`;
      return { ...NO_PLACE, name: owner, fullName: owner, category: 'data', module };
    }
    case 'source': {
      if (category === 'thread') return classOf(site, 'type');
      const place = location ? `${location.file}:${location.span ?? location.line}` : '(no source)';
      return { name, fullName: `${place} ${fullName}`, category, module, location, approximate };
    }
  }
}

export function classify(sites: Site[], by: Grouping): Classes {
  const rows = new Interner<string, Classes['rows'][number]>();
  const ofSite = Int32Array.from(sites, (site) => {
    if (!site.counted) return -1;
    const row = { ...classOf(site, by), area: site.area ?? null };
    const variant = by === 'type' ? site.typeVariant : '';
    // Two packages can have a file of the same name.
    const key = rows.intern(
      `${row.fullName}\0${row.location?.unit}\0${row.location?.module}\0${variant}\0${row.area}`,
      () => row,
    );
    // Thunks of one shape come from every module.
    if (rows.values[key].module !== row.module) rows.values[key].module = null;
    return key;
  });
  return { rows: rows.values, ofSite };
}

export function tallySites(siteCount: number, site: Int32Array, size: Column): Tally[] {
  const counts = new Int32Array(siteCount);
  const bytes = new Float64Array(siteCount);
  for (let object = 0; object < site.length; object++) {
    counts[site[object]]++;
    bytes[site[object]] += size[object];
  }
  return Array.from(counts, (count, index) => ({ count, bytes: bytes[index] }));
}

/**
 * What each class retains: the sum over those members that no other member dominates, so that no byte
 * counts twice. `site` and `retained` are by position in the tree.
 */
export function retainedByClass(
  { rows, ofSite }: Classes,
  { end }: DominatorTree,
  site: Int32Array,
  retained: Column,
): Float64Array {
  const totals = new Float64Array(rows.length);
  const coveredUntil = new Int32Array(rows.length);
  for (let at = 0; at < site.length; at++) {
    const row = ofSite[site[at]];
    if (row < 0 || at < coveredUntil[row]) continue;
    totals[row] += retained[at];
    coveredUntil[row] = end[at];
  }
  return totals;
}

/** For each site, the position of its object that retains most. */
export function largestOfSites(siteCount: number, site: Int32Array, retained: Column): Int32Array {
  const largestAt = new Int32Array(siteCount);
  const largest = new Float64Array(siteCount).fill(-1);
  for (let at = 0; at < site.length; at++) {
    if (retained[at] <= largest[site[at]]) continue;
    largest[site[at]] = retained[at];
    largestAt[site[at]] = at;
  }
  return largestAt;
}

/** The counted objects of each retainer set, by site, without what profiling added to them. */
export function tallySets(
  sites: Site[],
  setOf: Int32Array,
  site: Int32Array,
  size: Column,
  retained: Column,
): SetSite[] {
  const pairs = new PairIndex();
  const rows: SetSite[] = [];
  for (let object = 0; object < site.length; object++) {
    const index = pairs.intern(setOf[object], site[object]);
    if (index === rows.length)
      rows.push({
        set: setOf[object],
        site: site[object],
        count: 0,
        bytes: 0,
        example: object,
        exampleRetained: 0,
      });
    const row = rows[index];
    row.count++;
    row.bytes += size[object];
    if (retained[object] <= row.exampleRetained) continue;
    row.example = object;
    row.exampleRetained = retained[object];
  }
  return rows
    .filter((row) => sites[row.site].counted && !sites[row.site].area)
    .map((row) => ({ ...row, bytes: row.bytes - row.count * sites[row.site].overhead }));
}
