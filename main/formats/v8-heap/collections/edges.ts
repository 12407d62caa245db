// The stored edges of a node, as V8 writes them: properties, elements, `__proto__`, then the engine's own.
import { isElementLabel, isNamedLabel, type StoredHeap, targetOf } from '../../../models/heap.ts';
import { PAIR_LABEL } from '../weak-maps.ts';

/** The type of the engine's arrays. Their `position` is their size. */
export const STORE = '(array)';
/** V8 writes no edge to a small integer, and in a hash table none to a boolean, null or undefined either. */
export const OMITTED = '(not in the snapshot)';

export class Edges {
  readonly heap: StoredHeap;
  readonly node: number;
  readonly first: number;
  readonly end: number;

  constructor(heap: StoredHeap, node: number) {
    this.heap = heap;
    this.node = node;
    this.end = heap.cell('firstEdge', node + 1);
    // A WeakMap's key has edges to its values, and they can come before its own.
    let first = heap.cell('firstEdge', node);
    while (first < this.end && this.name(first).startsWith(PAIR_LABEL)) first++;
    this.first = first;
  }

  target(edge: number): number {
    return targetOf(this.heap.cell('edgeTarget', edge));
  }

  targetName(edge: number): string {
    return this.heap.siteOf(this.target(edge)).name;
  }

  name(edge: number): string {
    return this.heap.labelText(this.heap.cell('edgeLabel', edge));
  }

  /** The index of an element, or -1. A sparse one has it as a name. */
  index(edge: number): number {
    const label = this.heap.cell('edgeLabel', edge);
    if (isElementLabel(label)) return label >>> 2;
    return isNamedLabel(label) ? Number(/^\[(\d+)\]$/.exec(this.heap.labelText(label))?.[1] ?? -1) : -1;
  }

  /** The slot of one of the engine's arrays that an edge is from, or NaN. */
  slot(edge: number): number {
    return Number(this.name(edge) || NaN);
  }

  /** The last edge with a name, among those from `from` on. -1 if there is none. */
  last(name: string, from = this.first): number {
    for (let edge = this.end - 1; edge >= from; edge--) if (this.name(edge) === name) return edge;
    return -1;
  }

  /** The edges of the node that `last` leads to. */
  follow(name: string, from: number): Edges | null {
    const edge = this.last(name, from);
    return edge < 0 ? null : new Edges(this.heap, this.target(edge));
  }

  /**
   * Of a hash table: its capacity, if its size is that of `fixed` slots and `perUnit` more for each of a power
   * of two. A slot has 4 bytes with compressed pointers, as in Chrome, and else 8. No size fits both.
   */
  capacity(fixed: number, perUnit: number): number | null {
    if (this.heap.siteOf(this.node).typeFullName !== STORE) return null;
    const bytes = this.heap.cell('position', this.node);
    const HEADER_SLOTS = 2;
    const fits = [8, 4].map((width) => (bytes / width - HEADER_SLOTS - fixed) / perUnit);
    return fits.find((units) => units >= 1 && Number.isInteger(Math.log2(units))) ?? null;
  }
}
