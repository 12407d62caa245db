import type { ElfSymbol } from '../../../debuginfo/symbols.ts';
import { type HaskellSymbol, parseHaskellSymbol } from '../../../debuginfo/z-encoding.ts';
import { type Module, rangeAt } from '../../../target/module.ts';
import type { Closures } from '../closures.ts';
import { sourceName } from '../code-names.ts';
import { readCostCentreName, readStackLink, spellStack } from '../cost-centres.ts';
import type { Info } from '../info-tables.ts';
import { INFO_ALIGNMENT, WORD } from '../layout.ts';
import type { CodeNames, CodeSymbol, Provenance } from '../process.ts';
import { toProvenance } from '../provenance.ts';
import type { Tso } from '../tso.ts';
import { blockingFrames } from './blocking-frames.ts';
import type { IpeIndex } from './ipe-index.ts';

/** Where an evaluated CAF keeps the info pointer that it had, from the end of its header. */
const CAF_SAVED_INFO = 2 * WORD;
/** How far below an instruction its info table is looked for. */
const MAX_CODE_BYTES = 16 * 1024;
/** How many symbols may lie between `main7` and `main`. */
const MAX_FRAGMENTS = 200;
/** People write `step1` and `step2`, but only the optimiser counts further than this. */
const MAX_WRITTEN_NUMBER = 7;
/** Here the number is part of the name, although the name without it exists too. */
const NUMBERED_FUNCTION =
  /^(?:(?:(?:fold|scan|chain)[lr]|many|skipMany|\w+By|takeWhile)1|(?:un)?zip(?:With)?[3-7]|lift[AM][2-5])$/;

/** Names code and static closures from the IPE entries and symbols of a program's modules. */
export class CoreNames implements CodeNames {
  private readonly modules: Module[];
  private readonly closures: Closures;
  private readonly ipe: IpeIndex;
  private readonly blockingFrames: Map<number, string>;
  /** By the address of a symbol. */
  private readonly parents = new Map<number, string>();

  constructor(modules: Module[], closures: Closures, ipe: IpeIndex, threads: Tso[]) {
    this.modules = modules;
    this.closures = closures;
    this.ipe = ipe;
    this.blockingFrames = blockingFrames(closures, threads);
  }

  provenance(info: number): Provenance | null {
    const strings = this.ipe.strings(info);
    return strings && toProvenance({ ...strings, unit: strings.unit || this.unitNear(info, strings.module) });
  }

  /** A selector's only span is its name in the declaration. A function has others besides one that is as long as its name. */
  selectedField(info: number): string | null {
    const { label, location } = this.provenance(info) ?? {};
    if (!label || !location || location.line !== location.endLine) return null;
    const field = sourceName(label);
    const isName = (location.endColumn ?? 0) - (location.column ?? 0) + 1 === field.length;
    return isName && this.ipe.isOnlySpanOfLabel(info, label) ? field : null;
  }

  symbol(address: number): CodeSymbol | null {
    const blocking = this.blockingFrames.get(address);
    if (blocking) return { name: blocking, module: null, exact: true };
    const { below, above, stated } = this.neighbours(address);
    const exact = below?.address === stated;
    if (below && (exact || stated < below.address + below.size)) {
      const haskell = parseHaskellSymbol(below.name);
      if (haskell) return exact ? { ...haskell, exact } : this.guess(address, below, haskell);
      return below.name.startsWith('stg_')
        ? { name: below.name.replace(/_info$/, ''), module: null, exact }
        : null;
    }
    // The compiler emits a function's local closures, which have no symbols, just before the function.
    const owner = [above, below].find(
      (symbol) => symbol?.name.match(/(?<!_con)_info$/) && parseHaskellSymbol(symbol.name),
    );
    const haskell = owner && this.areClose(below, above) ? parseHaskellSymbol(owner.name) : null;
    if (!owner || !haskell) return null;
    // A constructor owns no code, so only the module is known.
    return /^(?:\$W)?\p{Lu}/u.test(haskell.name)
      ? { name: '', module: haskell.module, exact: false }
      : this.guess(address, owner, haskell);
  }

