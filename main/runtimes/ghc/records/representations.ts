// The ways in which GHC can have stored a field: as a pointer to its value, or unpacked into the constructor.
import { type DeclaredConstructor, type DeclaredField, type Type, UNKNOWN } from './declarations.ts';
import type { Declared, Scope, Scopes } from './scopes.ts';

/** What a pointer leads to. `name` is a constructor's own, or else the closure type. */
export interface Target {
  kind: 'constructor' | 'function' | 'thunk' | 'primitive' | 'unknown';
  name: string;
}

/** So many bytes, or a pointer with a test of what it may lead to. */
export type Slot = number | ((target: Target) => boolean);

export interface Representation {
  slots: Slot[];
  /** A `pointer` leads to the whole value. What the slots of an `opaque` one mean is not known. */
  form: 'pointer' | 'number' | 'product' | 'opaque';
  /** The name of its type, if that is a library's. */
  type: string;
  /** Of a product, whose slots are those of its parts. */
  constructorName?: string;
  parts?: { name: string | null; representation: Representation }[];
}

/** What is unpacked: nothing at -O0, else small and marked fields, or with -funbox-strict-fields all that are strict. */
export type Unpacking = 'none' | 'marked' | 'small' | 'all';

export interface Build {
  unpacking: Unpacking;
  isStrictData: boolean;
}

const MAX_STEPS = 20;
const MAX_ALTERNATIVES = 32;
const MAX_UNKNOWN_SLOTS = 6;
const WORD_BYTES = 8;
const NUMBER = /^(?:(?:Int|Word)(\d*)|Char|Double|Float|Addr)#$/;
const PRIMITIVES = new Map(
  Object.entries({
    'ByteArray#': /^ARR_WORDS/,
    'MutableByteArray#': /^ARR_WORDS/,
    'Array#': /^MUT_ARR_PTRS/,
    'MutVar#': /^MUT_VAR/,
    'MVar#': /^MVAR/,
    'TVar#': /^TVAR/,
    'ThreadId#': /^TSO/,
  }),
);

const anything = (): boolean => true;
const opaque = (slots: Slot[]): Representation => ({ slots, form: 'opaque', type: '' });
const pointer = (accepts: (target: Target) => boolean, type = ''): Representation => ({
  slots: [accepts],
  form: 'pointer',
  type,
});
const SMALL_UNKNOWN = [pointer(anything), ...[1, 2, 4, 8].map((bytes) => opaque([bytes]))];
const ANY_UNKNOWN = [
  ...SMALL_UNKNOWN,
  ...Array.from({ length: (MAX_UNKNOWN_SLOTS + 1) ** 2 }, (_, at) =>
    opaque([
      ...Array<Slot>(at % (MAX_UNKNOWN_SLOTS + 1)).fill(anything),
      ...Array<Slot>(Math.floor(at / (MAX_UNKNOWN_SLOTS + 1))).fill(WORD_BYTES),
    ]),
  ).filter(({ slots }) => slots.length > 1),
];

/** A type with the module that it was written in, and what its variables stand for. */
interface Use {
  type: Type;
  scope: Scope;
  bound: Map<string, Use>;
}

const lazyField = (type: Type): DeclaredField => ({ name: null, type, isStrict: false, unpack: null });

export class Representations {
  private readonly scopes: Scopes;
  private readonly build: Build;
  /** Null while it is being worked out, and so for a recursive type. */
  private readonly products = new Map<DeclaredConstructor, Representation[] | null>();

  constructor(scopes: Scopes, build: Build) {
    this.scopes = scopes;
    this.build = build;
  }

  /** For each of its dictionaries, and then each of its fields. */
  ofConstructor({ constraints, fields }: DeclaredConstructor, scope: Scope): Representation[][] {
    return [
      ...constraints.map(({ isEquality }) => [pointer(anything), ...(isEquality ? [opaque([])] : [])]),
      ...fields.map((field) => this.ofField(field, scope)),
    ];
  }

  private ofField({ type, isStrict: mark, unpack }: DeclaredField, scope: Scope): Representation[] {
    const isLibrary = scope === this.scopes.library;
    const { strictness } = scope;
    const isStrict = mark ?? (strictness.length > 1 ? this.build.isStrictData : strictness[0]);
    const { unpacking } = isLibrary ? { unpacking: 'small' as const } : this.build;
    const mayUnpack = isStrict && unpack !== false && unpacking !== 'none';
    const rule = !mayUnpack ? 'none' : unpack ? 'marked' : unpacking === 'marked' ? 'none' : unpacking;
    return this.ofType({ type, scope, bound: new Map() }, isStrict, rule, 0);
  }

