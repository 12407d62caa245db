// The growth of the last heap's piles, so that a comparison divides and names causes as the findings on one heap do.
import type { HolderClaim } from '../../../shared/contract.ts';
import { changeOf, growsThroughout } from '../../../shared/text/change-claims.ts';
import { named, plainName } from '../../../shared/text/names.ts';
import { poolLabel } from '../../../shared/text/threads.ts';
import { release } from '../../models/columns.ts';
import type { Site } from '../../models/heap.ts';
import type { HeapEvidence } from '../findings/evidence.ts';
import { claimsOn } from '../findings/heap/claims.ts';
import { holderPhrase, holdersPhrase, pluralOf } from '../findings/heap/holder-words.ts';
import { SEVERAL } from '../findings/heap/makeup.ts';
import { pathTree } from '../findings/heap/path-tree.ts';
import { type Pile, Piles } from '../findings/heap/piles.ts';
import { type Examined, examinePiles, isSole } from '../findings/heap/shared-entries.ts';
import { inFrame, placeOfThread } from '../findings/thread-places.ts';
import { grownContent, isNew, type RowWords, standsOut } from './heap-claims.ts';
import type { HolderRow } from './holders.ts';
import { isAtLine, lastingKey } from './name-tree.ts';
import { chargeTo, type ComparedHeap, finderOf, retainedCharges, type Starts } from './named-holders.ts';

/** A row and a pile that have so much of each other are one thing. */
const NEARLY_ALL = 0.95;

/** A holder "holds" its growth if so much of that is growth in what it retains. */
const RETAINED_SHARE = 0.9;

/** By site. */
interface Weighed {
  bytes: Float64Array;
  counts: Float64Array;
}

export interface PileClaim {
  claim: HolderClaim;
  /** If its holders are threads: those of the last heap, and how many each heap has. */
  crowd: { threads: number[]; counts: number[] } | null;
}

export interface PileGrowth {
  claims: PileClaim[];
  /** How many of a row's bytes in the last heap those claims have. */
  claimedOf(row: HolderRow): number;
  /** Null unless the row is one pile. */
  wordsFor(row: HolderRow): RowWords | null;
}

/** By charge, so that the first has what no holder has. */
function weigh(heap: HeapEvidence, charges: Int32Array, holders: number): Weighed[] {
  const [site, size, { length }] = [heap.site(), heap.size(), heap.sites];
  const all = Array.from({ length: holders + 1 }, () => ({
    bytes: new Float64Array(length),
    counts: new Float64Array(length),
  }));
  for (let object = 1; object < site.length; object++) {
    all[charges[object]].bytes[site[object]] += size[object];
    all[charges[object]].counts[site[object]]++;
  }
  return all;
}

/** Both ways to count what the holders have in one heap. */
function weighBoth(heap: HeapEvidence, starts: Starts[], charges: Int32Array) {
  const own = retainedCharges(heap, starts, charges);
  const both = { paths: weigh(heap, charges, starts.length), retained: weigh(heap, own, starts.length) };
  release(own);
  return both;
}

const bytesIn = (parts: Weighed[]): number[] =>
  parts.map((part) => part.bytes.reduce((sum, own) => sum + own, 0));

/** Retained sizes, where they show the same growth. Otherwise only the charge by paths is known to have grown so. */
function measureOf(isSoleNow: boolean, byPaths: number[], retained: number[]): 'retained' | 'paths' {
  const changes = [changeOf(byPaths), changeOf(retained)];
  const isAlike = Math.min(...changes) >= Math.max(...changes) * RETAINED_SHARE;
  return isSoleNow && isAlike && growsThroughout(retained) ? 'retained' : 'paths';
}

/** By the name of a type: the change in its bytes from the first heap to the last. */
function changesOf(heaps: HeapEvidence[], parts: Weighed[][]): Map<string, number> {
  const changes = new Map<string, number>();
  for (const at of [0, heaps.length - 1])
    heaps[at].sites.forEach(({ name }, site) => {
      const bytes = parts[at].reduce((sum, part) => sum + part.bytes[site], 0);
      changes.set(name, (changes.get(name) ?? 0) + (at === 0 ? -bytes : bytes));
    });
  return changes;
}

/** Says which threads they are, where their number and mask alone would not. */
function crowdPhrase(last: HeapEvidence, { held }: Pile, usual: string): string {
  const objects = new Set(held.map(({ object }) => object));
  const own = [...last.threads.keys()].filter((thread) => objects.has(last.threadObject[thread]));
  const places = new Set(own.map((thread) => inFrame(placeOfThread(last, thread))));
  if (own.every((thread) => !last.threads[thread].label))
    return places.size === 1 && !places.has('') ? `the unlabelled threads${[...places][0]}` : usual;
  const alike = last.threads.filter(({ label }) => label && usual.endsWith(`“${poolLabel(label)}”`));
  return alike.length > own.length ? usual.replace(' threads', ' of the threads') : usual;
}

const isOfThreads = ({ held }: Pile): boolean => held.every(({ holder }) => holder.by === 'thread');

function wordsOf(last: HeapEvidence, piles: Piles, examined: Examined): HolderClaim['words'] {
  const { pile, entries } = examined;
  const [{ holder }] = pile.held;
  const { phrase: usual, isPlural } = holdersPhrase(last, pile.held);
  const phrase = isPlural && isOfThreads(pile) ? crowdPhrase(last, pile, usual) : usual;
  // What is in it tells apart variables without names.
  const isNameless = !isPlural && holder.by === 'variable' && entries.count >= SEVERAL;
  const claims = holder.by === 'thread' ? claimsOn(last, piles, examined, [], true) : [];
  const key = claims.find((claim) => claim.claim === 'keyed')?.key;
  return {
    phrase: isNameless ? `${phrase} with ${pluralOf(entries.site)}` : phrase,
    isPlural,
    key: key ? holderPhrase(last, key) : null,
    held: pile.held,
  };
}

