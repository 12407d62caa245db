import type { Finding } from '../../../../shared/contract.ts';
import { formatBytes, formatShare } from '../../../../shared/text/format.ts';
import type { HeapEvidence } from '../../../analysis/findings/evidence.ts';
import { isMuchUnused, partsNamed, unusedFinding } from '../../../analysis/findings/unused-memory.ts';
import { NATIVE_PARTS } from '../memory-parts.ts';

const MIN_FREE_BYTES = 10e6;
const MIN_FINALIZING_BYTES = 32e6;

function findFreeChunks(evidence: HeapEvidence): Finding[] {
  const { bytes, resident } = partsNamed(evidence, NATIVE_PARTS.freeInMain, NATIVE_PARTS.freeInOthers);
  if (!isMuchUnused(evidence, resident, MIN_FREE_BYTES)) return [];
  const used =
    evidence.memory?.parts.reduce((sum, part) => sum + (part.kind === 'malloc-used' ? part.bytes : 0), 0) ??
    0;
  const inOthers = partsNamed(evidence, NATIVE_PARTS.freeInOthers).bytes;
  const isOfThreads = inOthers * 2 > bytes;
  return [
    unusedFinding('malloc-free', bytes, {
      title: `\`malloc\` keeps ${formatBytes(bytes)} that is free.`,
      text: `That is ${formatShare(bytes, bytes + used)} of what it has from the system, and about ${formatBytes(resident)} of it was resident. By itself it gives back only the free end of a heap.${isOfThreads ? ` ${formatBytes(inOthers)} is in the arenas of threads, where other threads seldom reuse it.` : ''}`,
      remedy: `It is no leak, and later allocations can reuse it. To give it back, call \`malloc_trim(0)\` after a burst of work${isOfThreads ? ', or set `MALLOC_ARENA_MAX=2`' : ''}.`,
    }),
  ];
}

function findFinalizing(evidence: HeapEvidence): Finding[] {
  const { bytes } = partsNamed(evidence, NATIVE_PARTS.finalizing);
  if (!isMuchUnused(evidence, bytes, MIN_FINALIZING_BYTES)) return [];
  return [
    unusedFinding('foreign-buffers', bytes, {
      title: `${formatBytes(bytes)} from \`malloc\` is waiting for finalizers.`,
      text: 'Only the finalizers of dead objects lead to it. They run after a collection finds those objects dead, and the collector does not count this memory when it decides to collect.',
      remedy:
        'Free large buffers as soon as they are done with, by closing their owners (in Haskell, `finalizeForeignPtr`), or collect more often.',
    }),
  ];
}

export const findFreeMemory = (evidence: HeapEvidence): Finding[] => [
  ...findFreeChunks(evidence),
  ...findFinalizing(evidence),
];
