// One finding for each holder that stands out, with every cause that is known of it.
import type { Finding } from '../../../../shared/contract.ts';
import type { HeapClaim } from '../../../../shared/contract/heap-claims.ts';
import { type HeapEvidence, siteOf } from '../evidence.ts';
import type { RuntimeRules } from '../runtime-rules.ts';
import { CAPTURED } from './causes.ts';
import { claimsOn } from './claims.ts';
import { findDuplicates } from './duplicates.ts';
import { type Pile, Piles } from './piles.ts';
import { writeFinding, writeHolding } from './sentences.ts';
import { type Examined, examinePiles } from './shared-entries.ts';
import { findSuspects, suspectSites } from './suspects.ts';

/** What the contents of a pile's objects show is a part of its finding. It stays a leak: less waste only slows growth. */
function withWaste(pile: Finding, waste: Finding): Finding {
  // Slices are a cause of their own. Copies are only a part of what leaks.
  const isCause = waste.rule !== 'duplicates';
  const isMost = isCause && (waste.bytes ?? 0) * 2 >= (pile.bytes ?? 0);
  const { location, locationLabel } = (isMost || !pile.location) && waste.location ? waste : pile;
  return {
    ...pile,
    rule: waste.rule,
    text: `${pile.text} ${waste.title} ${waste.text}`,
    evidence: (isCause ? [waste, pile] : [pile, waste]).flatMap(({ evidence }) => evidence),
    remedy: (isCause ? [waste, pile] : [pile, waste]).map(({ remedy }) => remedy).join(' '),
    location,
    locationLabel,
    subject: waste.subject,
  };
}

/** The finding on threads that already speaks of most of a pile's, if there is one. */
function findingOnThreads(evidence: HeapEvidence, { held }: Pile, onThreads: Finding[]): Finding | undefined {
  const { threadObject, threads } = evidence;
  const isDeep = (finding: Finding): boolean => finding.rule === 'deep-stack';
  const threadOf = (start: number): number => {
    let object = start;
    while (object > 0 && siteOf(evidence, object).category !== 'thread')
      object = evidence.pathParent()[object];
    return object;
  };
  if (held[0].holder.by !== 'thread' && held[0].holder.by !== 'call') return undefined;
  const own = new Set(held.map(({ object }) => threadOf(object)));
  return onThreads.find((finding) => {
    const { subject } = finding;
    const members =
      isDeep(finding) && subject?.kind === 'thread'
        ? [subject.thread]
        : finding.kind === 'deadlock'
          ? []
          : (finding.threads ?? []);
    const isOwn = (thread: number): boolean => thread < threads.length && own.has(threadObject[thread]);
    return (isDeep(finding) || own.size > 1) && members.filter(isOwn).length * 2 > own.size;
  });
}

function withMemory(finding: Finding, claims: HeapClaim[], pile: Pile, evidence: HeapEvidence): Finding {
  // A deep stack's figure has all that its calls hold.
  if (finding.rule === 'deep-stack') return finding;
  return {
    ...finding,
    bytes: (finding.bytes ?? 0) + pile.bytes,
    text: `${finding.text} ${writeHolding(evidence, claims)}`,
    heapClaims: [...(finding.heapClaims ?? []), ...claims],
  };
}

/**
 * The findings on memory, and `onThreads` with the memory that their threads hold.
 * `saved` came with the input, since they need the contents of objects.
 */
export function withHeapFindings(
  evidence: HeapEvidence,
  rules: RuntimeRules[],
  onThreads: Finding[],
  saved: Finding[],
): Finding[] {
  const causes = [CAPTURED, ...rules.flatMap((runtime) => runtime.causes ?? [])];
  const piles = new Piles(evidence);
  const examined = examinePiles(evidence, piles);
  const candidates = new Set(examined.map(({ pile }) => pile));
  const pileAt = (object: number): Pile | null =>
    candidates.has(piles.at(object)) ? piles.at(object) : null;
  const wastes = Map.groupBy(
    [
      ...rules.flatMap((runtime) => runtime.findWaste?.(evidence, pileAt) ?? []),
      ...findDuplicates(evidence, pileAt),
      ...saved,
    ],
    ({ subject }) => (subject?.kind === 'object' ? pileAt(subject.object) : null),
  );
  const suspects = suspectSites(evidence);
  const isOfSuspects = ({ entries }: Examined): boolean => suspects.has(entries.sites[0]);

  const findings = [...onThreads];
  const blamed = new Set<Pile>();
  for (const one of examined.filter((pile) => !isOfSuspects(pile))) {
    const waste = wastes.get(one.pile) ?? [];
    const claims = claimsOn(evidence, piles, one, causes, waste.length > 0);
    if (claims.length === 0) continue;
    blamed.add(one.pile);
    const plain = writeFinding(evidence, claims, causes);
    const crowd = findingOnThreads(evidence, one.pile, findings);
    // One that was sent as a leak has been joined already.
    const joined = waste.find(({ kind }) => kind === 'leak');
    if (crowd) findings[findings.indexOf(crowd)] = withMemory(crowd, claims, one.pile, evidence);
    else findings.push(joined ? { ...plain, ...joined } : waste.reduce(withWaste, plain));
  }
  findings.push(...(wastes.get(null) ?? []), ...findSuspects(evidence, piles, blamed));
  piles.release();
  return rules.reduce((all, runtime) => runtime.amendFindings?.(evidence, all) ?? all, findings);
}
