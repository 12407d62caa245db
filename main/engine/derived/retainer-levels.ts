// The levels of retainer trees, kept while the user expands them.
import type { HeapSubject } from '../../../shared/contract.ts';
import { lazy } from '../../../shared/util/lazy.ts';
import { kindsOf } from '../../analysis/fold-tree.ts';
import { type Holders, holdersOf, type ObjectSet, type RetainerGraph } from '../../analysis/retainer-tree.ts';
import { pathShapes, shortestPaths, signForPaths } from '../../analysis/shortest-paths.ts';
import { keptWhere, release } from '../../models/columns.ts';
import { type Graph, ROOT, targetOf } from '../../models/heap.ts';
import { memoize } from '../../models/memoize.ts';
import { findReferrers } from '../../models/referrers.ts';
import type { TraceData } from '../trace-data.ts';

const CACHED_LEVELS = 64;

/** Which objects and references count. */
interface View {
  ignore: HeapSubject[];
  weak: boolean;
}

export interface LevelRef extends View {
  of: HeapSubject;
  trail: number[];
}

export class RetainerLevels {
  private readonly data: TraceData;
  private readonly membersOf: (subject: HeapSubject) => Int32Array;
  readonly kindOfSite = lazy(() => kindsOf(this.data.rows('sites')));

  private readonly allReferrers = lazy(() => this.withGraph(true, (graph) => findReferrers(graph)));
  private readonly pathsFor = memoize(2, ({ ignore, weak }: View) => {
    const ignored = ignore.map(this.membersOf);
    return this.withGraph(weak, (graph, lastResort) => shortestPaths(graph, { ignored, lastResort }));
  });

  /** The shortest paths when every weak reference may be taken. */
  readonly weakPaths = lazy(() => {
    const paths = this.pathsFor({ ignore: [], weak: true });
    return { ...paths, shape: pathShapes(paths, this.data.rows('sites'), this.data.column('site')) };
  });

  /** The sets from the selection to the row that `trail` names, and the holders of that row. */
  readonly level: (ref: LevelRef) => { sets: ObjectSet[]; holders: Holders[] } = memoize(
    CACHED_LEVELS,
    (ref) => {
      const earlier = ref.trail.length > 0 ? this.below(ref).sets : [];
      const current = this.row(ref);
      return { sets: [...earlier, current], holders: holdersOf(this.graph(ref), earlier, current) };
    },
  );

  constructor(data: TraceData, membersOf: (subject: HeapSubject) => Int32Array) {
    this.data = data;
    this.membersOf = membersOf;
  }

  graph({ ignore, weak }: View): RetainerGraph {
    const { data } = this;
    const { parent, distance } =
      weak || ignore.length > 0
        ? this.pathsFor({ ignore, weak })
        : { parent: data.column('pathParent'), distance: data.column('pathDistance') };
    return {
      referrers: weak ? this.allReferrers() : data.referrers(),
      parent,
      distance,
      site: data.column('site'),
      kindOfSite: this.kindOfSite(),
    };
  }

  /** With an empty trail, the selected objects that are still alive. */
  row(ref: LevelRef): ObjectSet {
    if (ref.trail.length === 0) {
      const { distance } = this.graph(ref);
      const all = this.membersOf(ref.of);
      const members = ref.ignore.length > 0 ? keptWhere(all, (member) => distance[member] > 0) : all;
      return { members, weights: new Int32Array(members.length).fill(1) };
    }
    const row = this.below(ref).holders.find(({ key }) => key === ref.trail.at(-1));
    if (!row) throw new RangeError('The retainer tree has no such row.');
    return row;
  }

  private below({ of, trail, ignore, weak }: LevelRef): { sets: ObjectSet[]; holders: Holders[] } {
    return this.level({ of, trail: trail.slice(0, -1), ignore, weak });
  }

  /** Lends a copy of the graph, signed for paths, and the edges that they take only as a last resort. */
  private withGraph<T>(weak: boolean, use: (graph: Graph, lastResort: Int32Array) => T): T {
    const { data } = this;
    const graph = { firstEdge: data.column('firstEdge'), edgeTarget: data.file.column('edgeTarget') };
    signForPaths(graph, data.column('pathExceptions'));
    // The root's weak edges stand for no reference, so any real one makes a better path.
    const firstAllowed = weak ? graph.firstEdge[ROOT + 1] : graph.edgeTarget.length;
    for (let edge = firstAllowed; edge < graph.edgeTarget.length; edge++)
      graph.edgeTarget[edge] = targetOf(graph.edgeTarget[edge]);
    const result = use(
      graph,
      data.column('weakSteps').filter((edge) => edge < firstAllowed),
    );
    release(graph.edgeTarget);
    return result;
  }
}
