import type { TraceInfo } from '../contract.ts';

/** The heap and the objects outside it. Retained sizes and comparisons add up to this. */
export function graphTotals({ heap, outside }: Pick<TraceInfo, 'heap' | 'outside'>): {
  objects: number;
  bytes: number;
} {
  return Object.values(outside).reduce(
    (sum, { objects, bytes }) => ({ objects: sum.objects + objects, bytes: sum.bytes + bytes }),
    { objects: heap?.objects ?? 0, bytes: heap?.bytes ?? 0 },
  );
}
