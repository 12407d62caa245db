// Which `with` blocks a frame is in. A `Lock` records no owner, but such a block keeps its lock on the value stack.
import { WORD } from '../../../unwind/shadow/list.ts';
import { Code } from '../code.ts';
import { slotsOf, untagged } from '../frames.ts';
import type { Objects } from '../objects.ts';

const MAX_TABLE_BYTES = 2 ** 16;
const [MORE, BITS] = [64, 6];

/** The depth of the value stack at the innermost handler around a frame's instruction. What is below it is in use. */
function handlerDepth(objects: Objects, frame: number, code: number): number {
  const { memory, layout } = objects;
  const table = objects.bytes(memory.word(code + layout.codeObject.names + WORD));
  const offset = Code.read(memory, layout, code)?.offsetOf(frame);
  if (!table || offset === undefined) return 0;
  const numbers: number[] = [];
  let value = 0;
  for (const byte of memory.bytes(table.start, Math.min(table.length, MAX_TABLE_BYTES))) {
    value = (value << BITS) | (byte & (MORE - 1));
    if (!(byte & MORE)) [numbers[numbers.length], value] = [value, 0];
  }
  // An entry is a start, a length and a target, counted in instructions, and a depth above one flag.
  for (let at = 0; at + 3 < numbers.length; at += 4)
    if (numbers[at] <= offset / 2 && offset / 2 < numbers[at] + numbers[at + 1]) return numbers[at + 3] >> 1;
  return 0;
}

/** A method of a type in C: bound, it has its definition and then its object. */
export const boundObject = ({ memory, layout }: Objects, method: number): number =>
  memory.word(method + layout.header + WORD);

/** The objects of types in C whose blocks have been entered and not left. */
export function enteredIn(objects: Objects, frame: number): number[] {
  const { memory, layout } = objects;
  const slots = slotsOf(objects, frame);
  if (!slots) return [];
  const depth = Math.min(handlerDepth(objects, frame, slots.code), slots.capacity - slots.locals);
  const stack = Array.from({ length: depth }, (_, at) =>
    untagged(memory.word(slots.start + (slots.locals + at) * WORD)),
  );
  return stack.flatMap((value, at) => {
    const type = objects.liveTypeOf(value)?.name;
    // From 3.14 the method and its object have a slot each.
    if (type === 'method_descriptor')
      return objects.text(memory.word(value + layout.header + WORD)) === '__exit__'
        ? (stack.at(at + 1) ?? [])
        : [];
    const isExit =
      type === 'builtin_function_or_method' &&
      memory.cString(memory.word(memory.word(value + layout.header))) === '__exit__';
    return isExit ? boundObject(objects, value) : [];
  });
}
