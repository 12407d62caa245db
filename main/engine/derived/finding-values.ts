// Values that a finding quotes. They are added when it is read: they are never stored, and an export has them only
// if it has values.
import type { Finding } from '../../../shared/contract.ts';
import { type Claim, claimNamed } from '../../../shared/contract/heap-claims.ts';
import { unlessDamaged } from '../../../shared/input/problems.ts';
import { code } from '../../../shared/text/names.ts';
import { shortened } from '../../../shared/text/quoting.ts';
import { threadName } from '../../../shared/text/threads.ts';
import type { Collection, Entry, Item } from '../../models/collections.ts';
import type { Contents } from '../../models/contents.ts';
import type { TraceData } from '../trace-data.ts';
import { collectionAt, itemText } from './collections.ts';
import { strongTargets } from './edges.ts';
import { tellingLocal } from './telling-locals.ts';

const MAX_TARGETS = 8;
const SAMPLED_ENTRIES = 3;
const MAX_SAMPLE_CHARACTERS = 60;
/** Such as a cache class around a synchronised view of a map. */
const MAX_WRAPPERS = 3;
const MAX_PARTS = 32;
const MAX_THREADS = 4;
/** The usual names of what a structure is built of. */
const PART_NAME = /(Node|Segment|Bucket|(^|\.)Entry|Stripe)(\[\])*$/;

/** Text says more than numbers, so a block without any gives that of one that it points to. */
function blockSample(object: number, data: TraceData, contents: Contents): string | null {
  const [own, ...others] = [object, ...strongTargets(data, object, MAX_TARGETS)].map((one) =>
    contents.preview(data.cell('address', one), one),
  );
  const text = own?.startsWith('"') ? undefined : others.find((preview) => preview?.startsWith('"'));
  return text ? `One points to ${code(text)}` : own ? `One has ${code(own)}` : null;
}

/** Contents tell what a block without a type is. */
function withBlockSamples(finding: Finding, data: TraceData, contents: Contents): Finding {
  const evidence = finding.evidence.map((fact) => {
    const sample = fact.subject?.kind === 'object' && blockSample(fact.subject.object, data, contents);
    return sample ? { ...fact, text: `${fact.text}. ${sample}` } : fact;
  });
  return { ...finding, evidence };
}

/** The collection that `start` is, or that has most of what `start` retains, with its first entries. */
function mainCollection(
  start: number,
  except: number[],
  data: TraceData,
  contents: Contents,
): { object: number; kind: Collection['kind']; first: Entry[] } | null {
  const retained = (one: Item): number => (typeof one === 'number' ? data.cell('retained', one) : 0);
  const isPart = ({ key, value }: Entry): boolean =>
    key === null && typeof value === 'number' && PART_NAME.test(data.siteOf(value).name);
  for (let object = start, depth = 0, isInField = false; depth <= MAX_WRAPPERS; depth++) {
    // A variable passes for what it holds, which may be another finding's.
    const isVariable = data.siteOf(object).category === 'mutable';
    const reached = [object, ...(isVariable ? strongTargets(data, object, MAX_PARTS) : [])];
    if (reached.some((one) => except.includes(one))) return null;
    const collection = collectionAt(data, contents, object);
    const first = collection?.entries().take(MAX_PARTS).toArray() ?? [];
    const parts = collection ? first.map(({ value }) => value) : strongTargets(data, object, MAX_PARTS);
    // A value that is larger than its collection is not in it alone.
    const inner = parts.find(
      (part) => 2 * retained(part) > retained(start) && retained(part) < retained(object),
    );
    if (typeof inner !== 'number') {
      // A bare array inside a structure that cannot be listed may be its table, and not what it holds.
      const isInternal = (isInField && data.siteOf(object).name.endsWith('[]')) || first.some(isPart);
      return collection && !collection.isRecord && !isInternal
        ? { object, kind: collection.kind, first }
        : null;
    }
    isInField = !collection;
    object = inner;
  }
  return null;
}

function withKeys(
  finding: Finding,
  { held, except }: Claim<'charged'>,
  data: TraceData,
  contents: Contents,
): Finding {
  const found = mainCollection(held[0].object, except, data, contents);
  if (!found || found.first.length < SAMPLED_ENTRIES) return finding;
  const samples = found.first
    .slice(0, SAMPLED_ENTRIES)
    .map(({ key, value }) => code(shortened(itemText(data, contents, key ?? value), MAX_SAMPLE_CHARACTERS)));
  const [whose, what] = [held.length > 1 ? 'one' : 'the', found.kind === 'map' ? 'keys' : 'elements'];
  const fact = {
    text: `Among ${whose} collection’s ${what}: ${samples.join(', ')}`,
    location: null,
    subject: { kind: 'object', object: found.object } as const,
  };
  return { ...finding, evidence: [...finding.evidence, fact] };
}

function withLocals(finding: Finding, data: TraceData, contents: Contents): Finding {
  const threads = finding.evidence.flatMap(({ subject }) =>
    subject?.kind === 'thread' ? subject.thread : [],
  );
  const sentences = [...new Set(threads)].slice(0, MAX_THREADS).flatMap((thread) => {
    const local = tellingLocal(data, contents, thread);
    if (!local) return [];
    const what = `${local.isRequest ? 'the request ' : ''}${code(local.text)}`;
    return `${threadName(data.rows('threads')[thread])} has ${what} on its stack.`;
  });
  return { ...finding, text: [finding.text, ...sentences].join(' ') };
}

/** `contents` opens the original dump, so only a finding that can quote it asks. */
export function withValues(finding: Finding, data: TraceData, contents: () => Contents | null): Finding {
  const quoting = (add: (found: Contents) => Finding): Finding =>
    unlessDamaged(() => {
      const found = contents();
      return found && add(found);
    }) ?? finding;
  if (claimNamed(finding.heapClaims, 'unreachable'))
    return quoting((found) => withBlockSamples(finding, data, found));
  if (finding.kind === 'deadlock' && data.rows('sites').length > 0)
    return quoting((found) => withLocals(finding, data, found));
  const charged = claimNamed(finding.heapClaims, 'charged');
  return charged ? quoting((found) => withKeys(finding, charged, data, found)) : finding;
}
