// Where types are defined and globals are described. Few programs have a table of either, so units are walked
// in order, each once, and only until the answer is found.
import type { Notes } from '../notes.ts';
import { type Attributes, TAG } from './abbreviations.ts';
import type { DwarfFile } from './dwarf-file.ts';
import type { Value } from './forms.ts';
import { languageOf } from './languages.ts';
import { ANONYMOUS, comparable, scopesOf } from './type-names.ts';
import type { EntryReference, Unit } from './unit.ts';

const OP = { addr: 0x03, addrx: 0xa1, gnuAddrIndex: 0xfb } as const;
const SCOPE_TAGS = new Set<number>([TAG.namespace, TAG.class, TAG.structure, TAG.union]);
const MAX_DAMAGED_UNITS = 1000;

/** A namespace or a type, for all units together. */
interface Scope {
  inner?: Map<string, Scope>;
  definition?: EntryReference & { size: number; line: number };
  /** Units define it in different ways, as C allows. */
  isAmbiguous?: boolean;
}

function innerScope(outer: Scope, name: string): Scope {
  let scope = (outer.inner ??= new Map<string, Scope>()).get(name);
  if (!scope) outer.inner.set(name, (scope = {}));
  return scope;
}

/** Null unless the location is one fixed address. */
function addressOf(unit: Unit, location: Value | undefined): number | null {
  const block = location && unit.block(location);
  if (!block) return null;
  const { cursor, end } = block;
  const operation = cursor.u8();
  if (operation !== OP.addr && operation !== OP.addrx && operation !== OP.gnuAddrIndex) return null;
  const operand = operation === OP.addr ? cursor.u64() : cursor.uleb();
  if (cursor.position !== end) return null;
  return operation === OP.addr ? operand : unit.indexedAddress(operand);
}

export class TypeIndex {
  private readonly notes: Notes;
  /** Those that have units left, with where the next starts. */
  private readonly files: { file: DwarfFile; next: number }[];
  private readonly top: Scope = {};
  private readonly globals = new Map<number, EntryReference>();
  private readonly signatures = new Map<number, EntryReference>();
  /** By offset in .debug_str of the file that is being walked. Every unit repeats the same names. */
  private readonly names = new Map<number, string>();
  private walkedBytes = 0;
  private damagedUnits = 0;

  constructor(file: DwarfFile, notes: Notes) {
    this.notes = notes;
    this.files = [file, ...(file.shared ? [file.shared] : [])].map((one) => ({ file: one, next: 0 }));
  }

  /** It gives up once `maxBytes` of units have been walked, by this search or by earlier ones. */
  globalAt(address: number, maxBytes: number): EntryReference | null {
    while (!this.globals.has(address) && this.walkedBytes < maxBytes && this.walkNext());
    return this.globals.get(address) ?? null;
  }

  withSignature(signature: number): EntryReference | null {
    while (!this.signatures.has(signature) && this.walkNext());
    return this.signatures.get(signature) ?? null;
  }

  /** `isUnique` says that the language allows only one definition, so that the first will do. */
  definitionOf(name: string, isUnique: boolean, maxBytes: number): EntryReference | null {
    const path = scopesOf(name).map(comparable);
    const find = (): Scope | undefined =>
      path.reduce<Scope | undefined>((scope, part) => scope?.inner?.get(part), this.top);
    const takesFirst = isUnique && !name.includes(ANONYMOUS) && !name.includes('{anonymous}');
    while (!(takesFirst && find()?.definition) && this.walkedBytes < maxBytes && this.walkNext());
    const scope = find();
    const isSure = takesFirst || (this.files.length === 0 && !scope?.isAmbiguous);
    return isSure ? (scope?.definition ?? null) : null;
  }

  private walkNext(): boolean {
    const place = this.files.at(0);
    if (!place) return false;
    const { file, next: start } = place;
    const end = this.attempt(() => {
      const cursor = file.cursor('.debug_info', start);
      return cursor.atEnd ? null : cursor.initialLength().end;
    });
    if (end === null || this.damagedUnits > MAX_DAMAGED_UNITS) {
      this.files.shift();
      this.names.clear();
      return true;
    }
    place.next = end;
    const isRead = this.attempt(() => {
      const unit = file.complete(file.unitAt(start));
      // GHC describes neither types nor variables.
      if (languageOf(unit) === 'haskell') return true;
      this.walkedBytes += unit.end - unit.start;
      if (unit.defines) this.signatures.set(unit.defines.signature, { unit, offset: unit.defines.offset });
      this.walk(unit);
      return true;
    });
    if (!isRead) this.damagedUnits++;
    return true;
  }

  private walk(unit: Unit): void {
    const open = [{ depth: 0, scope: this.top }];
    // A definition can stand outside its scope, and refer to a declaration inside.
    const declared = new Map<number, Scope>();
    unit.walk(unit.rootOffset, {
      wants: ({ tag, hasLocation }) => SCOPE_TAGS.has(tag) || (tag === TAG.variable && hasLocation),
      enter: (offset, depth, { tag, hasChildren }, attributes) => {
        if (tag === TAG.variable) {
          const address = addressOf(unit, attributes.location);
          if (address && !this.globals.has(address)) this.globals.set(address, { unit, offset });
          return;
        }
        const outer = open[open.length - 1];
        // What is local to a function has no name outside it.
        if (depth !== outer.depth + 1) return;
        const earlier = unit.referenced(attributes.specification);
        const scope = earlier
          ? declared.get(earlier.offset)
          : this.scopeIn(outer.scope, unit, tag, attributes);
        if (!scope) return;
        if (hasChildren) open.push({ depth, scope });
        if (attributes.declaration) declared.set(offset, scope);
        else if (attributes.byteSize) {
          const [size, line] = [attributes.byteSize.raw, attributes.declLine?.raw ?? 0];
          scope.definition ??= { unit, offset, size, line };
          if (scope.definition.size !== size || scope.definition.line !== line) scope.isAmbiguous = true;
        }
      },
      leave(_offset, depth) {
        if (open.length > 1 && open[open.length - 1].depth === depth) open.pop();
      },
    });
  }

  private scopeIn(outer: Scope, unit: Unit, tag: number, { name }: Attributes): Scope | undefined {
    if (!name) return tag === TAG.namespace ? innerScope(outer, comparable(ANONYMOUS)) : undefined;
    // A split unit has strings of its own.
    const offset = unit.skeleton ? null : unit.stringOffset(name);
    let text = offset === null ? undefined : this.names.get(offset);
    if (text === undefined) {
      text = comparable(unit.string(name) ?? '');
      if (offset !== null) this.names.set(offset, text);
    }
    return innerScope(outer, text);
  }

  private attempt<T>(read: () => T): T | null {
    return this.notes.attempt('Some debug information', read);
  }
}
