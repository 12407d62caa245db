// Writes a finding from its claims, and from nothing else but the names of what they point at.
import type { Finding } from '../../../../shared/contract.ts';
import {
  type Claim,
  claimNamed,
  type HeapClaim,
  type Held,
} from '../../../../shared/contract/heap-claims.ts';
import { formatBytes, formatCount, formatLocation, plural } from '../../../../shared/text/format.ts';
import { code } from '../../../../shared/text/names.ts';
import { isBlockSite, type Site } from '../../../models/heap.ts';
import { fact, type HeapEvidence, objectAt, shareOf, siteOf } from '../evidence.ts';
import { threadFact } from '../thread-places.ts';
import type { Cause } from './causes.ts';
import { entryInSource, holderInSource, lineFor } from './finding-lines.ts';
import {
  capitalised,
  containerName,
  holderPhrase,
  holdersPhrase,
  isComposite,
  madeAt,
  nameOf,
  pluralOf,
  thingPhrase,
  withArticle,
} from './holder-words.ts';
import { isAnonymous, isNamedByProgram, isOwnHolder } from './holders.ts';
import { isProgramSite, SEVERAL } from './makeup.ts';

const NEARLY_ALL = 0.95;

type Fact = Finding['evidence'][number];

const MAX_HOLDER_FACTS = 3;
const THREADS_REMEDY =
  'If threads are started for each job, stop them when it ends, and shut down their pools.';
const FEW_REMEDY =
  'Let go of it when it is done with, or bound its size. Compare two dumps to see whether it grows.';

/** Only a global or a type of a native program has the line that declares its fields. */
const declaredOwner = (owner: Site): Site | null => (owner.rootName || isBlockSite(owner) ? owner : null);

class Writer {
  private readonly evidence: HeapEvidence;
  private readonly claims: HeapClaim[];

  constructor(evidence: HeapEvidence, claims: HeapClaim[]) {
    this.evidence = evidence;
    this.claims = claims;
  }

