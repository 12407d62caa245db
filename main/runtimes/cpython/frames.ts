// What a frame holds. Threads, generators, coroutines and frame objects all have a `_PyInterpreterFrame`.
import { WORD } from '../../unwind/shadow/list.ts';
import { tupleItems } from './containers.ts';
import { fitting } from './dicts.ts';
import type { Objects } from './objects.ts';

/** From 3.14, the low bits of a slot: the first says that its reference is not counted, and both an integer. */
const TAGS = 3;

/** The object in a slot, or 0. */
export const untagged = (word: number): number => ((word & TAGS) === TAGS ? 0 : word - (word & TAGS));
export const isBorrowed = (word: number): boolean => (word & 1) === 1;

/** The locals come first, then the value stack. */
export interface Slots {
  code: number;
  start: number;
  locals: number;
  /** How many are in use. Null where the depth of the stack is only in a register. */
  used: number | null;
  capacity: number;
}

/** Null if it has no code object. */
export function slotsOf(objects: Objects, frame: number): Slots | null {
  const { memory, layout } = objects;
  const code = untagged(memory.word(frame + layout.code));
  if (objects.kindOf(code) !== 'code') return null;
  const [start, locals] = [frame + layout.frame.slots, memory.u32(code + layout.codeObject.slotCount)];
  const capacity = fitting(memory, start, locals + memory.u32(code + layout.codeObject.stackSize), WORD);
  const top = frame + layout.frame.top;
  const used = layout.minor >= 14 ? (memory.word(top) - start) / WORD : memory.i32(top);
  const isKnown = Number.isInteger(used) && used >= 0 && used <= capacity;
  return { code, start, locals: Math.min(locals, capacity), used: isKnown ? used : null, capacity };
}

/** The string that names one of a code object's locals, cells or free variables, or 0. */
export function slotName(objects: Objects, code: number, index: number): number {
  const { memory, layout } = objects;
  const { start, count } = tupleItems(objects, memory.word(code + layout.codeObject.slotNames));
  return index >= 0 && index < count ? memory.word(start + index * WORD) : 0;
}

/** Those that are set, then the value stack from its bottom, without names. A variable of a closure is a `cell`. */
export function localsOf(objects: Objects, frame: number): { name: string | null; value: number }[] {
  const slots = slotsOf(objects, frame);
  if (!slots) return [];
  return Array.from({ length: slots.used ?? slots.locals }, (_, index) => ({
    name: objects.text(slotName(objects, slots.code, index)),
    value: untagged(objects.memory.word(slots.start + index * WORD)),
  })).filter(({ value }) => objects.liveTypeOf(value));
}

/** Of a generator, a coroutine or an asynchronous generator. */
export function generatorState(
  { memory, layout }: Objects,
  generator: number,
): 'created' | 'suspended' | 'running' | 'finished' {
  const { state, created, running } = layout.generator;
  const value = (memory.u8(generator + state) << 24) >> 24;
  if (value >= running) return value === running ? 'running' : 'finished';
  return value === created ? 'created' : 'suspended';
}

/** Of the same three. It means nothing once that has finished. */
export const generatorFrame = ({ layout }: Objects, generator: number): number =>
  generator + layout.generator.frame;
