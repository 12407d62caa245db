// Tells values from their parts, in one pass over the edges. Those are never in memory all at once.
import { firstIndex } from '../../../shared/util/binary-search.ts';
import { IntList } from '../../models/columns.ts';
import type { Site } from '../../models/heap.ts';
import type { WholeValues } from '../../models/whole-values.ts';

export interface EdgeStream {
  sites: Site[];
  site: Int32Array;
  /** Each chunk lasts until the next. Those of targets and labels are equally long. */
  chunks(column: 'firstEdge' | 'edgeTarget' | 'edgeLabel'): Iterator<Int32Array, unknown>;
}

/** By object: whether anything refers to it but the values that it is a part of. Null if values have no parts. */
export function heldObjects(heap: EdgeStream, values: WholeValues): Uint8Array | null {
  const { sites, site } = heap;
  const partEdges = sites.map((one) => values.isPartEdge?.(one) ?? null);
  if (partEdges.every((isPart) => isPart === null)) return null;
  const isLink = Uint8Array.from(sites, (one) => Number(values.roleOf(one) === 'link'));
  const isHeld = new Uint8Array(site.length);
  const [links, linked] = [new IntList(), new IntList()];
  const [firsts, targets, labels] = (['firstEdge', 'edgeTarget', 'edgeLabel'] as const).map((name) => {
    const chunks = heap.chunks(name);
    return (): Int32Array => chunks.next().value as Int32Array;
  });
  const place = { target: targets(), label: labels(), start: 0, edge: 0 };

  /** `ends` has where the edges end, for each object from `first` on. */
  const hold = (ends: Int32Array, first: number): void => {
    let { target, label, start, edge } = place;
    for (let at = first < 0 ? 1 : 0; at < ends.length; at++) {
      const own = site[first + at];
      const isPart = partEdges[own];
      for (const end = ends[at]; edge < end; edge++) {
        if (edge - start === target.length) [target, label, start] = [targets(), labels(), edge];
        const to = target[edge - start];
        if (to < 0 || isPart?.(label[edge - start])) continue;
        if (isLink[own] === 0) isHeld[to] = 1;
        else {
          links.push(first + at);
          linked.push(to);
        }
      }
    }
    Object.assign(place, { target, label, start, edge });
  };
  for (let first = -1; first < site.length;) {
    const ends = firsts();
    hold(ends, first);
    first += ends.length;
  }

  const pending = new IntList();
  for (let at = 0; at < links.length; at++) if (isHeld[links.values[at]] === 1) pending.push(at);
  while (pending.length > 0) {
    const to = linked.values[pending.values[--pending.length]];
    if (isHeld[to] === 1) continue;
    isHeld[to] = 1;
    if (isLink[site[to]] === 0) continue;
    const first = firstIndex(links.length, (at) => links.values[at] >= to);
    for (let at = first; at < links.length && links.values[at] === to; at++) pending.push(at);
  }
  return isHeld;
}
