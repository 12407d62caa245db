// A `str`. Its characters all have one width: 1, 2 or 4 bytes.
import type { Memory } from '../../target/memory.ts';
import { pointerAt } from '../../unwind/shadow/list.ts';
import type { Layout } from './layouts.ts';

/** From the end of the header, where the length is. */
const STATE = 16;
const WIDTH = 7;
export const COMPACT = 1 << 3;
export const ASCII = 1 << 4;
const MAX_NAME_CHARACTERS = 4096;

export interface Characters {
  start: number;
  length: number;
  width: number;
}

/** Its width, with `COMPACT` and `ASCII`. */
export function stateOf(memory: Memory, { header, isFreeThreaded, minor }: Layout, string: number): number {
  return memory.u32(string + header + STATE) >>> (isFreeThreaded && minor >= 14 ? 8 : 2);
}

export const widthOf = (state: number): number => state & WIDTH;

/** Null if they are not all in the dump. */
export function charactersOf(memory: Memory, layout: Layout, string: number): Characters | null {
  const state = stateOf(memory, layout, string);
  const [length, width] = [memory.word(string + layout.header), widthOf(state)];
  const afterHeader = string + layout.asciiText + (state & COMPACT && state & ASCII ? 0 : layout.wideTextGap);
  const start = state & COMPACT ? afterHeader : pointerAt(memory, afterHeader);
  return [1, 2, 4].includes(width) && memory.has(start, length * width) ? { start, length, width } : null;
}

/** At most `limit` of them. Null if one is no character. */
export function textOf(memory: Memory, { start, length, width }: Characters, limit: number): string | null {
  const bytes = memory.bytes(start, Math.min(length, limit) * width);
  if (width < 4) return bytes.toString(width === 1 ? 'latin1' : 'utf16le').toWellFormed();
  const points = Array.from({ length: bytes.length / 4 }, (_, at) => bytes.readUInt32LE(at * 4));
  if (points.some((point) => point > 0x10ffff)) return null;
  return points
    .map((point) => String.fromCodePoint(point))
    .join('')
    .toWellFormed();
}

/** The whole of a string that names something. Null if it is too long for that. */
export function nameAt(memory: Memory, layout: Layout, string: number): string | null {
  const characters = charactersOf(memory, layout, string);
  return characters && characters.length <= MAX_NAME_CHARACTERS ? textOf(memory, characters, Infinity) : null;
}
