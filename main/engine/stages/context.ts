import type { OpenRequest, ReportProgress } from '../../../shared/input/ingest.ts';
import type { Arena } from '../../models/arena.ts';
import type { Graph } from '../../models/heap.ts';
import type { Workers } from '../../parallel/workers.ts';
import type { Columns, Rows } from '../../store/schema.ts';
import type { TraceFile } from '../../store/trace-file.ts';
import type { OpenInput } from '../open-input.ts';
import { TraceData } from '../trace-data.ts';

/** What earlier stages of this run have left in memory. It equals what they store, and must not be changed. */
export interface HandedOn {
  rows: { [Table in keyof Rows]?: Rows[Table][] };
  columns: Partial<Columns>;
}

/** For a stage that reads only earlier stages, and so can run on any thread. */
export interface AnalysisContext {
  /** Holds the earlier stages. On a worker, it waits until they are stored. */
  trace: () => TraceFile;
  handedOn: HandedOn;
  /** Released once the stage is stored. */
  arena: Arena;
  onProgress: ReportProgress;
}

/** For a stage that reads the input too. */
export interface StageContext extends AnalysisContext {
  request: OpenRequest;
  input: OpenInput;
  workers: Workers;
}

export const begin = ({ onProgress }: AnalysisContext, phase: string): void =>
  onProgress({ phase, fraction: null });

/** A cache over the earlier stages, which lasts as long as this one. */
export const dataOf = ({ trace, arena, handedOn }: AnalysisContext): TraceData =>
  new TraceData(trace(), arena, handedOn.columns);

export const readRows = <Table extends keyof Rows>(
  { trace, handedOn }: AnalysisContext,
  table: Table,
): Rows[Table][] => handedOn.rows[table] ?? trace().rows(table);

/** A column of an earlier stage, which this one may release early but not change. */
export function readColumn<Name extends keyof Columns>(
  { trace, arena, handedOn }: AnalysisContext,
  name: Name,
): Columns[Name] {
  const column: Columns[Name] | undefined = handedOn.columns[name];
  return column?.buffer instanceof SharedArrayBuffer ? column : arena.own(trace().column(name));
}

export const graphOf = (context: AnalysisContext): Graph => ({
  firstEdge: readColumn(context, 'firstEdge'),
  edgeTarget: readColumn(context, 'edgeTarget'),
});
