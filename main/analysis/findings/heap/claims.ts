// Decides which piles stand out, and what can be claimed of each.
import type { Claim, HeapClaim, Held } from '../../../../shared/contract/heap-claims.ts';
import { referrerAt, referrerCount } from '../../../models/referrers.ts';
import { type HeapEvidence, siteOf } from '../evidence.ts';
import type { Cause } from './causes.ts';
import { directHolder, isNamedByProgram } from './holders.ts';
import { heaviest, isProgramSite, partIn, SEVERAL } from './makeup.ts';
import type { Pile, Piles } from './piles.ts';
import { type Examined, isSole, otherHolder } from './shared-entries.ts';

/** The more bytes, the smaller the share of the heap at which they matter. */
const THRESHOLDS = [
  { bytes: 400e3, share: 0.1, entries: 1000 },
  { bytes: 1e6, share: 0.03, entries: 1 },
  { bytes: 16e6, share: 0.01, entries: 1 },
];
/** A cause that is a fault in itself matters sooner. */
const MIN_CAUSE_SHARE = 0.02;
/** Of a small heap, for a pile below the thresholds whose cause is known. */
const MIN_SMALL_SHARE = 0.1;
/** A pile that has neither a name nor a type of the program's must be so many times the runtime's own. */
const LIBRARY_FACTOR = 4;
const SLIGHT_BYTES = 1e6;
/** A thread that serves a connection has about this much from malloc, to read and to write. */
const CONNECTION_BYTES = 64e3;
/** A finding says how much of it is outside the runtime's heap, from this share on. */
const MIN_OUTSIDE_SHARE = 0.25;

/** Neither its holder nor its entries are known to be the program's, and it is no larger than a server's buffers. */
const isSlight = ({ pile, entries }: Examined): boolean =>
  pile.bytes < SLIGHT_BYTES &&
  ['thread', 'call', 'roots'].includes(pile.held[0].holder.by) &&
  !isProgramSite(entries.site);

function isLarge(evidence: HeapEvidence, { pile, makeup, entries }: Examined): boolean {
  const threads = pile.held.filter(({ holder }) => holder.by === 'thread').length;
  const buffers = Math.min(partIn(makeup, 'malloc').bytes, threads * CONNECTION_BYTES);
  const bytes = pile.bytes - makeup.exemptBytes - buffers;
  const [{ holder, object }] = pile.held;
  const isOwnGlobal = holder.by === 'self' && siteOf(evidence, object).isLibrary === false;
  const isNamed = isOwnGlobal || isNamedByProgram(evidence, holder);
  // Odds and ends add up in any large object of a framework.
  const isOfOneKind = Math.max(entries.weight, entries.bytes) * 2 >= bytes;
  const isPrograms = isOfOneKind && (isNamed || isProgramSite(entries.site));
  const floor = evidence.traits.runtimeBytes * (isPrograms ? 1 : LIBRARY_FACTOR);
  const isPlain = isProgramSite(entries.site) && isOfOneKind;
  return (
    (isPlain || bytes >= floor) &&
    THRESHOLDS.some(
      (least) =>
        entries.count >= least.entries && bytes >= least.bytes && bytes >= evidence.totalBytes * least.share,
    )
  );
}

function entriesClaim(evidence: HeapEvidence, piles: Piles, { pile, entries }: Examined): Claim<'entries'> {
  const { sites, example } = entries;
  const elsewhere = sites.reduce((sum, index) => sum + evidence.tallies[index].count, -entries.count);
  let { count } = entries;
  const [site, referrers] = [evidence.site(), evidence.referrers()];
  const isEntry = Uint8Array.from(evidence.sites, (_, index) => Number(sites.includes(index)));
  for (let object = 1; elsewhere > 0 && object < site.length; object++) {
    if (isEntry[site[object]] === 0 || piles.pileOf[object] === pile.number) continue;
    let left = referrerCount(referrers, object);
    while (left > 0 && piles.pileOf[referrerAt(referrers, object, left - 1)] !== pile.number) left--;
    if (left > 0) count++;
  }
  // Of a built-in type, one or two more are a prototype or a constant.
  const isShared = isProgramSite(entries.site) || count - entries.count >= SEVERAL;
  return { claim: 'entries', sites, count: isShared ? count : entries.count, example, isShared };
}

