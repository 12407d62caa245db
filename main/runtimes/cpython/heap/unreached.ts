// Finds the objects that modules and threads do not reach: in the collector's lists, and in the allocator's pools.
import { WORD } from '../../../unwind/shadow/list.ts';
import { cycleTest } from '../../cycle-test.ts';
import type { Objects } from '../objects.ts';
import type { PythonProcess } from '../process.ts';
import { candidateType, linkAt } from './candidates.ts';
import { freeBlocksOf, type Pool } from './pools.ts';

export interface Seeker {
  /** An object or a buffer that has been met starts within the same 16 bytes. */
  isKnown(address: number): boolean;
  add(object: number): void;
}

/** An object starts at its block, or after the collector's links, its managed fields, or both. */
const PREFIXES = [0, 16, 32];
const GC_BITS = 11;
const UNREACHABLE = 4;

export const isCollecting = ({ objects: { memory, layout }, interpreters }: PythonProcess): boolean =>
  interpreters.some((one) => memory.u32(one + layout.interpreter.collecting) !== 0);

/** Without the one that a free-threaded collector holds to each object that it has found dead. */
export function referencesOf(objects: Objects, object: number): number {
  const isDying = objects.layout.isFreeThreaded && objects.memory.u8(object + GC_BITS) & UNREACHABLE;
  return objects.references(object) - (isDying ? 1 : 0);
}

/** Every member after a link, until one is no object or `stops`. It ends at a loop too. */
function followLinks(
  objects: Objects,
  start: number,
  seeker: Seeker,
  stopsAtKnown: boolean,
  limit = Infinity,
): void {
  const isCycle = cycleTest();
  for (
    let link = linkAt(objects, start), steps = 1;
    link !== start && steps <= limit && !isCycle(link);
    link = linkAt(objects, link), steps++
  ) {
    const object = link + objects.layout.gcLink;
    if (!seeker.isKnown(object)) {
      if (!objects.liveTypeOf(object)) return;
      seeker.add(object);
    } else if (stopsAtKnown) return;
  }
}

/** The generations differ by version, but the head of each is a link that its last member leads back to. */
export function seekInLists(
  { objects, interpreters }: PythonProcess,
  seeker: Seeker,
  limit = Infinity,
): void {
  const {
    gcLink,
    interpreter: { gc, collecting },
  } = objects.layout;
  for (const interpreter of gcLink === 0 ? [] : interpreters)
    for (let head = interpreter + gc; head < interpreter + collecting; head += WORD)
      if (linkAt(objects, linkAt(objects, head + WORD)) === head)
        followLinks(objects, head, seeker, false, limit);
}

function objectIn(objects: Objects, block: number, bytes: number): number {
  for (const prefix of PREFIXES) {
    const type = objects.typeOf(block + prefix);
    if (type?.prefix !== prefix) continue;
    // A compact string is smaller than its type says.
    const least = type.kind === 'str' ? objects.layout.asciiText : type.basicSize;
    return prefix + least <= bytes && candidateType(objects, block + prefix) ? block + prefix : 0;
  }
  return 0;
}

/**
 * `isCollecting` says that objects may be on the collector's temporary lists, and their large neighbours there are
 * in no pool.
 */
export function seekInPool(objects: Objects, pool: Pool, seeker: Seeker, isCollecting: boolean): void {
  const { gcLink } = objects.layout;
  for (const block of unknownBlocks(objects, pool, seeker)) {
    const object = objectIn(objects, block, pool.blockBytes);
    if (object === 0) continue;
    seeker.add(object);
    if (isCollecting && gcLink > 0 && object > block) followLinks(objects, object - gcLink, seeker, true);
  }
}

/** Of those that are in use. */
function unknownBlocks({ memory }: Objects, pool: Pool, seeker: Seeker): number[] {
  const { start, end, blockBytes, usedBytes } = pool;
  const unknown: number[] = [];
  for (let block = start; usedBytes > 0 && block + blockBytes <= end; block += blockBytes) {
    const isKnown =
      seeker.isKnown(block) ||
      (blockBytes > 16 && seeker.isKnown(block + 16)) ||
      (blockBytes > 32 && seeker.isKnown(block + 32));
    if (!isKnown) unknown.push(block);
  }
  if (unknown.length === (end - start - usedBytes) / blockBytes) return [];
  const free = freeBlocksOf(memory, pool);
  return unknown.filter((block) => !free.has(block));
}

/** The words of the used blocks that are neither objects nor their buffers, such as a C extension's records. */
export function visitLooseWords(
  objects: Objects,
  pool: Pool,
  seeker: Seeker,
  visit: (word: number) => void,
): void {
  for (const block of unknownBlocks(objects, pool, seeker))
    for (let at = block; at < block + pool.blockBytes; at += WORD) visit(objects.memory.word(at));
}
