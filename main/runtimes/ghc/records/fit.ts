// Lays a constructor's fields over a closure. GHC puts the pointers first and then the rest, each in declared order,
// and aligns a number to its own size.
import { WORD } from '../layout.ts';
import type { Representation, Target } from './representations.ts';

/** A closure as it is in the dump. */
export interface Shape {
  targets: Target[];
  words: number;
}

/** How many pointers, and how many bytes of the words, come before something. */
export interface Position {
  pointer: number;
  byte: number;
}

export interface Placed {
  representation: Representation;
  /** The indexes of its pointers. */
  pointers: number[];
  /** Where each of its numbers starts among the words, in bytes. */
  offsets: number[];
  end: Position;
}

export function place(representation: Representation, start: Position): Placed {
  const placed: Placed = { representation, pointers: [], offsets: [], end: { ...start } };
  for (const slot of representation.slots) {
    if (typeof slot !== 'number') placed.pointers.push(placed.end.pointer++);
    else {
      const offset = Math.ceil(placed.end.byte / slot) * slot;
      placed.offsets.push(offset);
      placed.end.byte = offset + slot;
    }
  }
  return placed;
}

/** The parts of an unpacked product. */
export function partsOf({ representation, pointers, offsets }: Placed): Placed[] {
  let position = { pointer: pointers.at(0) ?? 0, byte: offsets.at(0) ?? 0 };
  return (representation.parts ?? []).map((part) => {
    const placed = place(part.representation, position);
    position = placed.end;
    return placed;
  });
}

function fits({ representation, pointers, end }: Placed, { targets, words }: Shape): boolean {
  if (end.pointer > targets.length || end.byte > words * WORD) return false;
  return representation.slots
    .filter((slot) => typeof slot !== 'number')
    .every((accepts, at) => accepts(targets[pointers[at]]));
}

const keyOf = ({ pointer, byte }: Position): string => `${pointer} ${byte}`;

/**
 * For each field, every place that it has in some layout that fills the closure; null if none does. Layouts that
 * reach one position go on alike, so the work does not grow with their number.
 */
export function fitFields(fields: Representation[][], shape: Shape): Placed[][] | null {
  let reached: Position[] = [{ pointer: 0, byte: 0 }];
  const steps = fields.map((ways) => {
    const all = reached
      .flatMap((start) => ways.map((way) => ({ start, placed: place(way, start) })))
      .filter(({ placed }) => fits(placed, shape));
    reached = [...new Map(all.map(({ placed: { end } }) => [keyOf(end), end])).values()];
    return all;
  });
  // A closure is never empty.
  const isFull = ({ pointer, byte }: Position): boolean =>
    pointer === shape.targets.length && Math.max(Math.ceil(byte / WORD), pointer ? 0 : 1) === shape.words;
  let wanted = new Set(reached.filter(isFull).map(keyOf));
  if (wanted.size === 0) return null;
  return steps
    .reverse()
    .map((all) => {
      const kept = all.filter(({ placed }) => wanted.has(keyOf(placed.end)));
      wanted = new Set(kept.map(({ start }) => keyOf(start)));
      return kept.map(({ placed }) => placed);
    })
    .reverse();
}

const meaningOf = ({ form, type, constructorName, parts = [], slots }: Representation): string =>
  [form, type, constructorName, slots.length, ...parts.map((part) => meaningOf(part.representation))].join();

/** Null unless all lie in the same pointers and words. Where they read those differently, the result is opaque. */
export function agreed(all: Placed[]): Placed | null {
  const [first] = all;
  const isSame = (key: (placed: Placed) => string): boolean => all.every((one) => key(one) === key(first));
  if (!isSame((one) => `${one.pointers.join()} ${wordsOf(one).join()}`)) return null;
  if (isSame((one) => `${one.offsets.join()} ${meaningOf(one.representation)}`)) return first;
  const isPointer = all.every(({ representation }) => representation.form === 'pointer');
  const { slots } = first.representation;
  return { ...first, representation: { slots, form: isPointer ? 'pointer' : 'opaque', type: '' } };
}

/** The indexes of the words that it has a share in. */
export const wordsOf = ({ offsets }: Placed): number[] => [
  ...new Set(offsets.map((offset) => Math.floor(offset / WORD))),
];