  originalInfo(caf: number): number {
    const { memory, layout, infos } = this.closures;
    const saved = memory.word(caf + layout.headerBytes + CAF_SAVED_INFO);
    return infos.at(saved)?.type.name === 'THUNK_STATIC' ? saved : 0;
  }

  costCentreStack(address: number): string | null {
    const { memory } = this.closures;
    return spellStack(
      address,
      (stack) => readStackLink(memory, stack),
      (centre) => readCostCentreName(memory, centre),
    );
  }

  /** The info pointer of the Haskell code that holds `pc`, or 0. */
  codeAt(pc: number): number {
    return this.ipe.codeAt(pc) || this.tableBelow(pc);
  }

  private tableBelow(pc: number): number {
    const { closures } = this;
    const isOfCode = ({ type, srt }: Info): boolean =>
      ['function', 'thunk', 'frame'].includes(type.category) && (srt === 0 || closures.isClosure(srt));
    // C functions and the runtime's primitives have symbols but no tables.
    const { below, stated } = this.neighbours(pc);
    const reach = below && stated < below.address + below.size ? stated - below.address : MAX_CODE_BYTES;
    for (
      let at = pc - (pc % INFO_ALIGNMENT);
      at >= pc - Math.min(reach, MAX_CODE_BYTES);
      at -= INFO_ALIGNMENT
    ) {
      const info = closures.infos.at(at);
      if (info && isOfCode(info)) return at;
    }
    return 0;
  }

  private guess(address: number, symbol: ElfSymbol, haskell: HaskellSymbol): CodeSymbol {
    const bias = rangeAt(this.modules, address)?.bias ?? 0;
    const start = symbol.address + bias;
    const name = this.parents.get(start) ?? this.parentOf(start, haskell);
    this.parents.set(start, name);
    return { name, module: haskell.module, exact: false };
  }

  /** The optimiser lifts `main1` and `main2` out of `main`, which follows them. `sha256` has no such parent. */
  private parentOf(start: number, { name, module }: HaskellSymbol): string {
    const stem = name.replace(/\d+$/, '');
    if (stem === name || NUMBERED_FUNCTION.test(sourceName(name))) return name;
    // A dictionary is data, so it does not lie among its fragments.
    if (/^\$f\p{Lu}/u.test(name)) return /_\$c|(?:Int|Word)(?:8|16|32|64)$/.test(name) ? name : stem;
    const number = Number(name.slice(stem.length));
    for (let at = start, step = 0; step < MAX_FRAGMENTS; step++) {
      const { above, stated } = this.neighbours(at);
      const next = above && parseHaskellSymbol(above.name);
      if (!above || next?.module !== module) break;
      if (sourceName(next.name) === sourceName(stem)) return stem;
      if (number > MAX_WRITTEN_NUMBER && next.name === `${stem}${number - 1}`) return stem;
      at += above.address - stated;
    }
    return name;
  }

  /** Between two far symbols, as in a stripped file, the nearest one says nothing. */
  private areClose(below: ElfSymbol | null, above: ElfSymbol | null): boolean {
    return below !== null && above !== null && above.address - below.address < 2 ** 20;
  }

  private neighbours(address: number): { below: ElfSymbol | null; above: ElfSymbol | null; stated: number } {
    const module = rangeAt(this.modules, address);
    const stated = address - (module?.bias ?? 0);
    return { below: null, above: null, ...module?.symbols.around(stated), stated };
  }

  /** Older entries do not name their unit, but the symbols of their module do. */
  private unitNear(address: number, module: string): string {
    const { below, above } = this.neighbours(address);
    const symbols = [above, below].map((symbol) => symbol && parseHaskellSymbol(symbol.name));
    return symbols.find((symbol) => symbol?.module === module)?.unit ?? '';
  }
}
