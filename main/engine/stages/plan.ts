// Each stage reads the input or earlier stages, and returns what to store. None depends on
// what another left in memory, so an analysis can go on from wherever it stopped.
import { type Stage, STAGES } from '../../../shared/input/ingest.ts';
import type { Snapshot } from '../../models/snapshot.ts';
import { COLUMNS, type Columns, type Rows, TABLES } from '../../store/schema.ts';
import type { StageResult } from '../../store/trace-file.ts';
import { censusStage } from './census.ts';
import type { StageContext } from './context.ts';
import { dominatorsStage } from './dominators.ts';
import { findingsStage } from './findings.ts';
import { pathsStage } from './paths.ts';
import { setsStage } from './sets.ts';
import { threadsStage } from './threads.ts';
import { timelineStage } from './timeline.ts';
import { waitsStage } from './waits.ts';

interface Step {
  needs: Stage[];
  /** Without a heap it is stored empty. */
  onHeap: boolean;
  run(context: StageContext): StageResult;
}

const PLAN: Record<Stage, Step> = {
  threads: { needs: [], onHeap: false, run: threadsStage },
  timeline: { needs: ['threads'], onHeap: false, run: timelineStage },
  census: { needs: ['threads'], onHeap: true, run: censusStage },
  dominators: { needs: ['census'], onHeap: true, run: dominatorsStage },
  paths: { needs: ['dominators'], onHeap: true, run: pathsStage },
  waits: { needs: ['census'], onHeap: false, run: waitsStage },
  findings: { needs: ['paths', 'waits', 'timeline'], onHeap: false, run: findingsStage },
  sets: { needs: ['paths'], onHeap: true, run: setsStage },
};

/** A stage and all that it needs, in order; every stage if none is given. */
export function stagesFor(wanted: Stage | undefined, snapshot?: Snapshot): Stage[] {
  if (wanted === 'waits' && snapshot?.hasNoHeapWaits) return ['threads', 'waits'];
  const needed = new Set<Stage>(wanted ? [wanted] : STAGES);
  for (const stage of needed) for (const earlier of PLAN[stage].needs) needed.add(earlier);
  return STAGES.filter((stage) => needed.has(stage));
}

export function runStage(stage: Stage, context: StageContext): StageResult {
  const result = PLAN[stage].onHeap && !context.input.snapshot.readHeap ? {} : PLAN[stage].run(context);
  const declared = [
    ...(Object.keys(result.rows ?? {}) as (keyof Rows)[]).map((table) => TABLES[table]),
    ...(Object.keys(result.columns ?? {}) as (keyof Columns)[]).map((name) => COLUMNS[name]),
  ];
  if (declared.some((one) => one.stage !== stage && one.stage !== 'any'))
    throw new RangeError(`The stage ${stage} stores what is declared for another.`);
  return result;
}
