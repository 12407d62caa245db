// Finds what the roots reach, and takes the rest out of a heap.
import { type Column, IntList, newColumn } from '../../models/columns.ts';
import { type Graph, type HeapColumns, targetOf } from '../../models/heap.ts';

const UNREACHED = 0;
const DUE = 1;
const DONE = 2;
/** Sweeping in order spares the cache, and a few sweeps reach nearly everything. A stack does the rest. */
const MAX_SWEEPS = 12;
/** Another sweep is not worth it for a smaller share of the objects. */
const SWEEP_SHARE = 1 / 256;

export class Marker {
  private readonly graph: Graph;
  private readonly state: Uint8Array;
  private readonly stack = new IntList();

  constructor(graph: Graph) {
    this.graph = graph;
    this.state = new Uint8Array(graph.firstEdge.length - 1);
  }

  isReached(object: number): boolean {
    return this.state[object] !== UNREACHED;
  }

  /** For starts that reach much of the heap. */
  sweepFrom(starts: Iterable<number>): void {
    const { state } = this;
    for (const start of starts) state[start] ||= DUE;
    for (let sweep = 0; sweep < MAX_SWEEPS; sweep++) if (this.sweep() < state.length * SWEEP_SHARE) break;
    for (let object = 0; object < state.length; object++) if (state[object] === DUE) this.walkFrom(object);
  }

  walkFrom(start: number): void {
    const { state, stack } = this;
    const { firstEdge, edgeTarget } = this.graph;
    state[start] = DONE;
    for (stack.push(start); stack.length > 0;) {
      const object = stack.values[--stack.length];
      for (let edge = firstEdge[object], end = firstEdge[object + 1]; edge < end; edge++) {
        const target = edgeTarget[edge];
        if (target < 0 || state[target] !== UNREACHED) continue;
        state[target] = DONE;
        stack.push(target);
      }
    }
  }

  /** Returns how many objects it leaves due. */
  private sweep(): number {
    let behind = 0;
    const { state } = this;
    const { firstEdge, edgeTarget } = this.graph;
    for (let object = 0; object < state.length; object++) {
      if (state[object] !== DUE) continue;
      state[object] = DONE;
      for (let edge = firstEdge[object], end = firstEdge[object + 1]; edge < end; edge++) {
        const target = edgeTarget[edge];
        if (target < 0 || state[target] !== UNREACHED) continue;
        state[target] = DUE;
        if (target < object) behind++;
      }
    }
    return behind;
  }
}

/** Marks all of the first `count` objects, and returns few enough of the unreached ones to reach the others. */
export function adoptUnreached(graph: Graph, marker: Marker, count: number): Int32Array {
  const { firstEdge, edgeTarget } = graph;
  const isReferred = new Uint8Array(firstEdge.length);
  for (let edge = 0; edge < edgeTarget.length; edge++) isReferred[targetOf(edgeTarget[edge])] = 1;
  const adopted = new IntList();
  for (let object = 0; object < count; object++)
    if (isReferred[object] === 0 && !marker.isReached(object)) adopted.push(object);
  marker.sweepFrom(adopted.toColumn());
  // What is still unmarked is reachable only from cycles.
  for (let object = 0; object < count; object++) {
    if (marker.isReached(object)) continue;
    adopted.push(object);
    marker.walkFrom(object);
  }
  return adopted.toColumn();
}

export type Columns = HeapColumns & { position: Column; pathExceptions: Int32Array };

/** By object: its number once the unreached ones are gone, or -1. */
export function numberReached(marker: Marker, count: number): Int32Array {
  const numbers = newColumn(count);
  for (let object = 0, next = 0; object < count; object++)
    numbers[object] = marker.isReached(object) ? next++ : -1;
  return numbers;
}

export function tallyUnreached(
  { size }: HeapColumns,
  numbers: Int32Array,
): { objects: number; bytes: number } {
  let [objects, bytes] = [0, 0];
  for (let object = 0; object < numbers.length; object++) {
    if (numbers[object] >= 0) continue;
    objects++;
    bytes += size[object];
  }
  return { objects, bytes };
}

/** In place, keeping the order. */
export function dropUnreached(heap: Columns, numbers: Int32Array): Columns {
  const { site, size, address, position, firstEdge, edgeTarget, edgeLabel, pathExceptions } = heap;
  let [objects, edges, exceptions, nextException] = [0, 0, 0, 0];
  for (let object = 0, edge = 0; object < site.length; object++) {
    const end = firstEdge[object + 1];
    const isKept = numbers[object] >= 0;
    for (; nextException < pathExceptions.length && pathExceptions[nextException] < end; nextException++)
      if (isKept) pathExceptions[exceptions++] = pathExceptions[nextException] - edge + edges;
    if (!isKept) {
      edge = end;
      continue;
    }
    for (; edge < end; edge++) {
      const sign = edgeTarget[edge] >> 31;
      edgeTarget[edges] = numbers[edgeTarget[edge] ^ sign] ^ sign;
      edgeLabel[edges++] = edgeLabel[edge];
    }
    site[objects] = site[object];
    size[objects] = size[object];
    address[objects] = address[object];
    position[objects] = position[object];
    firstEdge[++objects] = edges;
  }
  return {
    site: site.subarray(0, objects),
    size: size.subarray(0, objects),
    address: address.subarray(0, objects),
    position: position.subarray(0, objects),
    firstEdge: firstEdge.subarray(0, objects + 1),
    edgeTarget: edgeTarget.subarray(0, edges),
    edgeLabel: edgeLabel.subarray(0, edges),
    pathExceptions: pathExceptions.subarray(0, exceptions),
  };
}
