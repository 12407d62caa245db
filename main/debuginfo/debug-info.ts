// Symbolicates a module's addresses, from its own tables and its debug files. Addresses are those stated in the file.
// Damage never throws: it costs the names that it touches, and leaves a note.
import { unlessDamaged } from '../../shared/input/problems.ts';
import { lazy } from '../../shared/util/lazy.ts';
import { CodeSymbols } from './code-symbols.ts';
import { symbolsOfKind, variablesAt } from './data-symbols.ts';
import { type DebugFile, DebugFileFinder, type DebugSearch, hasDwarf } from './debug-files.ts';
import type { FunctionName } from './demangle.ts';
import { DwarfFile } from './dwarf/dwarf-file.ts';
import { NOWHERE, SourceLookup } from './dwarf/source-lookup.ts';
import { TypeTable } from './dwarf/type-table.ts';
import type { EntryReference } from './dwarf/unit.ts';
import type { Elf } from './elf.ts';
import { FunctionNames } from './function-names.ts';
import { readPclntab } from './go/pclntab.ts';
import { readMiniDebugInfo } from './mini-debug-info.ts';
import { Notes } from './notes.ts';
import { PltStubs } from './plt.ts';
import { openSection, type SectionContents, storedSection } from './sections.ts';
import { SplitFiles } from './split-files.ts';
import { STT_FUNC, STT_OBJECT } from './symbol-section.ts';
import { type ElfSymbol, SHT_DYNSYM, SHT_SYMTAB } from './symbols.ts';

export type { DebugSearch };

const NAMING_SECTIONS = ['.symtab', '.strtab', '.debug_info', '.debug_line'];

/** Compilers add this index with split DWARF. Reading the units to be sure would slow every reopening. */
const looksSplit = (elf: Elf): boolean => storedSection(elf, '.debug_gnu_pubnames') !== undefined;

export interface SourceFrame {
  function: string | null;
  /** Without parameters, template arguments or hash. */
  shortName: string | null;
  file: string | null;
  line: number | null;
  column: number | null;
  inlined: boolean;
  /** Its table says that it is in the language's own library. */
  isStandard?: boolean;
}

export interface DebugDescription {
  symbols: 'full' | 'minimal' | 'exported' | 'none';
  hasLines: boolean;
  debugFile: string | null;
  /** What is missing or was rejected, and why. Damage is noted when a lookup meets it. */
  notes: string[];
}

export class DebugInfo {
  /** Identifies the debug files found, so that a stored analysis is redone when they change. */
  readonly dependencies: string[];
  readonly notes = new Notes();
  private readonly elf: Elf;
  private readonly debug: DebugFile | null;
  private readonly shared: DebugFile | null;
  private readonly split: SplitFiles;
  private readonly sections = new Map<string, SectionContents | null>();
  private readonly names = new FunctionNames(() => this.symbols());

  constructor(elf: Elf, path: string, search: DebugSearch) {
    this.elf = elf;
    const finder = new DebugFileFinder(path, search, this.notes);
    this.debug = this.notes.attempt('Its sections', () => (hasDwarf(elf) ? null : finder.debugFile(elf)));
    const described = this.debug?.elf ?? elf;
    this.shared = this.notes.attempt('Its sections', () =>
      hasDwarf(described) ? finder.sharedFile(described, this.debug?.file.path ?? path) : null,
    );
    this.split = new SplitFiles(path, search, this.notes);
    this.dependencies = [
      ...this.files.map(({ file }) => `${file.path}:${file.size}:${file.modifiedMs}`),
      ...(this.notes.attempt('Its sections', () =>
        looksSplit(described) ? this.split.dependencies(() => this.dwarf()?.allUnits() ?? []) : [],
      ) ?? []),
    ];
  }

  describe(): DebugDescription {
    const isGo = this.goTable() !== null;
    const symbols = isGo ? 'full' : this.symbolSources().level;
    const hasLines = this.notes.attempt('Its sections', () => {
      const elf = this.debug?.elf ?? this.elf;
      return isGo || (hasDwarf(elf) && storedSection(elf, '.debug_line') !== undefined);
    });
    const missing = [
      ...(symbols === 'none' ? ['It has no symbols.'] : []),
      ...(symbols === 'exported' ? ['It is stripped, so only exported functions have names.'] : []),
      ...(hasLines ? [] : ['No debug information was found, so it has no lines or inlined calls.']),
    ];
    const debugFile = this.debug?.file.path ?? null;
    return { symbols, hasLines: hasLines ?? false, debugFile, notes: [...this.notes.list(), ...missing] };
  }

  /** How much is stored of the symbols and DWARF that names come from. */
  namingBytes(): number {
    const bytesOf = (elf: Elf): number =>
      NAMING_SECTIONS.reduce((sum, name) => sum + (storedSection(elf, name)?.size ?? 0), 0);
    return unlessDamaged(() => bytesOf(this.debug?.elf ?? this.elf)) ?? 0;
  }

  /** Worth calling some time before many lookups. */
  async unpackAhead(): Promise<void> {
    await this.dwarf()?.unpackAhead();
  }

  /** Unpacked, from the module or else its debug file. */
  section(name: string): SectionContents | null {
    if (!this.sections.has(name)) {
      const from = (elf?: Elf) =>
        elf ? this.notes.attempt('A section', () => openSection(elf, name)) : null;
      this.sections.set(name, from(this.elf) ?? from(this.debug?.elf));
    }
    return this.sections.get(name) ?? null;
  }

  symbolAt(address: number): ElfSymbol | null {
    const symbol = this.namedSymbolAt(address);
    return symbol && { name: symbol.name.full, address: symbol.address, size: symbol.size };
  }

