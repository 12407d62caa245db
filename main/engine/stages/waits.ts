import type { StageResult } from '../../store/trace-file.ts';

export function waitsStage(): StageResult {
  return {};
}
