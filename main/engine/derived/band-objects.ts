// Joins the bands of an attached heap profile to the snapshot's objects.
import type { Breakdown, CensusRow, Grouping, Named } from '../../../shared/contract.ts';
import type { Site } from '../../models/heap.ts';
import { memoize } from '../../models/memoize.ts';
import { total } from '../../models/results.ts';
import type { BandName } from '../../models/timeline.ts';
import type { TraceData } from '../trace-data.ts';
import type { Selections } from './selections.ts';

interface Join {
  by: Grouping;
  ofBand(band: BandName): string;
  ofSite(site: Site): string;
}

/** Attaching gave each band the name and place of its site. A site is made for each thread, but one band. */
const codeKey = ({ category, fullName, module, location }: Named): string =>
  category === 'thread' ? category : [fullName, module, location?.file, location?.span].join('\0');

const JOINS: Record<NonNullable<Breakdown['matches']>, Join> = {
  type: { by: 'type', ofBand: ({ id }) => id, ofSite: ({ typeFullName }) => typeFullName },
  address: { by: 'source', ofBand: codeKey, ofSite: codeKey },
};

/** Gives a lookup of each band's census row, which is null if the snapshot has no such objects. */
export function bandObjects(
  data: TraceData,
  selections: Selections,
): (bands: number[]) => (CensusRow | null)[] {
  const rowsByKey = memoize(1, ({ matches }: { matches: keyof typeof JOINS; hasDominators: boolean }) => {
    const join = JOINS[matches];
    const { ofSite } = selections.classes(join.by);
    const rows = selections.censusRows(join.by);
    const [sites, tallies] = [data.rows('sites'), data.rows('siteTallies')];
    const counted = sites.keys().filter((site) => sites[site].counted);
    const byKey = new Map<string, CensusRow>();
    for (const [key, own] of Map.groupBy(counted, (site) => join.ofSite(sites[site]))) {
      const row = rows[ofSite[own[0]]];
      const tally = total(own.map((site) => tallies[site]));
      // Places without a source line share a row, of which a band is then only a part.
      byKey.set(key, tally.count === row.count ? row : { ...row, ...tally, retained: null });
    }
    return byKey;
  });

  return (bands) => {
    const matches = data.rows('timeline').at(0)?.breakdown?.matches;
    if (!matches || data.rows('sites').length === 0) return bands.map(() => null);
    const rows = rowsByKey({ matches, hasDominators: data.hasDominators });
    return bands.map((band) => rows.get(JOINS[matches].ofBand(data.rows('bands')[band])) ?? null);
  };
}