  /** The global that holds each of some ascending addresses, under its linker name. */
  variablesAt(addresses: number[]): (ElfSymbol | undefined)[] {
    const found = this.symbolSources().tables.map(
      ([elf, type]) => this.notes.attempt('Its symbols', () => variablesAt(elf, type, addresses)) ?? [],
    );
    return addresses.map((_, at) => found.find((table) => table[at])?.[at]);
  }

  /** Innermost first, and never empty. For a return address, pass the address before it. */
  framesAt(address: number): SourceFrame[] {
    const go = this.goTable();
    const func = go?.functionAt(address);
    if (go && func)
      return go.callsAt(func, address).map(({ name, file, line, isStandard }, index, { length }) => {
        const inlined = index < length - 1;
        return { function: name, shortName: name, file, line, column: null, inlined, isStandard };
      });
    const described = this.source()?.framesAt(address) ?? [];
    const frames = described.length > 0 ? described : [{ name: null, position: NOWHERE }];
    return frames.map(({ name: entry, position: { file, line, column } }, index) => {
      const inlined = index < frames.length - 1;
      const name =
        (entry && this.names.ofEntry(entry, inlined ? null : address)) ??
        (inlined ? null : this.namedSymbolAt(address)?.name);
      return { function: name?.full ?? null, shortName: name?.short ?? null, file, line, column, inlined };
    });
  }

  /** One for each of `framesAt`, or none if DWARF describes no function there. */
  entriesAt(address: number): EntryReference[] {
    return (this.source()?.framesAt(address) ?? []).flatMap(({ entry }) => entry ?? []);
  }

  /** The addresses of the functions that have a linker name. */
  functionsNamed(name: string): number[] {
    return [
      ...new Set(
        this.functionsByName()
          .get(name)
          ?.map(({ address }) => address),
      ),
    ];
  }

  /** The globals whose linker names contain a word. */
  variablesWith(word: string): ElfSymbol[] {
    return this.namedSymbols(STT_OBJECT).filter(({ name }) => name.includes(word));
  }

  /** Null without DWARF. Nothing is read until a type or a global is asked for. */
  readonly types = lazy(() => {
    const file = this.dwarf();
    return file && new TypeTable(file, this.notes);
  });

  /** Null unless it has Go code, which this then names in place of symbols and DWARF. */
  readonly goTable = lazy(() => this.notes.attempt('Its Go tables', () => readPclntab(this.elf)));

  close(): void {
    for (const { file } of this.files) file.close();
    this.split.close();
  }

  private get files(): DebugFile[] {
    return [this.debug, this.shared].filter((file) => file !== null);
  }

  private readonly symbolSources = lazy(
    (): { level: DebugDescription['symbols']; tables: [Elf, number][] } => {
      const has = (elf: Elf, type: number): boolean | null =>
        this.notes.attempt('Its sections', () => elf.sections.some((section) => section.type === type));
      const exported: [Elf, number][] = has(this.elf, SHT_DYNSYM) ? [[this.elf, SHT_DYNSYM]] : [];
      const full = [this.debug?.elf, this.elf].find((elf) => elf && has(elf, SHT_SYMTAB));
      if (full) return { level: 'full', tables: [[full, SHT_SYMTAB], ...exported] };
      const mini = this.notes.attempt('Its .gnu_debugdata', () => readMiniDebugInfo(this.elf));
      if (mini) return { level: 'minimal', tables: [[mini, SHT_SYMTAB], ...exported] };
      return { level: exported.length > 0 ? 'exported' : 'none', tables: exported };
    },
  );

  private readonly symbols = lazy(() => {
    const symbols = new CodeSymbols();
    for (const [elf, type] of this.symbolSources().tables)
      this.notes.attempt('Its symbols', () => symbols.add(elf, type));
    return symbols;
  });

  private namedSymbols(kind: number): ElfSymbol[] {
    return this.symbolSources().tables.flatMap(
      ([elf, type]) => this.notes.attempt('Its symbols', () => symbolsOfKind(elf, type, kind)) ?? [],
    );
  }

  private readonly functionsByName = lazy(() => Map.groupBy(this.namedSymbols(STT_FUNC), ({ name }) => name));

  private readonly stubs = lazy(() =>
    this.notes.attempt(
      'Its sections',
      () => new PltStubs(this.elf, (address) => this.symbols().chosenBy(address)?.name),
    ),
  );

  private namedSymbolAt(address: number): { name: FunctionName; address: number; size: number } | null {
    const stub = this.notes.attempt('Its linkage table', () => this.stubs()?.at(address));
    if (stub) {
      const { full, short } = this.names.ofSymbol(stub.name);
      return { ...stub, name: { full: `${full}@plt`, short: `${short}@plt` } };
    }
    const func = this.goTable()?.functionAt(address);
    if (func)
      return {
        name: { full: func.name, short: func.name },
        address: func.entry,
        size: func.end - func.entry,
      };
    const symbol = this.symbols().at(address);
    return symbol && { ...symbol, name: this.names.ofSymbol(symbol.name) };
  }

  /** For a runtime whose compiler has attributes of its own. */
  readonly dwarf = lazy(() =>
    this.notes.attempt('Its sections', () => {
      const elf = this.debug?.elf ?? this.elf;
      const shared = this.shared && new DwarfFile(this.shared.elf, null);
      return hasDwarf(elf) ? new DwarfFile(elf, shared, (unit) => this.split.complete(unit)) : null;
    }),
  );

  private readonly source = lazy(() => {
    const file = this.dwarf();
    return file && new SourceLookup(file, this.notes);
  });
}
