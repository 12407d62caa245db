import type { RetainerRow, TraceQueries } from '../../../../shared/contract.ts';
import { named } from '../../../../shared/text/names.ts';
import { crowdName } from '../../../../shared/text/threads.ts';
import type { Holders } from '../../../analysis/retainer-tree.ts';
import { ROOT } from '../../../models/heap.ts';
import { memoize } from '../../../models/memoize.ts';
import type { TraceData } from '../../trace-data.ts';
import { pageOf } from '../common.ts';
import type { FieldNames } from '../../derived/field-names.ts';
import { namesOf } from './paths.ts';
import type { LevelRef } from '../../derived/retainer-levels.ts';
import type { Selections } from '../../derived/selections.ts';

const CACHED_LEVELS = 64;

/** The name of its link can change with the source settings, so that is not cached. */
type Row = Omit<RetainerRow, 'edge' | 'weak'> & Pick<Holders, 'link'>;

export function retainerQueries(
  data: TraceData,
  selections: Selections,
  names: FieldNames,
): Pick<TraceQueries, 'retainers' | 'without'> {
  const { levels } = selections;

  function rowOf(ref: LevelRef, { key, members, weights, link, isCycle, others }: Holders): Row {
    const { parent, distance } = levels.graph(ref);
    let [object, holds] = [members[0], 0];
    for (let at = 0; at < members.length; at++) {
      if (distance[members[at]] < distance[object]) object = members[at];
      holds += weights[at];
    }
    const isRoot = members.every((member) => parent[member] === ROOT);
    const sites = [link.from, ...others].map((member) => data.siteOf(member));
    const threads = sites[0].category === 'thread' ? Array.from(members, (one) => data.siteOf(one).name) : [];
    return {
      ...crowdName(named(sites[0]), threads),
      ...(others.length > 0 && namesOf(sites)),
      key,
      subject:
        members.length === 1
          ? { kind: 'object', object }
          : { kind: 'holders', ...ref, trail: [...ref.trail, key] },
      count: members.length,
      holds,
      object,
      distance: distance[object],
      link,
      end: isRoot ? 'root' : isCycle ? 'cycle' : null,
    };
  }

  const rows = memoize(CACHED_LEVELS, (ref: LevelRef) =>
    levels
      .level(ref)
      .holders.map((holders) => rowOf(ref, holders))
      .sort((a, b) => b.holds - a.holds || a.distance - b.distance),
  );

  return {
    retainers: ({ subject, trail, ignore = [], weak = false, ...range }) =>
      pageOf(rows({ of: subject, trail, ignore, weak }), range, ({ link, ...row }: Row) => ({
        ...row,
        ...names.between(link.from, link.to),
      })),
    without({ subject, ignore }) {
      const { distance } = levels.graph({ ignore, weak: false });
      const size = data.column('size');
      let freedBytes = 0;
      for (let object = ROOT + 1; object < size.length; object++)
        if (distance[object] === 0) freedBytes += size[object];
      const stillAlive = levels.row({ of: subject, trail: [], ignore, weak: false }).members.length;
      return { stillAlive, count: selections.members(subject).length, freedBytes };
    },
  };
}
