import type { Subject, TraceQueries } from '../../../shared/contract.ts';

/** The object that stands for a subject on the heap. Null for any other subject. */
export function exampleOf(queries: TraceQueries, subject: Subject | null): number | null {
  const isOnHeap = subject && subject.kind !== 'frame' && subject.kind !== 'thread';
  return isOnHeap ? queries.describe(subject).example : null;
}
