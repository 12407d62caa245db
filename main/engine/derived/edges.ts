// Single edges of a stored heap.
import { hasSorted } from '../../models/columns.ts';
import { targetOf } from '../../models/heap.ts';
import { CHUNK_LENGTH } from '../../store/chunks.ts';
import type { TraceData } from '../trace-data.ts';

/** Whether paths avoid it, which is what people mean by weak. */
export function isWeakEdge(data: TraceData, edge: number): boolean {
  const isException = hasSorted(data.column('pathExceptions'), edge);
  return data.cell('edgeTarget', edge) < 0 !== isException;
}

export const edgeText = (data: TraceData, edge: number): string =>
  data.labelText(data.cell('edgeLabel', edge));

/** Those of its first `limit` edges. */
export function strongTargets(data: TraceData, object: number, limit: number): number[] {
  const [first, end] = [data.cell('firstEdge', object), data.cell('firstEdge', object + 1)];
  return [...data.slice('edgeTarget', first, Math.min(end, first + limit))].filter((target) => target >= 0);
}

/** Of either sign, in order. An array can have millions to go through. */
export function* edgesFromTo(data: TraceData, from: number, to: number): Generator<number> {
  const end = data.cell('firstEdge', from + 1);
  for (let start = data.cell('firstEdge', from); start < end;) {
    const targets = data.slice(
      'edgeTarget',
      start,
      Math.min(end, start - (start % CHUNK_LENGTH) + CHUNK_LENGTH),
    );
    if (targets.includes(to) || targets.includes(~to))
      for (let at = 0; at < targets.length; at++) if (targetOf(targets[at]) === to) yield start + at;
    start += targets.length;
  }
}

/** The first strong edge from one object to another, or else the first weak one. */
export function edgeBetween(data: TraceData, from: number, to: number): number {
  let weak = -1;
  for (const edge of edgesFromTo(data, from, to)) {
    if (!isWeakEdge(data, edge)) return edge;
    if (weak < 0) weak = edge;
  }
  return weak;
}

/** How one object refers to another. */
export function referenceBetween(data: TraceData, from: number, to: number): { edge: string; weak: boolean } {
  const edge = edgeBetween(data, from, to);
  return { edge: edgeText(data, edge), weak: isWeakEdge(data, edge) };
}
