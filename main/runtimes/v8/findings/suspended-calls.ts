// JavaScript has no threads to pile up. What waits is an async call, kept alive by whatever can resolve its promise.
import type { Finding } from '../../../../shared/contract.ts';
import type { Claim, Held } from '../../../../shared/contract/heap-claims.ts';
import { formatLocation, plural } from '../../../../shared/text/format.ts';
import { fact, type HeapEvidence, objectAt, siteOf } from '../../../analysis/findings/evidence.ts';
import { holderInSource } from '../../../analysis/findings/heap/finding-lines.ts';
import { holderPhrase } from '../../../analysis/findings/heap/holder-words.ts';
import { declaringSite, directHolder, isNamedByProgram } from '../../../analysis/findings/heap/holders.ts';
import { isProgramSite } from '../../../analysis/findings/heap/makeup.ts';
import { referrersTo } from '../../../models/referrers.ts';
import { ROOT } from '../../../models/heap.ts';

/** V8 keeps the state of an async call in the same object as a generator's. */
const CALL_STATE = 'Generator';
const MIN_CALLS = 20;
const MAX_FUNCTIONS = 3;
const MAX_STEPS_UP = 40;

interface Call {
  call: number;
  /** The nearest on its path. */
  collection: number;
  steps: number;
}

function suspendedCalls(evidence: HeapEvidence): Call[] {
  const isCall = evidence.sites.map(
    (site, index) =>
      site.name === CALL_STATE && isProgramSite(site) && evidence.tallies[index].count >= MIN_CALLS,
  );
  if (!isCall.includes(true)) return [];
  const [site, parent] = [evidence.site(), evidence.pathParent()];
  // An `await` makes a scope of its own, which has no name for the call.
  const isAwait = (scope: number, call: number): boolean =>
    siteOf(evidence, scope).category === 'mutable' && evidence.referenceName(scope, call) === null;
  const calls: Call[] = [];
  for (let call = 1; call < site.length; call++) {
    if (!isCall[site[call]] || !referrersTo(evidence.referrers(), call).some((from) => isAwait(from, call)))
      continue;
    for (
      let step = parent[call], steps = 0;
      step !== ROOT && steps < MAX_STEPS_UP;
      step = parent[step], steps++
    ) {
      const { category, plumbing } = siteOf(evidence, step);
      if (category !== 'collection' || plumbing) continue;
      calls.push({ call, collection: step, steps });
      break;
    }
  }
  return calls;
}

/** For each collection of the program's through which many calls are reached: those of each function, innermost first. */
function claimsOnSuspendedCalls(evidence: HeapEvidence): Claim<'suspended'>[][] {
  return [...Map.groupBy(suspendedCalls(evidence), ({ collection }) => collection)].flatMap(
    ([object, calls]) => {
      const holder = calls.length < MIN_CALLS ? null : directHolder(evidence, object);
      if (!holder || !isNamedByProgram(evidence, holder)) return [];
      const claims = [...Map.groupBy(calls, ({ call }) => evidence.site()[call])]
        .filter(([, { length }]) => length >= MIN_CALLS)
        .sort(([, [a]], [, [b]]) => a.steps - b.steps)
        .slice(0, MAX_FUNCTIONS)
        .map(([site, same]) => ({
          claim: 'suspended' as const,
          site,
          count: same.length,
          example: same[0].call,
          from: { object, holder },
        }));
      return claims.length > 0 ? [claims] : [];
    },
  );
}

/** `pile` is the finding on the same holder's memory, if there is one. */
function writeSuspendedCalls(evidence: HeapEvidence, claims: Claim<'suspended'>[], pile?: Finding): Finding {
  const [{ from, count, example }] = claims;
  const functions = claims.map(({ site }) => evidence.sites[site]);
  const holder = holderPhrase(evidence, from);
  const file =
    from.holder.by === 'field' ? declaringSite(evidence, from.holder.steps[0]).location?.file : undefined;
  // The innermost is often the semaphore's or pool's own method.
  const caller = functions.find(({ location }) => location?.file !== file) ?? functions[0];
  const facts = claims.map((claim, at) => {
    const { location } = functions[at];
    const calls = `${plural(claim.count, 'call')} of the function${location ? ` at ${formatLocation(location)}` : ''}`;
    return fact(calls, functions[at], objectAt(claim.example));
  });
  const sentence = `${plural(count, 'async call')} are suspended at an \`await\``;
  const own = {
    rule: 'suspended-calls' as const,
    remedy:
      'If this is a queue for a lock or a pool, release it in a `finally` block, so that no exception loses it. Give the wait a timeout, and bound the queue.',
    location: caller.location,
    locationLabel: 'the async function is defined here',
  };
  if (pile) {
    return {
      ...pile,
      ...own,
      text: `${pile.text} It leads to ${plural(count, 'async call')} that are suspended at an \`await\`.`,
      evidence: [...facts, ...pile.evidence],
      heapClaims: [...(pile.heapClaims ?? []), ...claims],
    };
  }
  return {
    ...own,
    kind: 'contention',
    title: `${sentence}, and ${holder} leads to them.`,
    text: 'It probably keeps what would resolve their promises. One snapshot does not show how long they have waited.',
    evidence: [...facts, fact(`The holder: ${holder}`, null, objectAt(from.object))],
    bytes: null,
    ...holderInSource(evidence, from),
    subject: objectAt(example),
    deadlock: null,
    heapClaims: claims,
  };
}

export function withSuspendedCalls(evidence: HeapEvidence, earlier: Finding[]): Finding[] {
  const findings = [...earlier];
  for (const claims of claimsOnSuspendedCalls(evidence)) {
    const isHolder = ({ object }: Held): boolean => object === claims[0].from.object;
    const at = findings.findIndex(({ heapClaims }) =>
      heapClaims?.some((one) => one.claim === 'charged' && one.held.some(isHolder)),
    );
    if (at < 0) findings.push(writeSuspendedCalls(evidence, claims));
    else findings[at] = writeSuspendedCalls(evidence, claims, findings[at]);
  }
  return findings;
}
