import type { StageResult } from '../../store/trace-file.ts';

export function findingsStage(): StageResult {
  return {};
}
