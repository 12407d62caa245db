// The types and globals of one module. Damage never throws: it costs the types that it touches.
import type { Notes } from '../notes.ts';
import type { Attributes } from './abbreviations.ts';
import type { DwarfFile } from './dwarf-file.ts';
import { Qualifier, readEntryName } from './entry-names.ts';
import { FORM } from './forms.ts';
import { languageOf } from './languages.ts';
import { LineHeader } from './line-header.ts';
import { TypeIndex } from './type-index.ts';
import { type Declaration, Type, type TypeSource } from './type.ts';
import type { EntryReference, Unit } from './unit.ts';

/** Real chains have two or three links; a damaged one may be a loop. */
const MAX_LINKS = 8;

export interface Global {
  /** With its namespaces. */
  name: string | null;
  type: Type;
  declaration: Declaration | null;
}

export class TypeTable implements TypeSource {
  private readonly notes: Notes;
  private readonly index: TypeIndex;
  private readonly qualifier = new Qualifier();
  private readonly types = new Map<Unit, Map<number, Type>>();
  private readonly lineHeaders = new Map<Unit, LineHeader | null>();

  constructor(file: DwarfFile, notes: Notes) {
    this.notes = notes;
    this.index = new TypeIndex(file, notes);
  }

  /** The variable that starts at an address. A search ends after `maxBytes` of debug information. */
  globalAt(address: number, maxBytes = Infinity): Global | null {
    const entry = this.index.globalAt(address, maxBytes);
    const type = entry && this.typeOf(entry);
    if (!type) return null;
    const own = this.attempt(() => readEntryName(entry));
    const name = own?.name ? this.qualifiedName(own.name, own.declaration) : null;
    return { name, type, declaration: this.declarationOf(entry) };
  }

  /** A class of C++ by its whole name, as a compiler or the demangler spells it. */
  classNamed(name: string, maxBytes = Infinity): Type | null {
    return this.typeAt(this.index.definitionOf(name, true, maxBytes));
  }

  /** Of the entry of a variable or a parameter. */
  typeOf(entry: EntryReference): Type | null {
    const [holder, value] = this.inherited(entry, 'type') ?? [];
    return holder ? this.typeIn(holder, value) : null;
  }

  typeIn({ unit }: EntryReference, value: Attributes['type']): Type | null {
    if (value?.form === FORM.refSig8) return this.typeAt(this.index.withSignature(value.raw));
    return this.typeAt(this.attempt(() => unit.referenced(value)));
  }

  definitionOf(declared: Type): Type | null {
    const name = declared.kind === 'enum' ? null : declared.name();
    if (name === null) return null;
    const isUnique = languageOf(declared.entry.unit) === 'c++' || /::|</.test(name);
    return this.typeAt(this.index.definitionOf(name, isUnique, Infinity));
  }

  qualifiedName(name: string, entry: EntryReference): string {
    return this.attempt(() => this.qualifier.qualify(name, readEntryName(entry).declaration)) ?? name;
  }

  declarationOf(entry: EntryReference): Declaration | null {
    // A definition repeats only what differs from its declaration.
    const [[holder, index] = [], [, line] = []] = (['declFile', 'declLine'] as const).map(
      (name) => this.inherited(entry, name) ?? undefined,
    );
    const file =
      holder &&
      index &&
      this.attempt(() => this.lineHeaderOf(holder.unit.skeleton ?? holder.unit)?.path(index.raw));
    return file && line && line.raw > 0 && line.raw < 2 ** 31 ? { file, line: line.raw } : null;
  }

  attempt<T>(read: () => T): T | null {
    return this.notes.attempt('Some debug information', read);
  }

  private typeAt(entry: EntryReference | null, mayForward = true): Type | null {
    if (!entry) return null;
    const { unit, offset } = entry;
    let types = this.types.get(unit);
    if (!types) this.types.set(unit, (types = new Map<number, Type>()));
    const type =
      types.get(offset) ??
      this.attempt(() => {
        const attributes = unit.entryAt(offset);
        if (attributes.signature && mayForward)
          return this.typeAt(this.index.withSignature(attributes.signature.raw), false);
        const name = attributes.specification ? readEntryName(entry).name : unit.string(attributes.name);
        return new Type(this, { unit, offset }, attributes, name);
      });
    if (type) types.set(offset, type);
    return type;
  }

  /** An attribute of an entry or of one that it completes, with the entry that has it. */
  inherited(first: EntryReference, name: keyof Attributes): [EntryReference, Attributes['type']] | null {
    return this.attempt(() => {
      for (let entry: EntryReference | null = first, links = 0; entry && links < MAX_LINKS; links++) {
        const attributes: Attributes = entry.unit.entryAt(entry.offset);
        if (attributes[name]) return [entry, attributes[name]];
        entry = entry.unit.referenced(attributes.abstractOrigin ?? attributes.specification);
      }
      return null;
    });
  }

  private lineHeaderOf(unit: Unit): LineHeader | null {
    const { stmtList } = unit.root;
    if (stmtList && !this.lineHeaders.has(unit))
      this.lineHeaders.set(
        unit,
        this.attempt(() => new LineHeader(unit, unit.file.cursor('.debug_line', stmtList.raw))),
      );
    return this.lineHeaders.get(unit) ?? null;
  }
}
