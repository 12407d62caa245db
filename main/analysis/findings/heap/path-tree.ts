// The tree of shortest paths, weighed. Unlike the dominator tree it gives what several holders share to one of them.
import { type Column, newColumn, release, sizeColumn } from '../../../models/columns.ts';
import { ROOT } from '../../../models/heap.ts';
import type { HeapEvidence } from '../evidence.ts';

export interface PathTree {
  parent: Int32Array;
  /** Every object but the root, each after its parent. */
  order: Int32Array;
  /** By object: its size, and that of all whose paths pass it. */
  weight: Column;
}

export function pathTree(evidence: HeapEvidence): PathTree {
  const [parent, size] = [evidence.pathParent(), evidence.size()];
  const count = parent.length;
  const weight = sizeColumn(count, evidence.graphBytes);
  weight.set(size);
  const [pending, order] = [newColumn(count), newColumn(count - 1)];
  for (let object = 1; object < count; object++) pending[parent[object]]++;
  // Most objects are numbered after their parents, so going backwards seldom has to climb.
  for (let start = count - 1, at = count - 1; start > ROOT; start--) {
    for (
      let object = start;
      object !== ROOT && object >= start && pending[object] === 0;
      object = parent[object]
    ) {
      order[--at] = object;
      weight[parent[object]] += weight[object];
      pending[parent[object]]--;
      pending[object] = -1;
    }
  }
  release(pending);
  return { parent, order, weight };
}

/** The nearest object before this one on its path that is no box or indirection. */
export function holderOnPath(evidence: HeapEvidence, object: number): number {
  const [site, parent] = [evidence.site(), evidence.pathParent()];
  let above = parent[object];
  while (above !== ROOT && evidence.sites[site[above]].plumbing) above = parent[above];
  return above;
}