  write(causes: Cause[]): Finding {
    const { evidence } = this;
    const [{ held, bytes }, entries] = [this.charged, this.entries];
    const entry = evidence.sites[entries.sites[0]];
    const context = { evidence, charged: this.charged, entries, isSole: this.claim('sole') !== undefined };
    const cause = causes
      .values()
      .map((one) => one.explain(context, this.claims))
      .find(Boolean);
    if (cause?.title !== undefined) {
      const { rule, title, text, remedy, facts, line } = cause;
      const subject = evidence.groupOf(held[0].object) ?? objectAt(held[0].object);
      return {
        kind: cause.kind ?? 'leak',
        rule,
        title,
        text,
        evidence: facts,
        remedy,
        bytes,
        location: null,
        ...line,
        subject,
        deadlock: null,
        heapClaims: this.claims,
      };
    }
    const [{ holder }] = held;
    const isFew = entries.count < SEVERAL;
    const isGlobal = holder.by === 'global' || (isFew && this.isStatic(held[0]));
    const { wording } = evidence.traits;
    const usual = isGlobal ? wording.global.remedy : isFew ? FEW_REMEDY : wording.accumulation;
    const subject = objectAt(entries.example);
    const isWhole = held.some(({ object }) => object === entries.example);
    return {
      kind: cause?.kind ?? 'leak',
      rule: cause?.rule ?? (isGlobal ? 'large-global' : 'accumulation'),
      title: this.title(),
      text: [this.contents(), ...this.outside(), cause?.text, this.keyed(), this.sharing()]
        .filter(Boolean)
        .join(' '),
      evidence: [
        ...(cause?.facts ?? []),
        ...(isWhole ? [] : [fact(`${this.exampleLead()} ${nameOf(entry)}`, entry, subject)]),
        ...this.shownHolders().flatMap((one) => this.holderFacts(one)),
      ],
      remedy:
        cause?.remedy ??
        (holder.by === 'thread' && held.length > 1 ? `${wording.threads ?? THREADS_REMEDY} ${usual}` : usual),
      bytes,
      ...(cause?.line ?? lineFor(evidence, held, entries, isGlobal)),
      ...holderInSource(evidence, this.claim('keyed')?.key ?? held[0]),
      ...entryInSource(entry),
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

  /** The example leads to most, which need not make it the largest by retained size. */
  private exampleLead(): string {
    return this.entries.count === 1 ? 'The' : 'One';
  }

  /** One of each name. */
  private shownHolders(): Held[] {
    const byName = Map.groupBy(this.charged.held, (held) =>
      held.holder.by === 'thread' ? '' : holderPhrase(this.evidence, held),
    );
    return Array.from(byName.values().take(MAX_HOLDER_FACTS), ([first]) => first);
  }

  title(withBytes = false): string {
    const { held, bytes } = this.charged;
    const share = `${withBytes ? `${formatBytes(bytes)}, ` : ''}${shareOf(bytes, this.evidence)}`;
    const entry = this.evidence.sites[this.entries.sites[0]];
    // A closure's name says more than the links of a runtime's list of timers or handlers.
    if (
      entry.category === 'function' &&
      isProgramSite(entry) &&
      this.claim('captured') &&
      held.some((one) => this.isNameless(one))
    )
      return `${this.values()} closures and their holders take ${share}.`;
    const { phrase, isPlural } = holdersPhrase(this.evidence, held);
    const verb = (this.claim('sole') ? ['holds', 'hold'] : ['leads to', 'lead to'])[Number(isPlural)];
    // What is in it tells apart variables without names.
    const content =
      held.length === 1 && held[0].holder.by === 'variable' && this.entries.count >= SEVERAL
        ? `, with ${this.values()},`
        : '';
    // A stack can lead to nearly everything, of which this is only the rest.
    const isRest =
      this.charged.except.length > 0 &&
      held.every(
        ({ object, holder }) => holder.by === 'self' && siteOf(this.evidence, object).category === 'frame',
      );
    return `${capitalised(phrase)}${content} ${verb} ${share}${isRest ? ', besides what the fields that it leads to hold' : ''}.`;
  }

  private values(): string {
    const { sites, count } = this.entries;
    const entry = this.evidence.sites[sites[0]];
    if (sites.some((site) => this.evidence.sites[site].mergeKey !== entry.mergeKey))
      return plural(count, 'block');
    const isNode =
      entry.category === 'collection' &&
      count >= SEVERAL &&
      /\.|^list$/.test(entry.name) &&
      !isComposite(entry.name);
    // The few that are left may be here too, by way of a node that another holder is charged with.
    const all = sites.reduce((sum, site) => sum + this.evidence.tallies[site].count, 0);
    const isLeast = this.entries.isShared && all - count > 1 && count >= all * NEARLY_ALL;
    return count === 1
      ? withArticle(nameOf(entry))
      : `${isLeast ? 'at least ' : ''}${formatCount(count)} ${pluralOf(entry)}${isNode ? ' nodes' : ''}`;
  }

  private claim<Name extends HeapClaim['claim']>(name: Name): Claim<Name> | undefined {
    return claimNamed(this.claims, name);
  }

  private isNameless({ holder }: Held): boolean {
    if (holder.by !== 'field') return holder.by === 'roots';
    return isAnonymous(siteOf(this.evidence, holder.steps[0])) || !isNamedByProgram(this.evidence, holder);
  }

  private isStatic({ holder }: Held): boolean {
    const owner = holder.by === 'field' ? siteOf(this.evidence, holder.steps[0]) : null;
    return owner?.category === 'global' && !owner.rootName;
  }

  private contents(): string {
    const [{ held, bytes }, { sites, count }, bulk] = [this.charged, this.entries, this.claim('bulk')];
    const [container, entry] = [siteOf(this.evidence, held[0].object), this.evidence.sites[sites[0]]];
    const name = code(containerName(container));
    const isOne = held.length === 1 && !isOwnHolder(held[0].holder);
    if (isOne && container.mergeKey === entry.mergeKey && count < SEVERAL)
      return `That is ${formatBytes(bytes)}, in ${withArticle(name)}.`;
    const isContainer =
      isOne &&
      containerName(container) !== containerName(entry) &&
      !['mutable', 'thunk', 'runtime'].includes(container.category);
    const made = madeAt(this.evidence, entry.location, entry);
    const mostly = bulk
      ? ` Of those bytes, ${formatBytes(bulk.bytes)} are ${pluralOf(this.evidence.sites[bulk.sites[0]])}.`
      : '';
    return `That is ${formatBytes(bytes)}${isContainer ? `, in ${withArticle(name)}` : ''}, with ${this.values()}${made}.${mostly}`;
  }

  private outside(): string[] {
    return this.claims.flatMap((claim) => {
      if (claim.claim !== 'outside') return [];
      const where =
        claim.area === 'pinned'
          ? `dead space in ${plural(claim.count, 'pinned block')}`
          : `in ${plural(claim.count, 'block')} from \`malloc\``;
      return `Of those bytes, ${formatBytes(claim.bytes)} are ${where}.`;
    });
  }

  private keyed(): string | undefined {
    const key = this.claim('keyed')?.key;
    return (
      key &&
      `${this.entries.count === 1 ? 'It' : 'One of them'} is stored under ${withArticle(nameOf(siteOf(this.evidence, key.object)))}: ${holderPhrase(this.evidence, key)}.`
    );
  }

  private sharing(): string | undefined {
    if (this.claim('sole')) return undefined;
    const [also, retains] = [this.claim('also-held'), this.claim('retains')];
    if (retains)
      return `By itself it keeps only ${formatBytes(retains.bytes)} alive, so it may not be their owner: other roots lead to the rest too.`;
    return also
      ? `${capitalised(holderPhrase(this.evidence, also.from))} leads to some of them too.`
      : 'Other objects may keep some of it alive too.';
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
          holder.by === 'field'
            ? declaredOwner(siteOf(evidence, holder.steps[0]))
            : siteOf(evidence, holder.by === 'self' ? object : holder.object),
          objectAt(object),
        ),
      ];
    const referrer = holder.referrer === null ? null : siteOf(evidence, holder.referrer);
    const by = referrer
      ? `, to which ${thingPhrase(referrer)}${referrer.location ? ` from ${formatLocation(referrer.location)}` : ''} refers`
      : '';
    return [
      fact(
        `The holder: ${withArticle(siteOf(evidence, holder.variable).name)}${by}`,
        referrer,
        objectAt(holder.variable),
      ),
    ];
  }
}

/** Who holds how much, as one sentence of another finding. */
export const writeHolding = (evidence: HeapEvidence, claims: HeapClaim[]): string =>
  new Writer(evidence, claims).title(true);

export const writeFinding = (evidence: HeapEvidence, claims: HeapClaim[], causes: Cause[]): Finding =>
  new Writer(evidence, claims).write(causes);
