// How types are spelt: for people, and for comparing what compilers and the demangler write.
import type { Type } from './type.ts';

export const ANONYMOUS = '(anonymous namespace)';
const MAX_LINKS = 16;
const MAX_NAME_LENGTH = 4096;

const STANDARD = /^(?:std|__gnu_cxx|__cxxabiv1|core|alloc|hashbrown)::/;
const INLINE_NAMESPACE = /\b__(?:1|2|ndk1|cxx11)::/g;
/** Rust's paths start with modules in lower case, which people leave out. C++ has no such names in `std`. */
const RUST_PATH = /(?<![\w:])(?:std|core|alloc)::(?:[a-z_]+::)+(?=[A-Z])/g;
const DEFAULT_ARGUMENT =
  /, ?(?:std::(?:allocator|char_traits|default_delete|equal_to|hash|less)<|(?:Global|RandomState)(?=[,>]))/;

/** gcc writes `long unsigned int`. */
const withUsualIntegers = (name: string): string =>
  name.replace(/\b(long long|long|short) (unsigned )?int\b/g, '$2$1');

/** Equal for the spellings of one name, as far as templates' arguments allow. */
export const comparable = (name: string): string =>
  name.includes('<')
    ? withUsualIntegers(name)
        .replace(/\b(\d+)[uUlL]+\b/g, '$1')
        .replaceAll(' ', '')
    : name;

/** The index after the bracket that closes the one before `from`. */
function closing(name: string, from: number): number {
  let at = from;
  for (let depth = 1; depth > 0 && at < name.length; at++)
    depth += name[at] === '<' ? 1 : name[at] === '>' && name[at - 1] !== '-' ? -1 : 0;
  return at;
}

/** `a::b<c::d>` gives `a` and `b<c::d>`. */
export function scopesOf(name: string): string[] {
  const scopes: string[] = [];
  let start = 0;
  for (let at = 0; at < name.length;) {
    if (name.startsWith('::', at)) {
      scopes.push(name.slice(start, at));
      start = at += 2;
    } else at = name[at] === '<' ? closing(name, at + 1) : at + 1;
  }
  return [...scopes, name.slice(start)];
}

/** Of a template's arguments, from after their opening bracket. */
export function firstArgument(list: string): string {
  let at = 0;
  while (at < list.length && list[at] !== ',') at = list[at] === '<' ? closing(list, at + 1) : at + 1;
  return list.slice(0, at);
}

/** Of the standard library of C++ or Rust. */
export const isStandardName = (name: string): boolean => STANDARD.test(name);

/** As a programmer would write it: without default arguments and the library's inner namespaces. */
export function plainTypeName(stated: string): string {
  let name = withUsualIntegers(stated.slice(0, MAX_NAME_LENGTH))
    .replace(INLINE_NAMESPACE, '')
    .replace(RUST_PATH, '');
  for (let found; (found = DEFAULT_ARGUMENT.exec(name));) {
    const end = found.index + found[0].length;
    name = name.slice(0, found.index) + name.slice(found[0].endsWith('<') ? closing(name, end) : end);
  }
  return name
    .replace(/ (?=[>*&])/g, '')
    .replaceAll('std::basic_string<char>', 'std::string')
    .replaceAll('std::basic_string<wchar_t>', 'std::wstring');
}

/** Without qualifiers. A typedef counts only where the type behind it has no name. */
export function spell(first: Type | null): string {
  let [suffix, alias] = ['', null as string | null];
  for (let type = first, links = 0; links < MAX_LINKS; type = type.target(), links++) {
    if (!type) return `void${suffix}`;
    if (type.kind === 'typedef') alias = type.name();
    else if (type.kind === 'qualified') continue;
    else if (type.ownName !== null) return plainTypeName(type.name() ?? '') + suffix;
    else if (type.kind === 'pointer' || type.kind === 'reference')
      [suffix, alias] = [(type.kind === 'pointer' ? '*' : '&') + suffix, null];
    else if (type.kind === 'array') {
      const bounds = type.parts().bounds.map((bound) => `[${bound ?? ''}]`);
      [suffix, alias] = [bounds.join('') + suffix, null];
    } else return (alias ? plainTypeName(alias) : `(unnamed ${type.kind})`) + suffix;
  }
  return `…${suffix}`;
}
