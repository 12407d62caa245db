// What the source calls the place at an offset in a value.
import { type GoType, packageOf } from './go-type.ts';

const MAX_DEPTH = 32;
/** A longer array's elements have one name. */
const MAX_NAMED_ELEMENTS = 256;
/** In a map's group or bucket. */
const MAP_SLOT = /^(?:slots\[\d+\]\.)?(?:(key)|elem|value)s?(?:\[\d+\])?/;

/** `inner.items[2]`. It stops at a field that the package of the outer struct could not name, as in a `sync.Map`. */
export function fieldPath(whole: GoType, at: number): string {
  let [path, type, offset, home] = ['', whole, at, null as string | null];
  for (let depth = 0; depth < MAX_DEPTH; depth++) {
    const element = type.kind === 'array' ? type.element() : null;
    if (element?.size) {
      path += `[${type.size > element.size * MAX_NAMED_ELEMENTS ? '…' : Math.floor(offset / element.size)}]`;
      [type, offset] = [element, offset % element.size];
      continue;
    }
    const field = type.fields().findLast((one) => one.offset <= offset && one.type.size > 0);
    const own = packageOf(type.name) ?? home;
    if (!field || (path !== '' && own !== home && !/^\p{Lu}/u.test(field.name))) break;
    path += path === '' ? field.name : `.${field.name}`;
    [type, offset, home] = [field.type, offset - field.offset, own];
  }
  return path;
}

/** The same in a part of a map, where it is `key` or `value` whatever the slot. */
export const entryPath = (part: GoType, offset: number): string =>
  fieldPath(part, offset).replace(MAP_SLOT, (_, key?: string) => key ?? 'value');
