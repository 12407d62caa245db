// What each known cause adds to a finding on memory, and its remedy.
import type { Finding, Subject } from '../../../../shared/contract.ts';
import type { HeapClaim } from '../../../../shared/contract/heap-claims.ts';
import { formatBytes, formatCount, plural } from '../../../../shared/text/format.ts';
import { fact, type HeapEvidence, siteOf } from '../evidence.ts';
import { describeThread, threadFact } from '../thread-places.ts';
import type { Claim } from './causes.ts';
import { type Line, lineOf } from './finding-lines.ts';
import { madeAt, madeHere, nameOf, withArticle } from './holder-words.ts';

interface Explanation extends Pick<Finding, 'rule' | 'remedy'> {
  text: string;
  facts: Finding['evidence'];
  line: Line | null;
}

/** What the finding says besides. */
export interface Context {
  evidence: HeapEvidence;
  charged: Claim<'charged'>;
  entries: Claim<'entries'>;
  isSole: boolean;
}

export const objectAt = (object: number): Subject => ({ kind: 'object', object });

function unread(
  { evidence, charged, isSole }: Context,
  { count, reader, first }: Claim<'unread'>,
): Explanation {
  const who =
    reader === null ? '' : ` Only one thread can reach the first: ${describeThread(evidence, reader)}.`;
  const { holder } = charged.held[0];
  const channel =
    holder.by === 'variable' && holder.referrer !== null ? siteOf(evidence, holder.referrer) : null;
  return {
    rule: 'unread-channel',
    text: `They are in a channel, where ${isSole ? '' : 'at least '}${plural(count, 'item has', 'items have')} not been read.${who}`,
    remedy:
      'Read from every copy of the channel, or drop it: one that nobody reads keeps all that is written. Write to `newBroadcastTChan`, and bound a queue with `TBQueue`.',
    facts: [
      fact('The first cell', null, objectAt(first)),
      ...(reader === null ? [] : [threadFact(evidence, reader)]),
    ],
    line:
      channel?.category === 'data' ? lineOf(channel, `the ${channel.name} is ${madeHere(evidence)}`) : null,
  };
}

function queued({ evidence }: Context, { queue }: Claim<'queued'>): Explanation {
  return {
    rule: 'unread-channel',
    text: `They are in ${withArticle(nameOf(siteOf(evidence, queue)))}, and have not been read.`,
    remedy:
      'See in Threads whether its reader has ended or is stuck, and `link` it to its parent. A `TBQueue` with a small bound makes writers wait instead.',
    facts: [fact('The queue', siteOf(evidence, queue), objectAt(queue))],
    line: null,
  };
}

const UNSENT: Explanation = {
  rule: 'unsent-writes',
  text: 'Most of it is reached through the buffer of a writable stream, which keeps the writes that it has not finished.',
  remedy:
    'Its reader is slower than its writer. Stop when `write` returns false and go on at `drain`, or use `pipeline`. For a WebSocket, watch `bufferedAmount`, and close a client that falls behind.',
  facts: [],
  line: null,
};

function chain({ evidence, entries }: Context, { site, count, longest, last }: Claim<'chain'>): Explanation {
  const thunk = evidence.sites[site];
  const isKnown = thunk.mergeKey === evidence.sites[entries.sites[0]].mergeKey;
  const among =
    isKnown || !thunk.location
      ? ''
      : ` Among them are ${formatCount(count)} ${nameOf(thunk)}${madeAt(evidence, thunk.location)}.`;
  return {
    rule: 'thunk-chain',
    text: `Unevaluated thunks each wait for the one before, up to ${formatCount(longest)} in a row.${among}`,
    remedy:
      "Evaluate each value as it is stored: `$!`, `modifyIORef'`, `modifyTVar'`, `foldl'`, a container’s `Strict` module, and strict fields in the accumulator.",
    facts: [fact('The innermost thunk of the longest chain', null, objectAt(last))],
    line: lineOf(thunk, madeHere(evidence)),
  };
}

function captured({ evidence, entries }: Context, { site, count, bytes }: Claim<'captured'>): Explanation {
  const own = evidence.sites[site];
  const keep = `keep ${formatBytes(bytes)}, about ${formatBytes(Math.round(bytes / count))} each.`;
  const place = { facts: [], line: lineOf(own, madeHere(evidence)) };
  if (own.category !== 'function') {
    return {
      rule: 'sliced-strings',
      text: `${plural(count, 'sliced string')} ${keep} A slice keeps the whole string that it was cut from; the dump does not say how much of it the slice shows.`,
      remedy: `Copy a short part that is to be kept, as \`structuredClone(part)\` does. ${evidence.traits.wording.accumulation}`,
      ...place,
    };
  }
  const isKnown = own.mergeKey === evidence.sites[entries.sites[0]].mergeKey && count === entries.count;
  const closures = isKnown
    ? 'These closures'
    : `${plural(count, 'closure')} (${nameOf(own)}${madeAt(evidence, own.location)})`;
  return {
    rule: 'captured',
    text: `${closures} ${keep}`,
    remedy:
      'Remove each listener, timer or callback when it is done with. Take what it needs out of the large value first, so that it captures only that.',
    ...place,
  };
}

function unevaluated(
  { evidence }: Context,
  { site, recordSites, records, count, bytes }: Claim<'unevaluated'>,
): Explanation {
  const [thunk, record] = [evidence.sites[site], evidence.sites[recordSites[0]]];
  const [from, isField] = [madeAt(evidence, thunk.location), record.category === 'data'];
  const share = `${count === records ? 'every one' : formatCount(count)} of ${formatCount(records)}`;
  return {
    rule: 'lazy-field',
    text: `In ${share} ${nameOf(record)}${isField ? '' : ' nodes'}, a ${isField ? 'field' : 'value'} is an unevaluated thunk (${nameOf(thunk)}${from}). Those thunks keep ${formatBytes(bytes)}.`,
    remedy: `${isField ? 'Make that field strict with `!`' : 'Use the collection’s `Strict` module'}, or evaluate the value before it is stored. ${evidence.traits.wording.accumulation}`,
    facts: thunk.location ? [fact(`The thunks${from}`, thunk, null)] : [],
    line: lineOf(thunk, madeHere(evidence)),
  };
}

function firstCause(context: Context, claims: HeapClaim[]): Explanation | null {
  for (const claim of claims) {
    if (claim.claim === 'unread') return unread(context, claim);
    if (claim.claim === 'queued') return queued(context, claim);
    if (claim.claim === 'unsent') return UNSENT;
    if (claim.claim === 'chain') return chain(context, claim);
    if (claim.claim === 'captured') return captured(context, claim);
    if (claim.claim === 'unevaluated') return unevaluated(context, claim);
  }
  return null;
}

/** Null if no claim is of a cause. */
export function explainCause(context: Context, claims: HeapClaim[]): Explanation | null {
  const [cause, outer] = [firstCause(context, claims), claims.find((one) => one.claim === 'outer-thunk')];
  if (!cause || !outer) return cause;
  const { evidence } = context;
  const thunk = siteOf(evidence, outer.object);
  return {
    ...cause,
    text: `${cause.text} The way to one of them passes an outer thunk${madeAt(evidence, thunk.location)}.`,
    facts: [fact('The outer thunk', thunk, objectAt(outer.object)), ...cause.facts],
    line: lineOf(thunk, `the outer thunk is ${madeHere(evidence)}`),
  };
}
