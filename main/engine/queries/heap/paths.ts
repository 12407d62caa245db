import type { Named, PathStep, TraceQueries } from '../../../../shared/contract.ts';
import { named } from '../../../../shared/text/names.ts';
import { listed } from '../../../analysis/findings/evidence.ts';
import { foldPath } from '../../../analysis/fold-path.ts';
import { heldBytes } from '../../../analysis/held-bytes.ts';
import { IntList } from '../../../models/columns.ts';
import { ROOT } from '../../../models/heap.ts';
import type { TraceData } from '../../trace-data.ts';
import type { FieldNames } from '../../derived/field-names.ts';
import { idOf } from './objects.ts';
import type { Selections } from '../../derived/selections.ts';

const MAX_HIDDEN_CHECKED = 4;

type Way = ReturnType<TraceQueries['nearest']>[number];

/** By shape of path: how many members have it, and the nearest of those. */
function waysOf(members: Int32Array, shape: Int32Array, distance: Int32Array): Way[] {
  const ways = new Map<number, Way>();
  let way: Way | undefined;
  for (let index = 0; index < members.length; index++) {
    const object = members[index];
    // Neighbours mostly have one shape.
    if (!way || shape[way.object] !== shape[object]) way = ways.get(shape[object]);
    if (!way) ways.set(shape[object], (way = { object, count: 0, bytes: 0 }));
    way.count++;
    if (distance[object] < distance[way.object]) way.object = object;
  }
  return [...ways.values()];
}

/** `TVar and TCons`, for a row of several kinds. */
export function namesOf(sites: Named[], isMixed = false): Pick<Named, 'name' | 'fullName' | 'location'> {
  const all = (field: 'name' | 'fullName'): string =>
    listed([...sites.map((site) => site[field]), ...(isMixed ? ['others'] : [])]);
  return {
    name: all('name'),
    fullName: all('fullName'),
    location: sites.find(({ location }) => location)?.location ?? null,
  };
}

export function pathQueries(
  data: TraceData,
  selections: Selections,
  names: FieldNames,
): Pick<TraceQueries, 'path' | 'nearest'> {
  const { kindOfSite, weakPaths } = selections.levels;
  return {
    path({ object, fold, weak }) {
      const parentOf = (step: number): number =>
        weak ? weakPaths().parent[step] : data.cell('pathParent', step);
      const siteOf = (step: number): number => data.cell('site', step);
      const kinds = kindOfSite();
      const upwards = new IntList();
      for (let step = object; step !== ROOT; step = parentOf(step)) upwards.push(step);
      const objects = upwards.toColumn().reverse();
      const runs = fold
        ? foldPath((index) => kinds[siteOf(objects[index])], objects.length)
        : Array.from(objects, (_, index) => ({ entry: index, firsts: [index], length: 1, isMixed: false }));
      const referenceTo = (index: number): Pick<PathStep, 'edge' | 'weak'> =>
        names.between(index === 0 ? ROOT : objects[index - 1], objects[index]);
      return runs.map(({ entry, firsts, length, isMixed }): PathStep => {
        const sites = firsts.map((index) => data.siteOf(objects[index]));
        const [[first], [site]] = [firsts, sites];
        const step = {
          ...named(site),
          object: objects[first],
          id: idOf(data, objects[first]),
          type: site.typeFullName,
          repeat: length,
          ...((sites.length > 1 || isMixed) && namesOf(sites, isMixed)),
        };
        if (isMixed) return { ...step, edge: '', weak: false };
        // A weak reference counts even if it is inside the plumbing that folding hides.
        const hidden = Math.min(first - entry, MAX_HIDDEN_CHECKED);
        const ways = Array.from({ length: hidden + 1 }, (_, index) => referenceTo(entry + index));
        return { ...step, edge: ways[0].edge, weak: ways.some((way) => way.weak) };
      });
    },
    nearest({ subject, limit, weak }) {
      if (subject.kind === 'object')
        return [{ object: subject.object, count: 1, bytes: data.cell('retained', subject.object) }];
      const { shape, distance } = weak
        ? weakPaths()
        : { shape: data.column('pathShape'), distance: data.column('pathDistance') };
      const members = selections.members(subject);
      const ways = waysOf(members, shape, distance);
      const held = heldBytes(
        members,
        { dominator: data.column('dominator'), retained: data.column('retained') },
        (member) => shape[member],
        ways.reduce((most, { object }) => Math.max(most, shape[object] + 1), 0),
      );
      for (const way of ways) way.bytes = held[shape[way.object]];
      return ways
        .sort((a, b) => b.bytes - a.bytes || b.count - a.count || distance[a.object] - distance[b.object])
        .slice(0, limit);
    },
  };
}
