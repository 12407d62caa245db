// Each stage reads the input or earlier stages, and returns what to store. None depends on
// what another left in memory, so an analysis can go on from wherever it stopped.
import { type Stage, STAGES } from '../../../shared/input/ingest.ts';
import type { Snapshot } from '../../models/snapshot.ts';
import type { StageResult } from '../../store/trace-file.ts';
import { ANALYSES } from './analyses.ts';
import { censusStage } from './census.ts';
import type { StageContext } from './context.ts';
import { findingsStage } from './findings.ts';
import { threadsStage } from './threads.ts';
import { timelineStage } from './timeline.ts';
import { waitsStage } from './waits.ts';

interface Step {
  /** Its queries need these too, so it counts as stored only once they are. */
  needs: Stage[];
  /** It is quicker after this one, if that is wanted too. */
  follows?: Stage;
  /** Without a heap it is stored empty. */
  onHeap: boolean;
  /** It reads only the shared graph, so a worker can start it as soon as the heap is traced. */
  startsEarly?: boolean;
  run(context: StageContext): StageResult | Promise<StageResult>;
}

export const PLAN: Record<Stage, Step> = {
  threads: { needs: [], onHeap: false, run: threadsStage },
  timeline: { needs: ['threads'], onHeap: false, run: timelineStage },
  census: { needs: ['threads'], onHeap: true, run: censusStage },
  dominators: { needs: ['census'], onHeap: true, startsEarly: true, run: ANALYSES.dominators },
  paths: { needs: ['dominators'], onHeap: true, startsEarly: true, run: ANALYSES.paths },
  waits: { needs: ['census'], follows: 'paths', onHeap: false, run: waitsStage },
  findings: { needs: ['paths', 'waits', 'timeline'], onHeap: false, run: findingsStage },
  sets: { needs: ['paths'], onHeap: true, run: ANALYSES.sets },
};

/** A stage and all that it needs, in order; every stage if none is given. */
export function stagesFor(wanted: Stage | undefined, snapshot?: Snapshot): Stage[] {
  if (wanted === 'waits' && snapshot?.hasNoHeapWaits) return ['threads', 'waits'];
  const needed = new Set<Stage>(wanted ? [wanted] : STAGES);
  for (const stage of needed) for (const earlier of PLAN[stage].needs) needed.add(earlier);
  return STAGES.filter((stage) => needed.has(stage));
}
