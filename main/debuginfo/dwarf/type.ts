// A type as DWARF describes it. Each part is read when first asked for, and a damaged part is null or empty.
import { lazy } from '../../../shared/util/lazy.ts';
import { type Attributes, TAG } from './abbreviations.ts';
import { constantOf, noParts, type Parts, readParts } from './type-parts.ts';
import type { EntryReference } from './unit.ts';

export type TypeKind =
  | 'base' | 'enum' | 'pointer' | 'reference' | 'struct' | 'union' | 'array' | 'function'
  | 'typedef' | 'qualified' | 'other'; // prettier-ignore

const KINDS: Partial<Record<number, TypeKind>> = {
  [TAG.base]: 'base', [TAG.enumeration]: 'enum', [TAG.pointer]: 'pointer', [TAG.reference]: 'reference',
  [TAG.rvalueReference]: 'reference', [TAG.structure]: 'struct', [TAG.class]: 'struct', [TAG.union]: 'union',
  [TAG.array]: 'array', [TAG.subroutineType]: 'function', [TAG.typedef]: 'typedef', [TAG.const]: 'qualified',
  [TAG.volatile]: 'qualified', [TAG.restrict]: 'qualified', [TAG.atomic]: 'qualified',
}; // prettier-ignore

const ENCODINGS = { 2: 'boolean', 3: 'complex', 4: 'float', 5: 'signed', 6: 'signed char', 7: 'unsigned', 8: 'unsigned char', 16: 'utf' } as const; // prettier-ignore
export type BaseEncoding = (typeof ENCODINGS)[keyof typeof ENCODINGS];

/** Only a damaged type is nested deeper, as one that contains itself is. */
export const MAX_TYPE_DEPTH = 48;
const POINTER_BYTES = 8;
const MAX_NATURAL_ALIGNMENT = 16;
/** clang leaves out the classes that libstdc++ instantiates itself. The size of its string is part of the ABI. */
const GNU_STRING = { name: 'std::__cxx11::basic_string<char,', size: 32 };

export interface Declaration {
  file: string;
  line: number;
}

/** What a type needs of the table that it is in. */
export interface TypeSource {
  typeIn(entry: EntryReference, value: Attributes['type']): Type | null;
  definitionOf(declared: Type): Type | null;
  qualifiedName(name: string, entry: EntryReference): string;
  declarationOf(entry: EntryReference): Declaration | null;
  attempt<T>(read: () => T): T | null;
}

export const isPointer = ({ kind }: Type): boolean => kind === 'pointer' || kind === 'reference';

export class Type {
  readonly kind: TypeKind;
  readonly entry: EntryReference;
  /** Without its namespaces. */
  readonly ownName: string | null;
  private readonly attributes: Attributes;
  private readonly source: TypeSource;
  private knownAlignment = 0;

  constructor(source: TypeSource, entry: EntryReference, attributes: Attributes, ownName: string | null) {
    this.kind = KINDS[entry.unit.tagAt(entry.offset)] ?? 'other';
    this.entry = entry;
    this.ownName = ownName;
    this.attributes = attributes;
    this.source = source;
  }

  /** Only its name is known here. */
  get isDeclaration(): boolean {
    return this.attributes.declaration !== undefined;
  }

  get encoding(): BaseEncoding | null {
    return (ENCODINGS as Partial<Record<number, BaseEncoding>>)[this.attributes.encoding?.raw ?? 0] ?? null;
  }

  isSigned(): boolean {
    const bare = this.bare();
    return (bare?.kind === 'enum' ? bare.target()?.bare() : bare)?.encoding?.startsWith('signed') ?? false;
  }

  /** The compiler, in its own words. */
  producer(): string | null {
    const { unit } = this.entry;
    return this.source.attempt(() => unit.string(unit.root.producer));
  }

  /** With its namespaces, in the compiler's spelling. */
  readonly name = lazy(
    (): string | null => this.ownName && this.source.qualifiedName(this.ownName, this.entry),
  );

  /** What it points at, is an array of, or stands for. Null for `void`. */
  readonly target = lazy((): Type | null => this.source.typeIn(this.entry, this.attributes.type));

  /** Of the type of a Rust vtable: the type that it is for. */
  readonly containingType = lazy((): Type | null =>
    this.source.typeIn(this.entry, this.attributes.containingType),
  );

  /** rustc records none for types. */
  readonly declaration = lazy((): Declaration | null => this.source.declarationOf(this.entry));

  readonly parts = lazy(
    (): Parts<Type> =>
      this.source.attempt(() => readParts(this.entry, (value) => this.source.typeIn(this.entry, value))) ??
      noParts(),
  );

  /** Without typedefs and qualifiers, but perhaps only declared. Null for `void`. */
  readonly bare = lazy((): Type | null => {
    const isAlias = ({ kind }: Type): boolean => kind === 'typedef' || kind === 'qualified';
    if (!isAlias(this)) return this;
    let type = this.target();
    for (let links = 0; type && isAlias(type); links++) type = links < MAX_TYPE_DEPTH ? type.target() : null;
    return type;
  });

  /** `bare`, and defined if any unit defines it. Finding that out can take a pass over them all. */
  readonly resolved = lazy((): Type | null => {
    const type = this.bare();
    return type?.isDeclaration ? (this.source.definitionOf(type) ?? type) : type;
  });

  /** In bytes. Null if it is not known. An array without a bound has 0. */
  readonly size = lazy((): number | null => {
    let [type, count] = [this.resolved(), 1];
    for (let depth = 0; type?.kind === 'array'; depth++) {
      const { bounds } = type.parts();
      if (depth === MAX_TYPE_DEPTH || bounds.length === 0) return null;
      count = bounds.reduce<number>((product, bound) => product * (bound ?? 0), count);
      type = type.target()?.resolved() ?? null;
    }
    if (!type) return null;
    if (type.isDeclaration) return type.name()?.startsWith(GNU_STRING.name) ? count * GNU_STRING.size : null;
    const size = isPointer(type) ? POINTER_BYTES : constantOf(type.attributes.byteSize);
    return size !== null && Number.isSafeInteger(size * count) ? size * count : null;
  });

  /** C and C++ state it only where the program does, so it is worked out from the members. */
  alignment(depth = 0): number {
    if (this.knownAlignment > 0) return this.knownAlignment;
    this.knownAlignment = 1;
    const type = this.resolved();
    if (!type || depth > MAX_TYPE_DEPTH) return 1;
    const stated = constantOf(this.attributes.alignment ?? type.attributes.alignment);
    return (this.knownAlignment = stated || type.naturalAlignment(depth));
  }

  private naturalAlignment(depth: number): number {
    if (this.kind === 'array') return this.target()?.alignment(depth + 1) ?? 1;
    if (this.isDeclaration) return POINTER_BYTES;
    const size = this.size() || 1;
    const wanted =
      this.kind === 'struct' || this.kind === 'union'
        ? this.parts().members.reduce((most, { type }) => Math.max(most, type.alignment(depth + 1)), 1)
        : MAX_NATURAL_ALIGNMENT;
    // A size is a multiple of the alignment, which gives away most packed structures.
    return Math.min(wanted, size & -size || wanted);
  }
}
