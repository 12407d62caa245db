// The long stages that read only earlier stages. They need no input, so any thread can run them.
import type { StageResult } from '../../store/trace-file.ts';
import type { AnalysisContext } from './context.ts';
import { dominatorsStage } from './dominators.ts';
import { pathsStage } from './paths.ts';
import { setsStage } from './sets.ts';

export const ANALYSES = {
  dominators: dominatorsStage,
  paths: pathsStage,
  sets: setsStage,
} satisfies Record<string, (context: AnalysisContext) => StageResult>;

export type Analysis = keyof typeof ANALYSES;

export const isAnalysis = (stage: string): stage is Analysis => stage in ANALYSES;
