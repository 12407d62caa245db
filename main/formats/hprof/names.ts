// How classes are spelt, and what their names say about them.
import { PRIMITIVES } from './sub-records.ts';

export const VIRTUAL_THREAD = 'java.lang.VirtualThread';
export const STACK_CHUNK = 'jdk.internal.vm.StackChunk';

const NAME_OF_LETTER = new Map(Array.from(PRIMITIVES.values(), ({ letter, name }) => [letter, name]));

/** `[Ljava/util/Map$Entry;` as `java.util.Map$Entry[]`. Android's names are like that already. */
export function sourceName(recorded: string): string {
  const dotted = recorded.replaceAll('/', '.');
  const inner = dotted.replace(/^\[+/, '');
  if (inner === dotted) return dotted;
  const element = NAME_OF_LETTER.get(inner) ?? inner.replace(/^L(.*);$/s, '$1');
  return element + '[]'.repeat(dotted.length - inner.length);
}

/** The JVM ends a generated class's name with an address or a number, which differs from run to run. */
const withoutSerial = (name: string): string => name.replace(/[.+](0x[\da-f]+|\d+)(?=\[|$)/, '');

export function packageOf(name: string): string | null {
  const stable = withoutSerial(name);
  return stable.includes('.') ? stable.slice(0, stable.lastIndexOf('.')) : null;
}

/** `HashMap.Node`, `Server$1`, `Server lambda`. */
export function shortName(name: string): string {
  const stable = withoutSerial(name);
  return stable
    .slice(stable.lastIndexOf('.') + 1)
    .replace(/\$\$Lambda(\$\d+)?/, ' lambda')
    .replace(/(?<=\w)\$(?=\p{Lu})/gu, '.');
}

export { isLibrary, isPlatform } from '../../runtimes/jvm/library-names.ts';

/** Where Java wants its source: `com/shop/Cart.java` for `com.shop.Cart$Item`. */
export const sourceFileOf = (name: string): string =>
  `${name.replace(/\$.*/s, '').replaceAll('.', '/')}.java`;

const COLLECTION_PACKAGE =
  /^(java\.util(\.concurrent)?\.[\w$]+$|android\.util\.|scala\.collection\.|kotlin\.collections\.|com\.google\.common\.collect\.|java\.lang\.ThreadLocal\$)/;
const COLLECTION_WORD = /Map|Set|List|Queue|Deque|Vector|Stack|Hashtable|Properties|Collection|SparseArray/;

/** A container of a well-known library, or one of its nodes. */
export const isCollection = (name: string): boolean =>
  COLLECTION_PACKAGE.test(name) && COLLECTION_WORD.test(shortName(name));

/** It is only a wrapper round an array of characters. */
export const isText = (name: string): boolean =>
  /^java\.lang\.(String|(Abstract)?StringBuilder|StringBuffer)$/.test(name);
