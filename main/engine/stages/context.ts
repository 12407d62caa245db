import type { OpenRequest, ReportProgress } from '../../../shared/input/ingest.ts';
import type { Arena } from '../../models/arena.ts';
import type { Graph } from '../../models/heap.ts';
import type { Columns } from '../../store/schema.ts';
import type { TraceFile } from '../../store/trace-file.ts';
import type { OpenInput } from '../open-input.ts';
import { TraceData } from '../trace-data.ts';

export interface StageContext {
  request: OpenRequest;
  input: OpenInput;
  /** Holds the earlier stages. */
  trace: () => TraceFile;
  /** Released once the stage is stored. */
  arena: Arena;
  onProgress: ReportProgress;
}

export const begin = ({ onProgress }: StageContext, phase: string): void =>
  onProgress({ phase, fraction: null });

/** A cache over the earlier stages, which lasts as long as this one. */
export const dataOf = ({ trace, arena }: StageContext): TraceData => new TraceData(trace(), arena);

/** A copy of a stored column, which the stage may change or release early. */
export const readColumn = <Name extends keyof Columns>(
  { trace, arena }: StageContext,
  name: Name,
): Columns[Name] => arena.own(trace().column(name));

export const graphOf = (context: StageContext): Graph => ({
  firstEdge: readColumn(context, 'firstEdge'),
  edgeTarget: readColumn(context, 'edgeTarget'),
});
