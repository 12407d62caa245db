import type { TellingLocalQueries } from '../../../../shared/contract.ts';
import { unlessDamaged } from '../../../../shared/input/problems.ts';
import type { Contents } from '../../../models/contents.ts';
import { ROOT } from '../../../models/heap.ts';
import { tellingLocal } from '../../derived/telling-locals.ts';
import type { TraceData } from '../../trace-data.ts';

export function tellingLocalQueries(data: TraceData, contents: () => Contents | null): TellingLocalQueries {
  const hasObject = (thread: number): boolean =>
    data.rows('sites').length > 0 && data.cell('threadObject', thread) !== ROOT;
  return {
    tellingLocals(threads) {
      const found = threads.some(hasObject) ? unlessDamaged(contents) : null;
      return threads.map((thread) => found && tellingLocal(data, found, thread));
    },
  };
}
