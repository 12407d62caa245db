import type { BandQueries, TraceQueries } from '../../../../shared/contract.ts';
import { bandObjects } from '../../derived/band-objects.ts';
import type { Selections } from '../../derived/selections.ts';
import type { TraceData } from '../../trace-data.ts';

export function bandQueries(
  data: TraceData,
  selections: Selections,
  queries: Pick<TraceQueries, 'bands'>,
): BandQueries {
  return {
    findBand: (key) =>
      queries
        .bands({ sort: 'peak', offset: 0, limit: Infinity })
        .rows.find(({ id, band }) => id === key || band === key) ?? null,
    bandObjects: bandObjects(data, selections),
  };
}
