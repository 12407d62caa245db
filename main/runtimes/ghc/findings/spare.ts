// Memory that the collector has but does not use. A copying collection needs about twice the live heap, so that much is usual.
import type { Finding } from '../../../../shared/contract.ts';
import { formatBytes } from '../../../../shared/text/format.ts';
import type { HeapEvidence } from '../../../analysis/findings/evidence.ts';
import { isMuchUnused, partsNamed, unusedFinding } from '../../../analysis/findings/unused-memory.ts';
import { GHC_PARTS } from '../memory-parts.ts';

const MIN_BYTES = 48e6;
const USUAL_FACTOR = 3;

const SPARE = [
  {
    part: GHC_PARTS.free,
    title: (size: string) => `GHC keeps ${size} of free blocks.`,
    remedy:
      'The heap was larger earlier, or `-H` asks for this much. GHC gives free blocks back over several major collections; since 9.2, `+RTS -Fd1` makes that faster.',
  },
  {
    part: GHC_PARTS.nursery,
    title: (size: string) => `GHC’s nursery takes ${size}.`,
    remedy:
      'It is `-A` for each capability of `-N`. Lower either if the memory matters more than the time in collections.',
  },
  {
    part: GHC_PARTS.returned,
    title: (size: string) => `About ${size} that GHC has returned is still resident.`,
    remedy:
      'The system takes such pages only when it runs short, so they count in RSS but cause no shortage. `+RTS --disable-delayed-os-memory-return` makes RSS fall at once.',
  },
];

export function findSpareMemory(evidence: HeapEvidence): Finding[] {
  const live = partsNamed(evidence, GHC_PARTS.live, GHC_PARTS.pinned).bytes;
  return SPARE.flatMap(({ part, title, remedy }) => {
    const { bytes, resident } = partsNamed(evidence, part);
    if (
      !isMuchUnused(
        evidence,
        Math.min(resident, evidence.memory?.resident ?? 0),
        Math.max(MIN_BYTES, live * USUAL_FACTOR),
      )
    )
      return [];
    const text = `It is no leak: live objects and their pinned blocks take ${formatBytes(live)}.`;
    return unusedFinding('collector-spare', bytes, { title: title(formatBytes(bytes)), text, remedy });
  });
}
