// Memory that Python has, but that no live object uses.
import type { Finding } from '../../../../shared/contract.ts';
import { formatBytes } from '../../../../shared/text/format.ts';
import type { HeapEvidence } from '../../../analysis/findings/evidence.ts';
import { isMuchUnused, partsNamed, unusedFinding } from '../../../analysis/findings/unused-memory.ts';
import { PYTHON_PARTS } from '../memory-parts.ts';

const MIN_BYTES = 32e6;

export function findUnusedMemory(evidence: HeapEvidence): Finding[] {
  const [live, garbage, free] = [PYTHON_PARTS.live, PYTHON_PARTS.garbage, PYTHON_PARTS.free].map((name) =>
    partsNamed(evidence, name),
  );
  const beside = `Live objects take ${formatBytes(live.bytes)}.`;
  return [
    isMuchUnused(evidence, garbage.bytes, MIN_BYTES) &&
      unusedFinding('uncollected-cycles', garbage.bytes, {
        title: `${formatBytes(garbage.bytes)} is garbage that reference cycles keep until a collection.`,
        text: `Python starts collections by the number of new objects, whatever their size. ${beside}`,
        remedy:
          'Check that nothing has called `gc.disable()`, or `gc.freeze()` too late. Break the cycles around large values, for example with `weakref`, or call `gc.collect()` after a burst of work.',
      }),
    isMuchUnused(evidence, free.resident, Math.max(MIN_BYTES, live.bytes)) &&
      unusedFinding('collector-spare', free.bytes, {
        title: `Python’s allocator keeps ${formatBytes(free.bytes)} that is free.`,
        text: `It is no leak: there were more small objects earlier, and later ones reuse their space. ${beside}`,
        remedy:
          'Lower the peak, for example by streaming what is now loaded whole, or do such work in a process that then ends.',
      }),
  ].filter((finding) => finding !== false);
}