/** By group of the retained tree: the bytes of its objects, by whatever `classOf` says of them. */
function bytesByGroup(heap: ComparedHeap, order: Int32Array, classOf: (object: number) => number) {
  const [size, groups] = [heap.size(), heap.readGroups()];
  const bytes: (Map<number, number> | undefined)[] = [];
  for (let at = 0; at < order.length; at++) {
    const object = order[at];
    if (groups[object] <= 0) groups[object] = Math.max(0, groups[heap.dominatorOf(object)]);
    const [own, key] = [(bytes[groups[object]] ??= new Map<number, number>()), classOf(object)];
    own.set(key, (own.get(key) ?? 0) + size[object]);
  }
  release(groups);
  return (row: HolderRow, key: number): number =>
    row.groups.reduce((sum, group) => sum + (bytes[group]?.get(key) ?? 0), 0);
}

/** The heaps come earliest first. */
export function pileGrowth(heaps: ComparedHeap[]): PileGrowth {
  const last = heaps[heaps.length - 1];
  const piles = new Piles(last);
  const examined = examinePiles(last, piles);
  const found = examined.flatMap((one) => {
    const find = finderOf(last, piles, one.pile);
    const byDominators = isOfThreads(one.pile) && isSole(last, piles, one.pile);
    return find ? { one, starts: heaps.map(find), byDominators } : [];
  });
  const startsIn = (heap: number): Starts[] =>
    found.map(({ starts, byDominators }) => ({ objects: starts[heap], byDominators }));
  const charges = chargeTo(last, piles.tree, startsIn(heaps.length - 1));
  const weighed = heaps.map((heap, at) => {
    if (heap === last) return weighBoth(last, startsIn(at), charges);
    const tree = pathTree(heap);
    const own = chargeTo(heap, tree, startsIn(at));
    const parts = weighBoth(heap, startsIn(at), own);
    release(own, tree.order, tree.weight);
    return parts;
  });
  const inHeap = changesOf(
    heaps,
    weighed.map(({ paths }) => paths),
  );

  const claims = found.map(({ one, starts, byDominators }, at): PileClaim | null => {
    const parts = weighed.map(({ paths }) => paths[at + 1]);
    const bytes = bytesIn(parts);
    const changes = changesOf(
      heaps,
      parts.map((part) => [part]),
    );
    // Otherwise it is only the way to a pile without a name.
    const isOwn = one.pile.bytes * 2 >= changeOf(bytes);
    if (!isOwn || !standsOut(bytes, last.totalBytes) || !isNew(changes, inHeap, bytes)) return null;
    const entry: Site = one.entries.site;
    // A name can be lost, as a minified variable's is. Its entries then seem new, though the heap had them before.
    const inAll = (heap: HeapEvidence): number =>
      heap.sites.reduce(
        (sum, site, index) => sum + (lastingKey(site) === lastingKey(entry) ? heap.tallies[index].count : 0),
        0,
      );
    if (starts[0].length === 0 && inAll(last) - inAll(heaps[0]) < one.entries.count * NEARLY_ALL) return null;
    const retained = weighed.map((both) => both.retained[at + 1]);
    const measure = byDominators
      ? 'retained'
      : measureOf(isSole(last, piles, one.pile), bytes, bytesIn(retained));
    const measured = measure === 'retained' ? retained : parts;
    const countIn = (heap: number, isWanted: (site: Site) => boolean): number =>
      heaps[heap].sites.reduce(
        (sum, site, index) =>
          sum + (lastingKey(site) === lastingKey(entry) && isWanted(site) ? measured[heap].counts[index] : 0),
        0,
      );
    const words = wordsOf(last, piles, one);
    const objects = new Set(starts[heaps.length - 1]);
    return {
      claim: {
        kind: 'holder',
        holder: plainName(words.phrase.replaceAll('`', '')),
        words,
        measure,
        bytes: bytesIn(measured),
        hasMoves: false,
        content: grownContent(
          named(entry),
          heaps.map((_, heap) => countIn(heap, () => true)),
          (location) => countIn(heaps.length - 1, (site) => isAtLine(site, location)),
        ),
        subject: last.groupOf(one.entries.example) ?? { kind: 'object', object: one.entries.example },
      },
      crowd: isOfThreads(one.pile)
        ? {
            threads: [...last.threads.keys()].filter((thread) => objects.has(last.threadObject[thread])),
            counts: starts.map(({ length }) => length),
          }
        : null,
    };
  });

  const CLAIMED = -1;
  const bytesOf = bytesByGroup(last, piles.tree.order, (object) =>
    charges[object] > 0 && claims[charges[object] - 1] ? CLAIMED : piles.pileOf[object],
  );
  const words = examined.map((one) => ({
    one,
    words: wordsOf(last, piles, one),
    isSole: isSole(last, piles, one.pile),
  }));
  release(charges);
  piles.release();
  return {
    claims: claims.filter((claim) => claim !== null),
    claimedOf: (row) => bytesOf(row, CLAIMED),
    wordsFor(row) {
      const bytes = row.bytes[heaps.length - 1];
      const same = words.find(
        ({ one: { pile } }) => bytesOf(row, pile.number) >= Math.max(bytes, pile.bytes) * NEARLY_ALL,
      );
      return same
        ? { words: same.words, isSole: same.isSole, entry: lastingKey(same.one.entries.site) }
        : null;
    },
  };
}
