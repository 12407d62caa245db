// Tells garbage from what C code keeps, as Python's own collector does: by references that no object accounts for.
import { IntList, newColumn } from '../../../models/columns.ts';
import type { HeapColumns } from '../../../models/heap.ts';

export interface Survivors {
  /** Those with more references than were found. */
  roots: Int32Array;
  /** By object: its number in the whole heap, or 0 for garbage. */
  numberOf: Int32Array;
}

/**
 * `rest` has the objects that modules and threads do not reach. Its edges count them from `first`, and those in
 * `shortcuts` are not in their targets' counts.
 */
export function findSurvivors(
  { firstEdge, edgeTarget, address }: HeapColumns,
  first: number,
  shortcuts: Int32Array,
  referencesOf: (address: number) => number,
): Survivors {
  const [found, numberOf] = [newColumn(address.length), newColumn(address.length)];
  for (let edge = 0; edge < edgeTarget.length; edge++)
    if (edgeTarget[edge] >= first) found[edgeTarget[edge] - first]++;
  for (const edge of shortcuts) if (edgeTarget[edge] >= first) found[edgeTarget[edge] - first]--;
  const [roots, pending] = [new IntList(), new IntList()];
  const mark = (object: number): void => {
    if (object < 0 || numberOf[object] !== 0) return;
    numberOf[object] = 1;
    pending.push(object);
  };
  for (let object = 0; object < address.length; object++) {
    // Without a cycle nothing is garbage. An object that no other refers to has a count that is deferred.
    if (found[object] > 0 && referencesOf(address[object]) <= found[object]) continue;
    roots.push(object);
    mark(object);
  }
  while (pending.length > 0) {
    const object = pending.values[--pending.length];
    for (let edge = firstEdge[object]; edge < firstEdge[object + 1]; edge++) mark(edgeTarget[edge] - first);
  }
  for (let object = 0, next = first; object < address.length; object++)
    if (numberOf[object] !== 0) numberOf[object] = next++;
  return { roots: roots.toColumn(), numberOf };
}
