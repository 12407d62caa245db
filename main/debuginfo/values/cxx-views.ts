// The C++ types whose members would mislead if they were shown as they are declared.
import { fieldOf, typeArgument } from '../containers/container.ts';
import { MAX_TYPE_DEPTH, type Type } from '../dwarf/type.ts';
import { UnknownValue } from './unknown-value.ts';
import type { Value, ValueMemory } from './value-memory.ts';

const TUPLE = /^std::(?:__\w+::)?tuple</;
const TUPLE_ELEMENT = /^(?:_Head_base|__tuple_leaf)<(\d+)/;
const VARIANT = /^std::(?:__\w+::)?variant</;

function elementsIn(outer: Type, address: number, depth: number): [index: number, value: Value][] {
  const type = outer.resolved();
  if (!type || depth > MAX_TYPE_DEPTH) return [];
  const [index, { members }] = [TUPLE_ELEMENT.exec(type.ownName ?? '')?.[1], type.parts()];
  if (index === undefined)
    return members.flatMap((one) => elementsIn(one.type, address + one.offset, depth + 1));
  return members.slice(0, 1).map((one) => [Number(index), { type: one.type, address: address + one.offset }]);
}

/** In order, which is not that of their members. Null for any other type. */
export function tupleElements(type: Type, address: number): Value[] | null {
  if (!TUPLE.test(type.name() ?? '')) return null;
  return elementsIn(type, address, 0)
    .sort(([a], [b]) => a - b)
    .map(([, value]) => value);
}

/** The one alternative that a variant holds. Both libraries keep them in a chain of unions. Null for any other type. */
export function activeAlternative(memory: ValueMemory, type: Type, address: number): Value | null {
  const [index, data] = VARIANT.test(type.name() ?? '')
    ? [fieldOf(type, '_M_index|__index'), fieldOf(type, '_M_u|__data')]
    : [];
  if (!index || !data) return null;
  const memberOf = (union: Type | undefined, names: RegExp): Type | undefined =>
    union
      ?.resolved()
      ?.parts()
      .members.find(({ name }) => names.test(name ?? ''))?.type;
  let union: Type | undefined = data.type;
  const skipped = Number(memory.bits(address + index.offset, Math.min(index.type.size() ?? 1, 4)));
  for (let at = 0; union && at < Math.min(skipped, 2 ** 10); at++)
    union = memberOf(union, /^(?:_M_rest|__tail)$/);
  const first = memberOf(union, /^(?:_M_first|__head)$/)?.resolved();
  const held = first && (memberOf(first, /^__value$/) ?? typeArgument(first, 0));
  if (!held) throw new UnknownValue('unsound');
  return { type: held, address: address + data.offset };
}

/** A smart pointer to an array does not know its length, so it is shown as the plain pointer that it is. */
export const pointsToArray = (type: Type): boolean =>
  /^(?:unique|shared)_ptr<[^,]*\[\d*\] ?[,>]/.test(type.ownName ?? '');
