import type { PathStep, TraceQueries } from '../../../shared/contract.ts';
import { named } from '../../../shared/names.ts';
import { PLUMBING } from '../../analysis/fold-tree.ts';
import { IntList } from '../../models/columns.ts';
import { ROOT } from '../../models/heap.ts';
import type { TraceData } from '../trace-data.ts';
import { referenceBetween } from './edges.ts';
import { idOf } from './objects.ts';
import type { Selections } from './selection.ts';

/** A path with more runs than this is a recursion through several kinds. Its middle becomes one step. */
const MAX_RUNS = 200;
const MAX_HIDDEN_CHECKED = 4;

/** A stretch of a path: `length` objects from index `first`, reached by the edge into index `entry`. */
interface Run {
  entry: number;
  first: number;
  length: number;
}

function foldedRuns(kindAt: (index: number) => number, count: number): Run[] {
  const runs: Run[] = [];
  let entry = 0;
  let kindOfRun = PLUMBING;
  for (let index = 0; index < count; index++) {
    const kind = kindAt(index);
    if (kind === PLUMBING && index < count - 1) continue;
    if (kind === kindOfRun && runs.length > 0) runs[runs.length - 1].length++;
    else runs.push({ entry, first: index, length: 1 });
    kindOfRun = kind;
    entry = index + 1;
    if (runs.length <= MAX_RUNS) continue;
    runs[MAX_RUNS / 2].length += runs.splice(MAX_RUNS / 2 + 1, 1)[0].length;
    runs[MAX_RUNS / 2].entry = -1;
  }
  return runs;
}

/** For each shape of path, in the order of their first members: how many have it, and the nearest of those. */
function waysOf(
  members: Int32Array,
  shape: Int32Array,
  distance: Int32Array,
): { object: number; count: number }[] {
  const ways = new Map<number, { object: number; count: number }>();
  let way: { object: number; count: number } | undefined;
  for (let index = 0; index < members.length; index++) {
    const object = members[index];
    // Neighbours mostly have one shape.
    if (!way || shape[way.object] !== shape[object]) way = ways.get(shape[object]);
    if (!way) ways.set(shape[object], (way = { object, count: 0 }));
    way.count++;
    if (distance[object] < distance[way.object]) way.object = object;
  }
  return [...ways.values()];
}

export function pathQueries(data: TraceData, selections: Selections): Pick<TraceQueries, 'path' | 'nearest'> {
  const { kindOfSite, weakPaths } = selections.levels;
  return {
    path({ object, fold, weak }) {
      const parentOf = weak ? (step: number): number => weakPaths().parent[step] : data.cellsOf('pathParent');
      const [siteOf, kinds] = [data.cellsOf('site'), kindOfSite()];
      const upwards = new IntList();
      for (let step = object; step !== ROOT; step = parentOf(step)) upwards.push(step);
      const objects = upwards.toColumn().reverse();
      const runs = fold
        ? foldedRuns((index) => kinds[siteOf(objects[index])], objects.length)
        : Array.from(objects, (_, index) => ({ entry: index, first: index, length: 1 }));
      const referenceTo = (index: number): Pick<PathStep, 'edge' | 'weak'> =>
        referenceBetween(data, index === 0 ? ROOT : objects[index - 1], objects[index]);
      return runs.map(({ entry, first, length }): PathStep => {
        const site = data.siteOf(objects[first]);
        const step = {
          ...named(site),
          object: objects[first],
          id: idOf(data, objects[first]),
          type: site.type,
          repeat: length,
        };
        if (entry < 0) return { ...step, name: `${site.name} and others`, edge: '', weak: false };
        // A weak reference counts even if it is inside the plumbing that folding hides.
        const hidden = Math.min(first - entry, MAX_HIDDEN_CHECKED);
        const ways = Array.from({ length: hidden + 1 }, (_, index) => referenceTo(entry + index));
        return { ...step, edge: ways[0].edge, weak: ways.some((way) => way.weak) };
      });
    },
    nearest({ subject, limit, weak }) {
      if (subject.kind === 'object') return [{ object: subject.object, count: 1 }];
      const { shape, distance } = weak
        ? weakPaths()
        : { shape: data.column('pathShape'), distance: data.column('pathDistance') };
      return waysOf(selections.members(subject), shape, distance)
        .sort((a, b) => distance[a.object] - distance[b.object] || b.count - a.count)
        .slice(0, limit);
    },
  };
}
