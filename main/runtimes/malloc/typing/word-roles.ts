// Which words of a value the program uses as pointers. The others keep whatever an earlier block left there.
import { containerOf } from '../../../debuginfo/containers/containers.ts';
import { MAX_TYPE_DEPTH, type Type } from '../../../debuginfo/dwarf/type.ts';

/**
 * A word of a `string` points to its storage, or else is a part of its text. `open bytes` go on to the end of the
 * block, where malloc's rounding leaves some unused.
 */
export type WordRole = 'pointer' | 'string' | 'bytes' | 'open bytes' | 'unused';

const WORD = 8;

/** Arrays of `unsigned char` and `std::byte` are also raw storage for values of other types. */
const isText = (element: Type | null): boolean => element?.resolved()?.ownName === 'char';

/** `pointer` wherever it may be one, as in a union or a 64-bit integer. `offset` can lie past the value's end. */
export function wordRole(outer: Type | null, offset: number, depth = 0): WordRole {
  const type = outer?.resolved();
  const size = type?.size();
  if (!type || size == null || depth > MAX_TYPE_DEPTH) return 'pointer';
  if (type.kind === 'array') {
    const [element, stride] = [type.target(), type.target()?.size()];
    if (stride === 1 && isOpenEnded(type)) return 'open bytes';
    if (isText(element)) return 'bytes';
    return stride && stride >= WORD ? wordRole(element, offset % stride, depth + 1) : 'pointer';
  }
  // Only a row of them has a word in it.
  if (type.kind === 'base' && size < WORD && depth === 0) return 'open bytes';
  if (type.kind !== 'struct')
    return offset >= size || type.encoding === 'float' ? 'unused' : size < WORD ? 'bytes' : 'pointer';
  const container = containerOf(type);
  if (container) return offset >= size ? 'unused' : container.kind === 'string' ? 'string' : 'pointer';
  const { members, variants, virtualBases } = type.parts();
  if (variants || virtualBases.length > 0 || members.length === 0)
    return offset >= size ? 'unused' : 'pointer';
  const last = members[members.length - 1];
  // A member can lie in the padding of a base, so the last that fits is the one.
  const member =
    members.findLast((one) => one.offset <= offset && offset < one.offset + (one.type.size() ?? Infinity)) ??
    (offset >= last.offset && isOpenEnded(last.type) ? last : null);
  return member ? wordRole(member.type, offset - member.offset, depth + 1) : 'unused';
}

/** It is or ends in an array whose length is chosen at each allocation. */
function isOpenEnded(outer: Type, depth = 0): boolean {
  const type = outer.resolved();
  if (type?.kind === 'array') return (type.parts().bounds[0] ?? 0) <= 1;
  const last = type?.kind === 'struct' && depth < MAX_TYPE_DEPTH ? type.parts().members.at(-1) : undefined;
  return last !== undefined && isOpenEnded(last.type, depth + 1);
}
