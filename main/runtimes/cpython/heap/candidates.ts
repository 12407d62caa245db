// Whether a word that nothing vouches for points at an object. A small number followed by a type is not enough:
// the length and first item of a tuple look like that, and so do two pointers in a program without PIE.
import { WORD } from '../../../unwind/shadow/list.ts';
import { IMMORTAL, type Objects } from '../objects.ts';
import { FLAG, type PyType } from '../types.ts';

/** The static data of a program without PIE starts here. */
const LOWEST_ADDRESS = 2 ** 22;
/** Set in the backward link while a collection keeps a count there. */
const IS_COLLECTING = 2;

/** The low bits of the collector's links are flags. */
export const linkAt = ({ memory }: Objects, at: number): number => memory.word(at) - (memory.u32(at) & 3);

function hasSoundLinks(objects: Objects, links: number): boolean {
  const next = linkAt(objects, links);
  if (next === 0) return linkAt(objects, links + WORD) === 0;
  return linkAt(objects, next + WORD) === links || (objects.memory.u32(next + WORD) & IS_COLLECTING) !== 0;
}

/** A false integer can be of any length. A true one's highest digit is not 0, and has 30 bits. */
function hasSoundDigits(objects: Objects, int: number): boolean {
  const digits = Math.abs(objects.digits(int));
  const highest = objects.memory.u32(int + objects.layout.header + WORD + 4 * (digits - 1));
  return digits === 0 || (highest > 0 && highest < 2 ** 30);
}

/** Of what is not in static data. Null if it is no object, or a freed one. */
export function candidateType(objects: Objects, word: number): PyType | null {
  const [type, { gcLink }] = [objects.liveTypeOf(word), objects.layout];
  if (!type || (type.kind === 'int' && !hasSoundDigits(objects, word))) return null;
  const count = objects.references(word);
  if (count >= LOWEST_ADDRESS && count !== IMMORTAL && count % WORD === 0 && objects.memory.has(count))
    return null;
  return gcLink === 0 || !(type.flags & FLAG.collected) || hasSoundLinks(objects, word - gcLink)
    ? type
    : null;
}
