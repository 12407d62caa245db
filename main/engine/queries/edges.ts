// Single edges of a stored heap.
import { hasSorted } from '../../models/columns.ts';
import { targetOf } from '../../models/heap.ts';
import type { TraceData } from '../trace-data.ts';

/** Whether paths avoid it, which is what people mean by weak. */
export function isWeakEdge(data: TraceData, edge: number): boolean {
  const isException = hasSorted(data.column('pathExceptions'), edge);
  return data.cell('edgeTarget', edge) < 0 !== isException;
}

export const edgeText = (data: TraceData, edge: number): string =>
  data.labelText(data.cell('edgeLabel', edge));

/** The first strong edge from one object to another, or else the first weak one. */
export function edgeBetween(data: TraceData, from: number, to: number): number {
  let weak = -1;
  for (let edge = data.cell('firstEdge', from), end = data.cell('firstEdge', from + 1); edge < end; edge++) {
    if (targetOf(data.cell('edgeTarget', edge)) !== to) continue;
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
