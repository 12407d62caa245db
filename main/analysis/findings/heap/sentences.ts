// Writes a finding from its claims, and from nothing else but the names of what they point at.
import type { Finding, Subject } from '../../../../shared/contract.ts';
import type { HeapClaim, Held } from '../../../../shared/contract/heap-claims.ts';
import { formatBytes, formatCount, formatShare, plural } from '../../../../shared/format.ts';
import { code } from '../../../../shared/names.ts';
import { wholeLine } from '../../../../shared/source.ts';
import type { Site } from '../../../models/heap.ts';
import { at, fact, type HeapEvidence, siteOf } from '../evidence.ts';
import { describeThread, placeOfThread, threadFact } from '../thread-places.ts';
import type { Claim } from './causes.ts';
import {
  capitalised,
  containerName,
  fieldNames,
  holderPhrase,
  holdersPhrase,
  madeAt,
  madeHere,
  thingPhrase,
  withArticle,
} from './holder-words.ts';
import { declaringSite, isAnonymous, nearestPlace, referrersOf } from './holders.ts';
import { isProgramSite, SEVERAL } from './makeup.ts';

type Fact = Finding['evidence'][number];
type Line = Pick<Finding, 'location' | 'locationLabel'>;
/** What a cause adds to a finding. */
type Explanation = Pick<Finding, 'rule' | 'remedy'> & { text: string; facts: Fact[]; line: Line | null };

const MAX_HOLDER_FACTS = 3;
const MAX_HOLDER_LINES = 8;
const THREADS_REMEDY =
  'If threads are started for each job, stop them when it ends, and shut down their pools.';
const FEW_REMEDY =
  'Let go of it when it is done with, or bound its size. Compare two dumps to see whether it grows.';

const objectAt = (object: number): Subject => ({ kind: 'object', object });
const lineOf = (site: Pick<Site, 'location'> | null | undefined, locationLabel: string): Line | null =>
  site?.location ? { location: site.location, locationLabel } : null;
/** A name that is taken from a nearby symbol is marked. */
const nameOf = ({ name, approximate }: Site): string => code(`${approximate ? '~' : ''}${name}`);
/** After a figure, `bytes` would read as its unit. */
const pluralOf = (site: Site): string => (site.name === 'bytes' ? 'byte arrays' : nameOf(site));

/** A server's whole handler refers to everything, so its line says nothing of one thing. */
const isNarrow = ({ location }: Line): boolean =>
  location !== null && location.endLine - location.line < MAX_HOLDER_LINES;

function fileOf({ location, sourceFile, isLibrary }: Site): Finding['location'] {
  const path = isLibrary ? null : (location?.file ?? sourceFile);
  return path ? wholeLine(path, 1) : null;
}

