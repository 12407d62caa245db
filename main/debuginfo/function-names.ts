// Chooses and spells a function's name, from its symbol and its DWARF entry.
import { lazy } from '../../shared/util/lazy.ts';
import type { CodeSymbols } from './code-symbols.ts';
import { demangle, type FunctionName, isMangled, withoutCloneSuffix } from './demangle.ts';
import type { DwarfName } from './dwarf/source-lookup.ts';
import { shortName } from './short-name.ts';
import { parseHaskellSymbol } from './z-encoding.ts';

/** What GHC calls code that has no source location. */
const GHC_LABEL = /^\.?L\d+$/;

function haskellName(symbol: string): FunctionName | null {
  const haskell = parseHaskellSymbol(symbol);
  return haskell && { full: `${haskell.module}.${haskell.name}`, short: haskell.name };
}

export class FunctionNames {
  private readonly symbols: () => CodeSymbols;
  private readonly bySymbol = new Map<string, FunctionName>();
  private readonly byEntry = new Map<DwarfName, FunctionName | null>();

  constructor(symbols: () => CodeSymbols) {
    this.symbols = symbols;
  }

  ofSymbol(symbol: string): FunctionName {
    let name = this.bySymbol.get(symbol);
    if (!name) {
      const haskell = haskellName(symbol);
      name = haskell && this.usesGhcRuntime() ? haskell : demangle(symbol);
      this.bySymbol.set(symbol, name);
    }
    return name;
  }

  /** `ownCode` is an address in the function, unless this is an inlined call of it. */
  ofEntry(entry: DwarfName, ownCode: number | null): FunctionName | null {
    if (!this.byEntry.has(entry)) this.byEntry.set(entry, this.choose(entry, ownCode));
    return this.byEntry.get(entry) ?? null;
  }

  /** Elsewhere `Parser_get_info` is the name of a C function. */
  private readonly usesGhcRuntime = lazy(() => this.symbols().hasNameStarting('stg_'));

  private choose(
    { name, linkageName, isHaskell, qualified }: DwarfName,
    ownCode: number | null,
  ): FunctionName | null {
    // A local closure is linked as `s2AS_info`, and its entry names the binding that it came from.
    if (isHaskell) {
      const linked = haskellName(linkageName ?? '');
      return name && !GHC_LABEL.test(name) ? { full: linked?.full ?? name, short: name } : linked;
    }
    if (linkageName) {
      const stem = withoutCloneSuffix(linkageName);
      // A C function may be linked under another name, as glibc's `abort` is under `__GI_abort`.
      if (!isMangled(stem)) return { full: stem, short: name ?? stem };
    }
    // gcc gives local C++ functions no linkage name, but their symbols have the scope and parameters.
    const symbol = linkageName || (ownCode === null ? null : this.symbols().at(ownCode)?.name);
    const demangled = symbol && isMangled(symbol) ? this.ofSymbol(withoutCloneSuffix(symbol)) : null;
    // The demangler gives up on very deep templates and on C++20's constraints.
    if (demangled && !isMangled(demangled.full)) return demangled;
    const full = qualified();
    return full ? { full, short: shortName(full) } : demangled;
  }
}
