import { findAll } from '../../analysis/findings/findings.ts';
import { RUNTIME_RULES } from '../../runtimes/runtimes.ts';
import type { StageResult } from '../../store/trace-file.ts';
import { joinBands } from './band-findings.ts';
import { begin, dataOf, type StageContext } from './context.ts';
import { evidenceOf, heapEvidence } from './heap-evidence.ts';

export function findingsStage(context: StageContext): StageResult {
  begin(context, 'Looking for what stands out');
  const { snapshot } = context.input;
  const data = dataOf(context);
  const evidence = evidenceOf(data);
  const found = findAll(
    evidence,
    snapshot.readHeap ? heapEvidence(evidence, data, snapshot) : null,
    RUNTIME_RULES,
    snapshot.shared?.findings(),
    data.rows('timeline').length > 0 ? data : null,
  );
  const { findings, warnings } = joinBands(data, found);
  return { rows: { findings }, warnings };
}