/** Among blocks that all point at each other, the shortest paths start at some root by chance. */
function retainsClaim(evidence: HeapEvidence, { held, bytes }: Pile): Claim<'retains'> | null {
  const retained =
    held.length === 1 && held[0].holder.by === 'self' ? evidence.retainedBy(held[0].object) : bytes;
  return retained * 2 < bytes ? { claim: 'retains', bytes: retained } : null;
}

/** Of a thread's own storage: the key under which its largest entry is, if that has a name. */
function keyClaim(evidence: HeapEvidence, piles: Piles, { pile, entries }: Examined): Claim<'keyed'> | null {
  const isInside = (object: number): boolean =>
    piles.at(object) === pile && siteOf(evidence, object).category !== 'thread';
  for (let entry = entries.example; isInside(entry); entry = piles.tree.parent[entry]) {
    const keys = evidence.weakTargetsOf(entry).flatMap((object): Held[] => {
      const holder = directHolder(evidence, object);
      return holder?.by === 'field' ? [{ object, holder }] : [];
    });
    if (keys.length === 1) return { claim: 'keyed', entry, key: keys[0] };
  }
  return null;
}

/** None if it does not stand out. `hasOtherCause` is for what the contents of its objects show. */
export function claimsOn(
  evidence: HeapEvidence,
  piles: Piles,
  examined: Examined,
  causes: Cause[],
  hasOtherCause: boolean,
): HeapClaim[] {
  const { pile, makeup, entries } = examined;
  const large = isLarge(evidence, examined);
  if (!large && pile.bytes < evidence.totalBytes * MIN_CAUSE_SHARE) return [];
  const find = (strength: Cause['strength']): HeapClaim[] | undefined =>
    causes
      .values()
      .filter((one) => one.strength === strength)
      .map((one) => one.find({ evidence, piles, pile, makeup }))
      .find((claims) => claims.length > 0);
  const fault = find('fault');
  if (!fault && isSlight(examined)) return [];
  const standsOut = large || fault !== undefined || hasOtherCause;
  if (!standsOut && pile.bytes < evidence.totalBytes * MIN_SMALL_SHARE) return [];
  // What each thread of a crowd holds matters less than that there are so many.
  const isCrowd = pile.held.length >= SEVERAL && pile.held[0].holder.by === 'thread';
  const cause = find('structure') ?? fault ?? (isCrowd ? undefined : find('contents'));
  if (!standsOut && (!cause || pile.bytes < evidence.traits.runtimeBytes)) return [];
  const bulk = heaviest(makeup.byKind, 'bytes');
  const isBulk =
    bulk &&
    bulk !== entries &&
    bulk.bytes * 2 > pile.bytes &&
    entries.count >= SEVERAL &&
    !bulk.site.plumbing &&
    !bulk.site.area;
  const outside = (['malloc', 'pinned'] as const)
    .map((area): Claim<'outside'> => ({ claim: 'outside', area, ...partIn(makeup, area) }))
    .filter(({ bytes }) => bytes >= pile.bytes * MIN_OUTSIDE_SHARE);
  const claims: (HeapClaim | null | false | undefined)[] = [
    { claim: 'charged', held: pile.held, except: piles.exceptions(pile), bytes: pile.bytes },
    isSole(evidence, piles, pile) ? { claim: 'sole' } : otherHolder(evidence, piles, examined),
    retainsClaim(evidence, pile),
    entriesClaim(evidence, piles, examined),
    isBulk && { claim: 'bulk', sites: bulk.sites, bytes: bulk.bytes },
    ...outside,
    pile.held[0].holder.by === 'thread' && keyClaim(evidence, piles, examined),
    ...(cause ?? []),
  ];
  return claims.flatMap((claim) => claim || []);
}
