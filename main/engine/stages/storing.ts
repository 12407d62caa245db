// Stores a stage's result, and keeps in memory what later stages read most of.
import type { Stage } from '../../../shared/input/ingest.ts';
import type { Arena } from '../../models/arena.ts';
import { shared } from '../../models/columns.ts';
import { COLUMNS, type Columns, type Rows, TABLES } from '../../store/schema.ts';
import type { StageResult, TraceFile } from '../../store/trace-file.ts';
import type { HandedOn } from './context.ts';

/** All that `dominators` and `paths` read, so they can start before the census is stored. */
const SHARED = ['site', 'size', 'firstEdge', 'edgeTarget', 'pathExceptions'] as const;
/** What `findings` read whole. */
const KEPT = ['pathParent', 'pathShape', 'firstReferrer', 'referrer'] as const;

/** Puts a census's graph where every thread can read it. */
export function shareGraph({ rows = {}, columns = {} }: StageResult): HandedOn {
  const graph = Object.fromEntries(
    SHARED.flatMap((name) => (columns[name] ? [[name, shared(columns[name])]] : [])),
  );
  Object.assign(columns, graph);
  return { rows: { sites: rows.sites, siteTallies: rows.siteTallies }, columns: graph };
}

/** Gives the columns that are kept. The others go to the arena. */
export function store(trace: TraceFile, stage: Stage, result: StageResult, arena: Arena): Partial<Columns> {
  const columns = Object.entries(result.columns ?? {}) as [keyof Columns, Columns[keyof Columns]][];
  const declared = [
    ...(Object.keys(result.rows ?? {}) as (keyof Rows)[]).map((table) => TABLES[table]),
    ...columns.map(([name]) => COLUMNS[name]),
  ];
  if (declared.some((one) => one.stage !== stage && one.stage !== 'any'))
    throw new RangeError(`The stage ${stage} stores what is declared for another.`);
  const isKept = (name: string): boolean => KEPT.some((kept) => kept === name);
  for (const [name, column] of columns) if (!isKept(name)) arena.own(column);
  trace.commit(stage, result);
  return Object.fromEntries(columns.filter(([name]) => isKept(name)));
}
