// Finds the holders of the last heap's piles again in every heap, by name, and weighs what each leads to there.
import type { Held } from '../../../shared/contract/heap-claims.ts';
import { poolKeys } from '../../../shared/text/threads.ts';
import { IntList, newColumn, release } from '../../models/columns.ts';
import { type HeapEvidence, siteOf } from '../findings/evidence.ts';
import { fieldNames } from '../findings/heap/holder-words.ts';
import { declaringSite } from '../findings/heap/holders.ts';
import type { PathTree } from '../findings/heap/path-tree.ts';
import type { Pile, Piles } from '../findings/heap/piles.ts';
import { inFrame, placeOfThread } from '../findings/thread-places.ts';

/** A name under which other objects have more than this, against the pile's own bytes, does not point at the pile. */
const MAX_NAMESAKE_SHARE = 0.25;

export interface ComparedHeap extends HeapEvidence {
  /** What the field of that name refers to. */
  fieldOf(object: number, name: string): number | null;
  /** By object: its group in the retained tree. A copy, which the caller releases. */
  readGroups(): Int32Array;
}

/** Gives the objects that a holder has in some heap. */
export type Finder = (heap: ComparedHeap) => number[];

/** Scopes have no class, so their variables go by file. A deployment may change its folder. */
function fileOf(heap: HeapEvidence, owner: number): string | undefined {
  if (siteOf(heap, owner).category !== 'mutable') return undefined;
  return declaringSite(heap, owner).location?.file.split(/[\\/]/).at(-1);
}

function fieldFinder(last: ComparedHeap, first: number, names: string[]): Finder {
  const own = siteOf(last, first);
  function namesakesIn(heap: ComparedHeap): { object: number; file: string | undefined }[] {
    const isOwner = heap.sites.map(({ owner, category }) => owner === own.owner && category === own.category);
    const [site, found] = [heap.site(), [] as ReturnType<typeof namesakesIn>];
    for (let owner = 1; owner < site.length; owner++) {
      if (!isOwner[site[owner]]) continue;
      let object: number | null = owner;
      for (const name of names) object = object === null ? null : heap.fieldOf(object, name);
      if (object !== null) found.push({ object, file: fileOf(heap, owner) });
    }
    return found;
  }
  const [file, inLast] = [fileOf(last, first), namesakesIn(last)];
  // A bundle has one scope for many files, and goes by any of them. So a file only tells namesakes apart.
  const isUnique = inLast.every((one) => one.file === file);
  return (heap) => {
    const all = heap === last ? inLast : namesakesIn(heap);
    const same = all.filter((one) => one.file === file);
    return [...new Set((isUnique && same.length === 0 ? all : same).map(({ object }) => object))];
  };
}

function rootFinder(key: string): Finder {
  return (heap) => {
    const isWanted = heap.sites.map(({ rootName, mergeKey }) => Boolean(rootName) && mergeKey === key);
    const [site, found] = [heap.site(), [] as number[]];
    for (let object = 1; object < site.length; object++) if (isWanted[site[object]]) found.push(object);
    return found;
  };
}

/** Threads go by their pool, and those without a label by their place. */
function threadFinder(last: HeapEvidence, held: Held[]): Finder | null {
  const poolOf = poolKeys(last.threads.map(({ label }) => label));
  const keyOf = (heap: HeapEvidence, thread: number): string => {
    const { label } = heap.threads[thread];
    return label ? `label ${poolOf(label)}` : inFrame(placeOfThread(heap, thread));
  };
  const find = (heap: HeapEvidence, isWanted: (thread: number) => boolean): number[] =>
    [...heap.threads.keys()].filter((thread) => heap.threadObject[thread] > 0 && isWanted(thread));
  const objects = new Set(held.map(({ object }) => object));
  const own = find(last, (thread) => objects.has(last.threadObject[thread]));
  const keys = new Set(own.map((thread) => keyOf(last, thread)));
  const isPlaced = own.some((thread) => !last.threads[thread].label);
  if (keys.size === 0 || keys.has('') || (isPlaced && keys.size > 1)) return null;
  return (heap) =>
    find(heap, (thread) => keys.has(keyOf(heap, thread))).map((thread) => heap.threadObject[thread]);
}

