import type { OpenRequest, ReportProgress } from '../../../shared/input/ingest.ts';
import type { Graph } from '../../models/heap.ts';
import type { TraceFile } from '../../store/trace-file.ts';
import type { OpenInput } from '../open-input.ts';

export interface StageContext {
  request: OpenRequest;
  input: OpenInput;
  /** Holds the earlier stages. */
  trace: () => TraceFile;
  onProgress: ReportProgress;
}

export const begin = ({ onProgress }: StageContext, phase: string): void =>
  onProgress({ phase, fraction: null });

export const graphOf = (trace: TraceFile): Graph => ({
  firstEdge: trace.column('firstEdge'),
  edgeTarget: trace.column('edgeTarget'),
});
