import type { StageResult } from '../../store/trace-file.ts';

export function setsStage(): StageResult {
  return {};
}
