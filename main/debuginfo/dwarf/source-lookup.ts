// From an address to its lines and inlined calls. Each unit, function and name is read once, when first needed.
import { lazy } from '../../../shared/util/lazy.ts';
import { memoize } from '../../models/memoize.ts';
import type { Notes } from '../notes.ts';
import type { DwarfFile } from './dwarf-file.ts';
import { type EntryName, Qualifier, readEntryName } from './entry-names.ts';
import { indexFunctions, readScopes, type Scope, scopesAt } from './functions.ts';
import { languageOf } from './languages.ts';
import { LineTable, type SourcePosition } from './line-table.ts';
import { UnitIndex } from './unit-index.ts';
import type { EntryReference, Unit } from './unit.ts';

export const NOWHERE: SourcePosition = { file: null, line: null, column: null };

export interface DwarfName extends Pick<EntryName, 'name' | 'linkageName'> {
  isHaskell: boolean;
  /** With its namespaces and types, which costs a pass over the unit. */
  qualified: () => string | null;
}

export interface DwarfFrame {
  name: DwarfName | null;
  position: SourcePosition;
  /** Of the function, or of the call that was inlined. */
  entry: EntryReference | null;
}

type Lookup = (address: number) => DwarfFrame[];

export class SourceLookup {
  private readonly file: DwarfFile;
  private readonly notes: Notes;
  private readonly units: UnitIndex;
  private readonly qualifier = new Qualifier();

  constructor(file: DwarfFile, notes: Notes) {
    this.file = file;
    this.notes = notes;
    this.units = new UnitIndex(file, notes);
  }

  /** Innermost first. Empty if nothing describes the address. */
  framesAt(address: number): DwarfFrame[] {
    for (const start of this.units.at(address)) {
      const frames = this.lookupOfUnit(start)?.(address);
      if (frames?.length) return frames;
    }
    return [];
  }

  private readonly lookupOfUnit = memoize(Infinity, (start: number) =>
    this.attempt(() => this.openUnit(this.file.unitAt(start))),
  );

  private openUnit(inProgram: Unit): Lookup {
    const [{ stmtList }, unit] = [inProgram.root, this.file.complete(inProgram)];
    const lines = stmtList && this.attempt(() => new LineTable(inProgram, stmtList.raw));
    const functions = this.attempt(() => indexFunctions(unit));
    const scopesOf = memoize(Infinity, (offset: number) => this.attempt(() => readScopes(unit, offset)));
    const nameOf = memoize(Infinity, (offset: number) => this.attempt(() => this.readName(unit, offset)));
    const callSite = ({ callFile, callLine, callColumn }: Scope): SourcePosition | null | undefined =>
      this.attempt(() => lines?.position(callFile, callLine, callColumn));
    return (address) => {
      const innermost = this.attempt(() => lines?.at(address));
      const offset = functions?.at(address);
      const root = offset === undefined ? null : scopesOf(offset);
      if (!root) return innermost ? [{ name: null, position: innermost, entry: null }] : [];
      return scopesAt(root, address).map((scope, index, scopes) => ({
        name: nameOf(scope.offset),
        entry: { unit, offset: scope.offset },
        position: (index === 0 ? innermost : callSite(scopes[index - 1])) ?? NOWHERE,
      }));
    };
  }

  private readName(unit: Unit, offset: number): DwarfName {
    const { name, linkageName, declaration } = readEntryName({ unit, offset });
    const qualified = lazy(
      () => name && (this.attempt(() => this.qualifier.qualify(name, declaration)) ?? name),
    );
    return { name, linkageName, isHaskell: languageOf(unit) === 'haskell', qualified };
  }

  private attempt<T>(read: () => T): T | null {
    return this.notes.attempt('Some debug information', read);
  }
}