/** Of a Haskell constructor. Its line is often in another module, into which the code that builds it was inlined. */
function declaringFile({ kind, location }: Site): Finding['location'] {
  const module = /^[^:]*:((?:\p{Lu}[\w']*\.)+)\p{Lu}/u.exec(kind)?.[1].slice(0, -1);
  return module && location
    ? { ...wholeLine(`${module.replaceAll('.', '/')}.hs`, 1), module, unit: location.unit }
    : null;
}

class Writer {
  private readonly evidence: HeapEvidence;
  private readonly claims: HeapClaim[];

  constructor(evidence: HeapEvidence, claims: HeapClaim[]) {
    this.evidence = evidence;
    this.claims = claims;
  }

  write(): Finding {
    const { evidence } = this;
    const [{ held, bytes }, entries] = [this.charged, this.entries];
    const entry = evidence.sites[entries.sites[0]];
    const cause = this.explanation(entry);
    const [{ holder }] = held;
    const isFew = entries.count < SEVERAL;
    const isGlobal = holder.by === 'global' || (isFew && this.isStatic(held[0]));
    const { wording } = evidence.traits;
    const usual = isGlobal ? wording.global.remedy : isFew ? FEW_REMEDY : wording.accumulation;
    const subject = objectAt(entries.example);
    const isWhole = held.some(({ object }) => object === entries.example);
    return {
      kind: 'leak',
      rule: cause?.rule ?? (isGlobal ? 'large-global' : 'accumulation'),
      title: this.title(),
      text: [this.contents(), cause?.text, this.keyed(), this.sharing()].filter(Boolean).join(' '),
      evidence: [
        ...(cause?.facts ?? []),
        ...(isWhole
          ? []
          : [fact(`${entries.count === 1 ? 'The' : 'The largest'} ${nameOf(entry)}`, entry, subject)]),
        ...this.shownHolders().flatMap((one) => this.holderFacts(one)),
      ],
      remedy:
        cause?.remedy ?? (holder.by === 'thread' && held.length > 1 ? `${THREADS_REMEDY} ${usual}` : usual),
      bytes,
      ...(cause?.line ?? this.line(entry, isGlobal)),
      ...this.sourceName(this.claim('keyed')?.key ?? held[0]),
      ...((entry.category === 'data' || entry.category === 'function') &&
        isProgramSite(entry) && {
          entryName: code(entry.name),
          entryFile: declaringFile(entry) ?? fileOf(entry),
        }),
      subject: evidence.groupOf(entries.example) ?? subject,
      deadlock: null,
      heapClaims: this.claims,
    };
  }

  private get charged(): Claim<'charged'> {
    return this.claim('charged') as Claim<'charged'>;
  }

  private get entries(): Claim<'entries'> {
    return this.claim('entries') as Claim<'entries'>;
  }

  /** One of each name. */
  private shownHolders(): Held[] {
    const byName = Map.groupBy(this.charged.held, (held) =>
      held.holder.by === 'thread' ? '' : holderPhrase(this.evidence, held),
    );
    return Array.from(byName.values().take(MAX_HOLDER_FACTS), ([first]) => first);
  }

  private title(): string {
    const { held, bytes } = this.charged;
    const share = formatShare(bytes, this.evidence.totalBytes);
    const entry = this.evidence.sites[this.entries.sites[0]];
    // A closure's name says more than the links of a runtime's list of timers or handlers.
    if (
      entry.category === 'function' &&
      isProgramSite(entry) &&
      this.claim('captured') &&
      held.every((one) => this.isNameless(one))
    )
      return `${this.values()} closures and their holders take ${share} of the heap.`;
    const { phrase, isPlural } = holdersPhrase(this.evidence, held);
    const verb = (this.claim('sole') ? ['holds', 'hold'] : ['leads to', 'lead to'])[Number(isPlural)];
    // What is in it tells apart variables without names.
    const content =
      held.length === 1 && held[0].holder.by === 'variable' && this.entries.count >= SEVERAL
        ? `, with ${this.values()},`
        : '';
    return `${capitalised(phrase)}${content} ${verb} ${share} of the heap.`;
  }

  private values(): string {
    const { sites, count } = this.entries;
    const entry = this.evidence.sites[sites[0]];
    const isNode = entry.category === 'collection' && count >= SEVERAL && /\.|^list$/.test(entry.name);
    return count === 1
      ? withArticle(nameOf(entry))
      : `${formatCount(count)} ${pluralOf(entry)}${isNode ? ' nodes' : ''}`;
  }

  private line(entry: Site, isGlobal: boolean): Line {
    const [first] = this.charged.held;
    const [own, holders] = [
      isProgramSite(entry) ? lineOf(entry, `${nameOf(entry)} is ${madeHere(this.evidence)}`) : null,
      this.holderLine(first),
    ];
    const isCrowd = first.holder.by === 'thread' && this.charged.held.length > 1;
    const near = first.holder.by === 'field' ? null : nearestPlace(this.evidence, this.entries.example);
    const nearest = lineOf(near?.isLibrary ? null : near, 'merely the nearest line on the path to them');
    const lines = isGlobal || isCrowd ? [holders, own, nearest] : [own, holders, nearest];
    return lines.find((line) => line && (line === own || isGlobal || isNarrow(line))) ?? { location: null };
  }

  private claim<Name extends HeapClaim['claim']>(name: Name): Claim<Name> | undefined {
    return this.claims.find((claim): claim is Claim<Name> => claim.claim === name);
  }

  private isNameless({ holder }: Held): boolean {
    return (
      holder.by === 'roots' || (holder.by === 'field' && isAnonymous(siteOf(this.evidence, holder.steps[0])))
    );
  }

  private isStatic({ holder }: Held): boolean {
    return holder.by === 'field' && siteOf(this.evidence, holder.steps[0]).category === 'global';
  }

  private contents(): string {
    const [{ held, bytes }, { sites, count }, bulk] = [this.charged, this.entries, this.claim('bulk')];
    const [container, entry] = [siteOf(this.evidence, held[0].object), this.evidence.sites[sites[0]]];
    const name = code(containerName(container));
    const isOne = held.length === 1 && held[0].holder.by !== 'thread';
    if (isOne && container.kind === entry.kind && count < SEVERAL)
      return `That is ${formatBytes(bytes)}, in ${withArticle(name)}.`;
    const isContainer =
      isOne &&
      containerName(container) !== containerName(entry) &&
      !['mutable', 'thunk', 'runtime'].includes(container.category);
    const made = madeAt(this.evidence, entry.location);
    const mostly = bulk
      ? ` Of those bytes, ${formatBytes(bulk.bytes)} are ${pluralOf(this.evidence.sites[bulk.sites[0]])}.`
      : '';
    return `That is ${formatBytes(bytes)}${isContainer ? `, in ${withArticle(name)}` : ''}, with ${this.values()}${made}.${mostly}`;
  }

  private keyed(): string | undefined {
    const key = this.claim('keyed')?.key;
    return (
      key &&
      `The largest is stored under ${withArticle(nameOf(siteOf(this.evidence, key.object)))}: ${holderPhrase(this.evidence, key)}.`
    );
  }

  private sharing(): string | undefined {
    if (this.claim('sole')) return undefined;
    const also = this.claim('also-held');
    return also
      ? `${capitalised(holderPhrase(this.evidence, also.from))} leads to some of them too.`
      : 'Other objects may keep some of it alive too.';
  }

  private explanation(entry: Site): Explanation | null {
    const { evidence } = this;
    const [unread, chain, captured, lazy] = [
      this.claim('unread'),
      this.claim('chain'),
      this.claim('captured'),
      this.claim('unevaluated'),
    ];
    const index = (chain ?? captured ?? lazy)?.site;
    const site = index === undefined ? entry : evidence.sites[index];
    const from = madeAt(evidence, site.location);
    const [line, facts] = [lineOf(site, madeHere(evidence)), []];
    if (unread) return this.unread(unread);
    const queue = this.claim('queued')?.queue;
    if (queue !== undefined)
      return {
        rule: 'unread-channel',
        text: `They are in ${withArticle(nameOf(siteOf(evidence, queue)))}, and have not been read.`,
        remedy:
          'See in Threads whether its reader has ended or is stuck, and `link` it to its parent. A `TBQueue` with a small bound makes writers wait instead.',
        facts: [fact('The queue', siteOf(evidence, queue), objectAt(queue))],
        line: null,
      };
    if (chain)
      return {
        rule: 'thunk-chain',
        text: `Unevaluated thunks each wait for the one before, up to ${formatCount(chain.longest)} in a row.${site.kind === entry.kind || !site.location ? '' : ` Among them are ${formatCount(chain.count)} ${nameOf(site)}${from}.`}`,
        remedy:
          "Evaluate each value as it is stored: `$!`, `modifyIORef'`, `modifyTVar'`, `foldl'`, `Data.Map.Strict`, and strict fields in the accumulator.",
        facts: [fact('The innermost thunk of the longest chain', null, objectAt(chain.last))],
        line,
      };
    if (captured && site.category !== 'function')
      return {
        rule: 'sliced-strings',
        text: `${plural(captured.count, 'sliced string')} keep ${formatBytes(captured.bytes)}, about ${formatBytes(Math.round(captured.bytes / captured.count))} each. A slice keeps the whole string that it was cut from; the dump does not say how much of it the slice shows.`,
        remedy: `Copy a short part that is to be kept, as \`structuredClone(part)\` does. ${evidence.traits.wording.accumulation}`,
        facts,
        line,
      };
    if (captured)
      return {
        rule: 'captured',
        text: `${site.kind === entry.kind && captured.count === this.entries.count ? 'These closures' : `${plural(captured.count, 'closure')} (${nameOf(site)}${from})`} keep ${formatBytes(captured.bytes)}, about ${formatBytes(Math.round(captured.bytes / captured.count))} each.`,
        remedy: `Remove each closure when it is done with. Take what it needs out of the large value first, so that it captures only that.`,
        facts,
        line,
      };
    if (!lazy) return null;
    const record = evidence.sites[lazy.recordSites[0]];
    const share =
      lazy.count === lazy.records
        ? `every one of ${formatCount(lazy.records)}`
        : `${formatCount(lazy.count)} of ${formatCount(lazy.records)}`;
    return {
      rule: 'lazy-field',
      text: `In ${share} ${nameOf(record)}, a ${record.category === 'data' ? 'field' : 'value'} is an unevaluated thunk (${nameOf(site)}${from}). Those thunks keep ${formatBytes(lazy.bytes)}.`,
      remedy: `${record.category === 'data' ? 'Make that field strict with `!`' : 'Use the collection’s `Strict` module'}, or evaluate the value before it is stored. ${evidence.traits.wording.accumulation}`,
      facts: site.location ? [fact(`The thunks${from}`, site, null)] : facts,
      line,
    };
  }

  private unread({ count, reader, first }: Claim<'unread'>): Explanation {
    const { evidence } = this;
    const who =
      reader === null ? '' : ` Only one thread can reach the first: ${describeThread(evidence, reader)}.`;
    const { holder } = this.charged.held[0];
    const channel =
      holder.by === 'variable' && holder.referrer !== null ? siteOf(evidence, holder.referrer) : null;
    return {
      rule: 'unread-channel',
      text: `They are in a channel, where ${this.claim('sole') ? '' : 'at least '}${plural(count, 'item has', 'items have')} not been read.${who}`,
      remedy:
        'Read from every copy of the channel, or drop it: one that nobody reads keeps all that is written. Write to `newBroadcastTChan`, and bound a queue with `TBQueue`.',
      facts: [
        fact('The first cell', null, objectAt(first)),
        ...(reader === null
          ? []
          : [
              fact('The thread that has the read end', placeOfThread(evidence, reader), {
                kind: 'thread',
                thread: reader,
              }),
            ]),
      ],
      line:
        channel?.category === 'data' ? lineOf(channel, `the ${channel.name} is ${madeHere(evidence)}`) : null,
    };
  }

  private holderFacts(held: Held): Fact[] {
    const { evidence } = this;
    const { object, holder } = held;
    if (holder.by === 'thread') {
      const thread = evidence.threadObject.indexOf(object);
      return thread < 0 ? [] : [threadFact(evidence, thread)];
    }
    if (holder.by !== 'variable')
      return [
        fact(
          `The holder: ${holderPhrase(evidence, held)}`,
          holder.by === 'field' ? null : siteOf(evidence, holder.object),
          objectAt(object),
        ),
      ];
    const referrer = holder.referrer === null ? null : siteOf(evidence, holder.referrer);
    const by = referrer
      ? `, to which ${thingPhrase(referrer)}${referrer.location ? ` from${at(referrer.location).slice(3)}` : ''} refers`
      : '';
    return [
      fact(
        `The holder: ${withArticle(siteOf(evidence, holder.variable).name)}${by}`,
        referrer,
        objectAt(holder.variable),
      ),
    ];
  }

  private holderLine({ object, holder }: Held): Line | null {
    const { evidence } = this;
    const thread = holder.by === 'thread' ? evidence.threadObject.indexOf(object) : -1;
    const place = thread < 0 ? null : placeOfThread(evidence, thread);
    if (holder.by === 'thread' || holder.by === 'roots')
      return place?.category === 'runtime' ? null : lineOf(place, 'the thread’s nearest frame');
    if (holder.by === 'field') {
      const owner = siteOf(evidence, holder.steps[0]);
      return owner.isLibrary ? null : lineOf(owner, 'the class that holds them');
    }
    if (holder.by === 'variable')
      return holder.referrer === null
        ? null
        : lineOf(siteOf(evidence, holder.referrer), 'this code refers to their holder');
    return lineOf(
      siteOf(evidence, holder.object),
      holder.by === 'call' ? 'the call that holds them is here' : 'held here',
    );
  }

  /** The files that declare or import a named holder, for looking it up in the source. */
  private sourceName(held: Held): Pick<Finding, 'holderName' | 'holderFiles'> {
    const { evidence } = this;
    const { holder } = held;
    if (holder.by !== 'field') return {};
    const [[name], target] = [fieldNames(evidence, held), holder.steps.at(1) ?? held.object];
    const others = referrersOf(evidence, target).filter(
      (owner) => evidence.referenceName(owner, target) === name,
    );
    const files = [holder.steps[0], ...others].flatMap(
      (owner) => fileOf(declaringSite(evidence, owner)) ?? [],
    );
    const holderFiles = Array.from(
      Map.groupBy(files, ({ file }) => file)
        .values()
        .take(MAX_HOLDER_FACTS),
      ([file]) => file,
    );
    return files.length > 0 ? { holderName: code(name), holderFiles } : {};
  }
}

export const writeFinding = (evidence: HeapEvidence, claims: HeapClaim[]): Finding =>
  new Writer(evidence, claims).write();
