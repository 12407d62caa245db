// Findings on samples are worked out when they are asked for, so that an export's come from its own redacted names.
import type { FindingRule } from '../../../shared/contract.ts';
import { judgeSamples, type SampleVerdict } from '../../analysis/findings/samples/sample-findings.ts';
import type { TraceData } from '../trace-data.ts';
import { type CallsCache, cutEndings } from './call-trees.ts';

export function sampleVerdict(data: TraceData, cache: CallsCache): SampleVerdict {
  // The samples of a heap snapshot say where its objects were made, which its own findings cover.
  if (data.rows('profiles').length === 0 || data.rows('origin')[0].hasHeap)
    return { findings: [], quiet: null };
  const has = (rule: FindingRule): boolean => data.rows('findings').some((finding) => finding.rule === rule);
  const verdict = judgeSamples(
    {
      frames: data.rows('frames'),
      frameFunction: data.column('frameFunction'),
      stacks: data.stacks(),
      roles: cache.roles(),
      profiles: cache.profiles(),
      isCut: cutEndings(data),
      threadLabels: data.rows('sampledThreads').map(({ label }) => label),
      sampleStack: data.column('sampleStack'),
      sampleThread: data.column('sampleThread'),
      sampleProfile: data.column('sampleProfile'),
      sampleEnding: data.column('sampleEnding'),
      sampleWeight: data.column('sampleWeight'),
    },
    data.column('sampleTime'),
    has('low-productivity'),
  );
  // A deadlock is why there are few samples, and recording for longer would not help.
  return has('deadlock') ? { ...verdict, quiet: null } : verdict;
}
