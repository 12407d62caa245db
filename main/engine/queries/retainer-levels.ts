// The levels of retainer trees, kept while the user expands them.
import type { HeapSubject } from '../../../shared/contract.ts';
import { lazy, remembering } from '../../../shared/lazy.ts';
import { kindsOf } from '../../analysis/fold-tree.ts';
import { type Holders, holdersOf, type ObjectSet, type RetainerGraph } from '../../analysis/retainer-tree.ts';
import { shortestPaths } from '../../analysis/shortest-paths.ts';
import type { TraceData } from '../trace-data.ts';

const CACHED_LEVELS = 64;

export interface LevelRef {
  of: HeapSubject;
  trail: number[];
  ignore: HeapSubject[];
}

export class RetainerLevels {
  private readonly data: TraceData;
  private readonly membersOf: (subject: HeapSubject) => Int32Array;
  readonly kindOfSite = lazy(() => kindsOf(this.data.rows('sites')));

  private readonly pathsWithout = remembering(1, (ignore: HeapSubject[]) => {
    const ignored = ignore.map(this.membersOf);
    return shortestPaths(this.data.graph(), this.data.referrers(), {
      [Symbol.iterator]: () => ignored.values().flatMap((members) => members),
    });
  });

  /** The sets from the selection to the row that `trail` names, and the holders of that row. */
  readonly level: (ref: LevelRef) => { sets: ObjectSet[]; holders: Holders[] } = remembering(
    CACHED_LEVELS,
    (ref) => {
      const earlier = ref.trail.length > 0 ? this.below(ref).sets : [];
      const current = this.row(ref);
      return { sets: [...earlier, current], holders: holdersOf(this.graph(ref.ignore), earlier, current) };
    },
  );

  constructor(data: TraceData, membersOf: (subject: HeapSubject) => Int32Array) {
    this.data = data;
    this.membersOf = membersOf;
  }

  graph(ignore: HeapSubject[]): RetainerGraph {
    const { data } = this;
    const { parent, distance } =
      ignore.length > 0
        ? this.pathsWithout(ignore)
        : { parent: data.column('pathParent'), distance: data.column('pathDistance') };
    return {
      referrers: data.referrers(),
      parent,
      distance,
      site: data.column('site'),
      kindOfSite: this.kindOfSite(),
    };
  }

  /** With an empty trail, the selected objects that are still alive. */
  row(ref: LevelRef): ObjectSet {
    if (ref.trail.length === 0) {
      const { distance } = this.graph(ref.ignore);
      const all = this.membersOf(ref.of);
      const members = ref.ignore.length > 0 ? all.filter((member) => distance[member] > 0) : all;
      return { members, weights: new Int32Array(members.length).fill(1) };
    }
    const row = this.below(ref).holders.find(({ key }) => key === ref.trail.at(-1));
    if (!row) throw new RangeError('The retainer tree has no such row.');
    return row;
  }

  private below({ of, trail, ignore }: LevelRef): { sets: ObjectSet[]; holders: Holders[] } {
    return this.level({ of, trail: trail.slice(0, -1), ignore });
  }
}
