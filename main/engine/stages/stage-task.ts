// Runs and stores one stage on a worker.
import { Arena } from '../../models/arena.ts';
import type { Task } from '../../parallel/workers.ts';
import type { Columns } from '../../store/schema.ts';
import { TraceFile } from '../../store/trace-file.ts';
import { ANALYSES, type Analysis } from './analyses.ts';
import type { HandedOn } from './context.ts';
import { store } from './storing.ts';

export interface StageOrder {
  stage: Analysis;
  tracePath: string;
  handedOn: HandedOn;
  /** Shared. Its one value stays 0 until the census is stored. */
  isCensusStored: Int32Array;
}

export const STAGE_TASK: Task<StageOrder, Partial<Columns>> = {
  name: 'stage',
  run({ stage, tracePath, handedOn, isCensusStored }, onProgress) {
    const arena = new Arena();
    let opened: TraceFile | undefined;
    const trace = (): TraceFile => {
      Atomics.wait(isCensusStored, 0, 0);
      return (opened ??= new TraceFile(tracePath, 'existing'));
    };
    try {
      const result = ANALYSES[stage]({ trace, handedOn, arena, onProgress });
      return store(trace(), stage, result, arena);
    } finally {
      opened?.close();
      arena.releaseAll();
    }
  },
};