  /** Here `marked` means that this field has an UNPACK pragma. */
  private ofType(use: Use, isStrict: boolean, rule: Unpacking, steps: number): Representation[] {
    const { type, scope, bound } = use;
    const { head, args } = type;
    // Anything fits a type that is unknown and unpacked, so that needs a reason.
    const isForced = rule === 'marked' || (rule === 'all' && scope.mentions('-funbox-strict-fields'));
    const unknown = rule === 'none' ? [pointer(anything)] : isForced ? ANY_UNKNOWN : SMALL_UNKNOWN;
    const boxed = (fits: (target: Target) => boolean, name = ''): Representation =>
      pointer(
        (target) =>
          target.kind === 'thunk'
            ? !isStrict
            : target.kind === 'unknown' || (target.kind !== 'primitive' && fits(target)),
        name,
      );
    if (steps > MAX_STEPS) return unknown;

    const argument = bound.get(head);
    if (argument) return args.length > 0 ? unknown : this.ofType(argument, isStrict, rule, steps + 1);
    if (/^[\p{Ll}_]/u.test(head)) return [boxed(anything)];
    if (head === '->') return [boxed(({ kind }) => kind === 'function')];
    if (head === '[]') return [boxed(({ name }) => name === ':' || name === '[]')];
    if (head === '()') {
      const tuple = { name: '', constraints: [], fields: args.map(lazyField), isQuantified: false };
      const box = boxed(({ name }) => /^(?:\(|Unit$|Tuple\d)/.test(name));
      return this.ofProduct(tuple, scope, '', box, rule);
    }
    if (head.endsWith('#')) return primitive(head);

    const found = this.scopes.resolve(scope, head);
    if (found.length === 0) return unknown;
    return found.flatMap(({ scope: home, declaration }: Declared) => {
      const { name, parameters, same, constructors } = declaration;
      const libraryName = home === this.scopes.library ? name : '';
      if (same) {
        const given = args.slice(0, parameters.length);
        const inner = new Map(given.map((one, at) => [parameters[at], { ...use, type: one }]));
        // What remains of `type Table = Map Text` applies to the right side.
        const applied = { ...same, args: [...same.args, ...args.slice(given.length).map(() => UNKNOWN)] };
        const all = this.ofType({ type: applied, scope: home, bound: inner }, isStrict, rule, steps + 1);
        return all.map((one) => (one.type === 'Integer' && libraryName ? { ...one, type: name } : one));
      }
      if (!constructors) return unknown;
      const box = boxed((target) => constructors.some((one) => one.name === target.name), libraryName);
      if (constructors.length === 1) return this.ofProduct(constructors[0], home, libraryName, box, rule);
      const isRecursive = constructors.some(({ fields }) => fields.some((one) => one.type.head === name));
      // An unpacked sum has a tag.
      const sums = ANY_UNKNOWN.filter(({ slots }) => slots.some((slot) => typeof slot === 'number'));
      return rule === 'marked' && !isRecursive ? [box, ...sums] : [box];
    });
  }

  private ofProduct(
    constructor: DeclaredConstructor,
    scope: Scope,
    type: string,
    box: Representation,
    rule: Unpacking,
  ): Representation[] {
    if (rule === 'none' || constructor.constraints.length > 0) return [box];
    const products = this.unpacked(constructor, scope, type);
    if (!products) return [box];
    const isRecursive = constructor.fields.some((field) =>
      scope.declarations.some((one) => one.name === field.type.head && one.constructors?.[0] === constructor),
    );
    const all = products.flatMap((product) => {
      const bytes = product.slots.reduce<number>(
        (sum, slot) => sum + (typeof slot === 'number' ? slot : 8),
        0,
      );
      if (rule === 'small' && bytes > WORD_BYTES) return [box];
      // Versions differ on whether several fields that fit in one word are small.
      const isOpen =
        (rule === 'small' && product.slots.length > 1) || constructor.isQuantified || isRecursive;
      return isOpen ? [box, product] : [product];
    });
    return [...new Set(all)];
  }

  private unpacked(constructor: DeclaredConstructor, scope: Scope, type: string): Representation[] | null {
    if (this.products.has(constructor)) return this.products.get(constructor) ?? null;
    this.products.set(constructor, null);
    let all: NonNullable<Representation['parts']>[] = [[]];
    for (const field of constructor.fields) {
      const ways = this.ofField(field, scope).map((representation) => ({ name: field.name, representation }));
      all = all.flatMap((parts) => ways.map((way) => [...parts, way])).slice(0, MAX_ALTERNATIVES + 1);
    }
    const products =
      all.length > MAX_ALTERNATIVES
        ? ANY_UNKNOWN.filter(({ slots }) => slots.length >= Math.min(constructor.fields.length, 2))
        : all.map((parts): Representation => {
            // A library's box around one number or variable is not worth showing.
            if (type && parts.length === 1) return parts[0].representation;
            const slots = parts.flatMap(({ representation }) => representation.slots);
            return { slots, form: 'product', type, constructorName: constructor.name, parts };
          });
    this.products.set(constructor, products);
    return products;
  }
}

function primitive(head: string): Representation[] {
  const [number, closureType] = [NUMBER.exec(head), PRIMITIVES.get(head)];
  if (closureType) return [pointer(({ kind, name }) => kind === 'unknown' || closureType.test(name))];
  if (!number) return ANY_UNKNOWN;
  const bytes = head === 'Float#' ? 4 : Number(number[1] || 64) / 8;
  return [{ slots: [bytes], form: 'number', type: head.slice(0, -1) }];
}
