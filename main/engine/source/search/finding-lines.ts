// A dump has no line for the statement that stores a value or starts a thread. Where the source is at hand, a search
// leads to some.
import type { Finding } from '../../../../shared/contract.ts';
import { formatLocation } from '../../../../shared/text/format.ts';
import { usesInHaskell } from './haskell.ts';
import { usesOfHolder } from './holders.ts';
import { threadStarts } from './java-threads.ts';
import type { Program, Use } from './lines.ts';
import { awaitsIn, writesToStreams } from './scripts.ts';

const MAX_FACTS = 6;
/** Fewer threads are more likely one pool, and no leak. */
const MIN_LEAKED_THREADS = 20;
/** The same where a `ThreadLocal` already explains their memory. */
const MIN_BESIDE_KEY = 50;

/** One of the threads of a finding that is about how many there are. */
function leakedThread({
  rule,
  kind,
  threads,
  heapClaims,
  holderName,
  evidence,
}: Finding): number | undefined {
  if (rule === 'stuck-threads')
    return kind === 'deadlock' || (threads?.length ?? 0) < MIN_LEAKED_THREADS ? undefined : threads?.[0];
  const held = heapClaims?.find((claim) => claim.claim === 'charged')?.held ?? [];
  if (
    held.filter(({ holder }) => holder.by === 'thread').length <
    (holderName ? MIN_BESIDE_KEY : MIN_LEAKED_THREADS)
  )
    return undefined;
  return evidence.flatMap(({ subject }) => (subject?.kind === 'thread' ? subject.thread : [])).at(0);
}

function search(finding: Finding, program: Program): { uses: Use[]; replacesLine: boolean } {
  const { location, entryFile, entryName, rule, kind, heapClaims } = finding;
  const isOfThreads = rule === 'deadlock' || rule === 'stuck-threads';
  if (!isOfThreads && !heapClaims) return { uses: [], replacesLine: false };
  // A line that a compiler recorded is better than a guess.
  if (/\.l?hs$/.test((location ?? entryFile ?? program.files().at(0))?.file ?? ''))
    return { uses: usesInHaskell(finding, program), replacesLine: !location };
  if (rule === 'unsent-writes') {
    const named = usesOfHolder(finding, program.source);
    return { uses: named.length > 0 ? named : writesToStreams(program), replacesLine: true };
  }
  if (rule === 'suspended-calls')
    return {
      uses: [...awaitsIn(finding, program), ...usesOfHolder(finding, program.source)],
      replacesLine: false,
    };
  const thread = leakedThread(finding);
  const starts = thread === undefined ? [] : threadStarts(thread, program);
  if (isOfThreads) return { uses: starts, replacesLine: !location || kind === 'leak' };
  const isOfClosures = rule === 'captured' && (!entryName || entryName.startsWith('`function '));
  return {
    uses: [...starts, ...usesOfHolder(finding, program.source)],
    replacesLine: !location || !isOfClosures,
  };
}

export function withSourceLines(finding: Finding, program: Program): Finding {
  const { uses, replacesLine } = search(finding, program);
  const first = uses.at(0);
  if (!first) return finding;
  const byLine = Map.groupBy(uses, ({ location }) => formatLocation(location));
  if (!replacesLine && finding.location) byLine.delete(formatLocation(finding.location));
  const facts = Array.from(byLine.values().take(MAX_FACTS), ([{ location, does }]) => ({
    text: `By a search of the source, ${formatLocation(location)} ${does}`,
    location,
    subject: null,
  }));
  return {
    ...finding,
    evidence: [...finding.evidence, ...facts],
    ...(replacesLine &&
      !first.isOneOfMany && {
        location: first.location,
        locationLabel: `a guess from the source: this ${first.does}`,
      }),
  };
}
