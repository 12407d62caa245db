// What the program calls the parts of a value. The wrappers of standard libraries add nothing to a name.
import { containerOf } from '../../../debuginfo/containers/containers.ts';
import { isStandardName } from '../../../debuginfo/dwarf/type-names.ts';
import type { Member } from '../../../debuginfo/dwarf/type-parts.ts';
import { type Declaration, MAX_TYPE_DEPTH, type Type } from '../../../debuginfo/dwarf/type.ts';

const MAX_WRAPPERS = 64;
const LIBRARY_FILE = /^\/(?:usr\/(?:local\/)?(?:include|lib|bin)|rustc)\/|\/\.cargo\/registry\//;
/** Their members are the program's to use. */
const PAIR = /^(?:std::(?:__\w+::)?pair<|\()/;

export const isLibraryFile = (declaration: Declaration | null): boolean =>
  LIBRARY_FILE.test(declaration?.file ?? '');

const isStandard = (type: Type): boolean => isStandardName(type.name() ?? '');

/** The members that a value of it can have, whatever its variant. */
function membersOf(type: Type): Pick<Member<Type>, 'name' | 'type' | 'offset'>[] {
  const container = containerOf(type);
  if (container) {
    const { kind, value, place } = container;
    return kind === 'optional' && value && place ? [{ name: null, type: value, offset: place.value }] : [];
  }
  if (type.kind !== 'struct') return [];
  const { members, variants } = type.parts();
  if (!variants) return members;
  const filled = variants.cases.filter(({ member }) => member.type.parts().members.length > 0);
  return filled.length === 1 ? [{ ...filled[0].member, name: null }] : [];
}

/** Such as `cache.entries` or `shards[3].keys`. Empty if the value has no named part there. */
export const fieldName = (outer: Type, from: number): string => fieldAt(outer, from).name;

/** The innermost part that has the word at an offset, and where in that part the word is. */
export function fieldAt(outer: Type, from: number): { name: string; type: Type | null; offset: number } {
  let [name, type, offset] = ['', outer.resolved(), from];
  for (let depth = 0; type && depth < MAX_TYPE_DEPTH; depth++) {
    if (type.kind === 'array') {
      const size = type.target()?.size();
      if (!size) break;
      // One index would be false of an array of several dimensions.
      name += type.parts().bounds.length === 1 ? `[${Math.floor(offset / size)}]` : '[…]';
      [type, offset] = [type.target()?.resolved() ?? null, offset % size];
      continue;
    }
    // A member can lie in the padding of a base, so the last that fits is the one.
    const member = membersOf(type).findLast(
      (one) => one.offset <= offset && offset + 8 <= one.offset + (one.type.size() ?? 0),
    );
    if (!member) break;
    const isNamed = !isStandard(type) || PAIR.test(type.name() ?? '');
    if (member.name !== null && isNamed) name += `${name && '.'}${member.name.replace(/^__(?=\d+$)/, '')}`;
    [type, offset] = [member.type.resolved(), offset - member.offset];
  }
  return { name, type, offset };
}

/** The one type of the program's that a value is or wraps, as `Mutex<State>` does. */
export function subjectOf(outer: Type): Type | null {
  const [pending, found] = [[outer], new Set<Type>()];
  for (let at = 0; at < pending.length && at < MAX_WRAPPERS; at++) {
    const type = pending[at].resolved();
    if (type?.kind !== 'struct' && type?.kind !== 'union') continue;
    if (isStandard(type) || PAIR.test(type.name() ?? ''))
      pending.push(...membersOf(type).map((one) => one.type));
    else if (!isLibraryFile(type.declaration()) && !/^[&*]/.test(type.ownName ?? '')) found.add(type);
  }
  return found.size === 1 ? [...found][0] : null;
}