/** Null unless all its holders have names that last, and those names mean little besides it. */
export function finderOf(last: ComparedHeap, piles: Piles, pile: Pile): Finder | null {
  const threads = pile.held.filter(({ holder }) => holder.by === 'thread');
  const finders = new Map<string, Finder | null>();
  // One thread alone is mostly the way to the program's variables.
  if (threads.length > 0) finders.set('', threads.length > 1 ? threadFinder(last, threads) : null);
  for (const held of pile.held) {
    if (held.holder.by === 'thread') continue;
    if (held.holder.by === 'self') {
      const { mergeKey } = siteOf(last, held.object);
      finders.set(`root ${mergeKey}`, rootFinder(mergeKey));
      continue;
    }
    if (held.holder.by !== 'field') return null;
    const [[first], names] = [held.holder.steps, fieldNames(last, held)];
    const key = [siteOf(last, first).owner, fileOf(last, first), ...names].join('\0');
    finders.set(key, fieldFinder(last, first, names));
  }
  const all = [...finders.values()].filter((finder) => finder !== null);
  if (all.length < finders.size) return null;
  const find: Finder = (heap) => [...new Set(all.flatMap((finder) => finder(heap)))];
  const found = new Set(find(last));
  const isStray = (object: number): boolean =>
    piles.at(object) !== pile && siteOf(last, object).category !== 'thread';
  const strays = [...found].reduce((sum, one) => sum + (isStray(one) ? piles.tree.weight[one] : 0), 0);
  const isWhole = pile.held.every(({ object }) => found.has(object));
  return isWhole && strays <= pile.bytes * MAX_NAMESAKE_SHARE ? find : null;
}

/** A holder's objects in one heap. */
export interface Starts {
  objects: number[];
  /** Paths to shared data pass some thread by chance, so threads that keep their data to themselves have only that. */
  byDominators: boolean;
}

const threadSites = ({ sites }: HeapEvidence): boolean[] =>
  sites.map(({ category }) => category === 'thread');

/**
 * By object: one more than the index of its holder in `starts`, or 0. A holder has what its shortest paths lead to,
 * short of other holders and of threads, or else the rest of what it dominates.
 */
export function chargeTo(heap: HeapEvidence, { order, parent }: PathTree, starts: Starts[]): Int32Array {
  const [site, isThread] = [heap.site(), threadSites(heap)];
  const [byPath, byDominator] = [newColumn(site.length), newColumn(site.length)];
  starts.forEach(({ objects, byDominators }, at) => {
    for (const object of objects) (byDominators ? byDominator : byPath)[object] ||= at + 1;
  });
  for (let at = 0; at < order.length; at++) {
    const object = order[at];
    if (isThread[site[object]]) continue;
    byPath[object] ||= byPath[parent[object]];
    byDominator[object] = byDominator[heap.dominatorOf(object)];
  }
  for (let object = 1; object < site.length; object++) byPath[object] ||= byDominator[object];
  release(byDominator);
  return byPath;
}

/**
 * Like `charges`, for what each holder's own objects dominate. The caller releases it.
 * V8's dominators ignore some references that paths follow, so that can include objects without a charge, and the
 * order of paths can put an object before its dominator.
 */
export function retainedCharges(heap: HeapEvidence, starts: Starts[], charges: Int32Array): Int32Array {
  const UNKNOWN = -1;
  const [site, isThread] = [heap.site(), threadSites(heap)];
  const retained = newColumn(charges.length).fill(UNKNOWN, 1);
  starts.forEach(({ objects }, at) => {
    for (const object of objects) if (charges[object] === at + 1) retained[object] = at + 1;
  });
  // Climbs to a dominator whose holder is known, then hands that holder down.
  const climbed = new IntList();
  for (let start = 1; start < retained.length; start++) {
    let known = start;
    for (; retained[known] === UNKNOWN; known = heap.dominatorOf(known)) climbed.push(known);
    let holder = retained[known];
    while (climbed.length > 0) {
      const object = climbed.values[--climbed.length];
      const isFree = charges[object] === 0 && !isThread[site[object]];
      if (charges[object] !== holder && !isFree) holder = 0;
      retained[object] = holder;
    }
  }
  return retained;
}
