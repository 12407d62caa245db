// Ways to damage a file. Each depends only on the file and the random numbers, so a case can be run again.
import { createHash } from 'node:crypto';

export type Region = [offset: number, length: number];
/** Gives a whole number below `bound`. */
export type Random = (bound: number) => number;
export type Mutation = (bytes: Buffer, random: Random, regions: Region[]) => Buffer;

export function randomFor(key: string): Random {
  let draws = 0;
  return (bound) => createHash('md5').update(`${key} ${draws++}`).digest().readUIntLE(0, 6) % bound;
}

export const pick = <T>(random: Random, items: T[]): T => items[random(items.length)];

const EDGES = [7, 8, 15, 16, 24, 27, 30, 31, 32, 47, 53, 63].flatMap((bits) => [2 ** bits - 1, 2 ** bits]);
const NUMBERS = [0, 1, 2, -1, -8, ...EDGES];
const ODD_VALUES = [null, true, '', '__proto__', [], {}, [[]], [null], [{}], 0.5, -1e300, 1e300, ...NUMBERS];
const ODD_TEXTS = ['', 'NaN', '1e999', '0.5', '9'.repeat(400), 'constructor', ...NUMBERS.map(String)];

/** Mostly near a byte that is in use: dumps are full of zeros. */
function placeIn(bytes: Buffer, random: Random, regions: Region[]): number {
  for (let tries = 0; ; tries++) {
    const [offset, length] = pick(random, regions);
    const at = offset + random(random(4) ? length : Math.min(length, 256));
    if (bytes[at] !== 0 || tries === 20 || random(16) === 0) return at;
  }
}

/** Overwrites fields. A large file gets more changes, or most would fall where nothing looks. */
export const overwrite: Mutation = (sound, random, regions) => {
  const bytes = Buffer.from(sound);
  for (let count = 1 + random(pick(random, [1, 4, 8 + (sound.length >> 14)])); count > 0; count--) {
    const width = pick(random, [1, 2, 4, 8]);
    const aligned = (at: number) => (random(3) ? at - (at % width) : at);
    const at = aligned(placeIn(sound, random, regions));
    const number = Buffer.from(BigInt64Array.of(BigInt(pick(random, NUMBERS))).buffer, 0, width);
    // A neighbour's value is a pointer or index that passes for sound, which is how cycles come about.
    const near = Math.min(sound.length, Math.max(0, at + (random(64) - 32) * width));
    const choices = [number, Buffer.from(number).reverse(), sound.subarray(near, near + width)];
    choices.push(Buffer.of(random(256)), Buffer.of(sound[at] ^ (1 << random(8))));
    pick(random, choices).copy(bytes, at);
  }
  return bytes;
};

/** Drops, repeats or blanks a stretch. */
export const splice: Mutation = (bytes, random, regions) => {
  const start = placeIn(bytes, random, regions);
  const part = bytes.subarray(start, start + 1 + random(pick(random, [8, 256, 4096])));
  const middle = pick(random, [
    [],
    [part, part],
    [Buffer.alloc(part.length)],
    [Buffer.alloc(part.length, 255)],
  ]);
  return Buffer.concat([bytes.subarray(0, start), ...middle, bytes.subarray(start + part.length)]);
};

export const truncate: Mutation = (bytes, random, regions) => {
  const nearEnd = Math.max(0, bytes.length - 1 - random(64));
  const ends = [random(bytes.length), placeIn(bytes, random, regions), nearEnd, random(200)];
  return bytes.subarray(0, pick(random, ends));
};

/** Replaces words and numbers, and moves lines. */
export const reword: Mutation = (bytes, random) => {
  const lines = bytes.toString().split('\n');
  for (let count = 1 + random(4); count > 0; count--) {
    const at = random(lines.length);
    const words = lines[at].split(/(\w+)/);
    words[random(words.length)] = pick(random, ODD_TEXTS);
    lines[at] = random(3) ? words.join('') : pick(random, [pick(random, lines), lines[at].trim(), '']);
  }
  return Buffer.from(lines.join('\n'));
};

/** Changes some values in plain data or columns, at any depth. */
export function changeValues(root: object, random: Random): void {
  for (let count = 1 + random(3); count > 0; count--) {
    for (let holder = root; ;) {
      const keys = Object.keys(holder);
      if (keys.length === 0) break;
      const key = pick(random, keys);
      const value = holder[key];
      if (value && typeof value === 'object' && random(8) > 0) {
        holder = value;
        continue;
      }
      const alike =
        typeof value === 'number' ? [value + 1, value - 1, random(20), pick(random, NUMBERS)] : [];
      const others = [pick(random, ODD_VALUES), holder[pick(random, keys)], undefined];
      holder[key] = structuredClone(pick(random, [...alike, ...others]));
      break;
    }
  }
}

/** Leaves JSON well formed, so that the damage gets past the scanner. */
export const reshape: Mutation = (bytes, random) => {
  const root = JSON.parse(bytes.toString());
  changeValues(root, random);
  return Buffer.from(JSON.stringify(root));
};
