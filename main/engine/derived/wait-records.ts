import { lockWaitRecords } from '../../analysis/lock-waits.ts';
import type { WaitRecord } from '../../models/waits.ts';
import type { TraceData } from '../trace-data.ts';

/** One for each row of `threadWaits`: the heap's waits, and then those that threads state. */
export const waitRecords = (data: TraceData): WaitRecord[] => [
  ...data.rows('waits'),
  ...lockWaitRecords(data.rows('threads')),
];
