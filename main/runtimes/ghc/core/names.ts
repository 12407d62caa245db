import { lazy } from '../../../../shared/lazy.ts';
import type { ElfSymbol } from '../../../debuginfo/symbols.ts';
import { parseHaskellSymbol } from '../../../debuginfo/z-encoding.ts';
import { Memory } from '../../../target/memory.ts';
import { type Module, rangeAt } from '../../../target/module.ts';
import type { CodeNames, CodeSymbol, Provenance } from '../process.ts';
import { toProvenance } from '../provenance.ts';
import type { IpeNode } from './ipe.ts';

/** Names code and static closures from the IPE entries and symbols of a program's modules. */
export class CoreNames implements CodeNames {
  private readonly modules: Module[];
  private readonly nodes: IpeNode[];
  /** For each info pointer, its entry's index times the number of nodes, plus its node's index. */
  private readonly entries = new Map<number, number>();
  /** The modules' variables as they were before the program started. */
  private readonly initialData = lazy(
    () => new Memory(this.modules.flatMap((module) => module.regions(true))),
  );

  constructor(modules: Module[], nodes: IpeNode[]) {
    this.modules = modules;
    this.nodes = nodes;
    nodes.forEach((node, nodeIndex) => {
      for (let index = 0; index < node.count; index++)
        this.entries.set(node.info(index), index * nodes.length + nodeIndex);
    });
  }

  provenance(info: number): Provenance | null {
    const entry = this.entries.get(info);
    if (entry === undefined) return null;
    const strings = this.nodes[entry % this.nodes.length].strings(Math.floor(entry / this.nodes.length));
    return toProvenance({ ...strings, unit: strings.unit || this.unitNear(info, strings.module) });
  }

  symbol(address: number): CodeSymbol | null {
    const { below, above, stated } = this.neighbours(address);
    const exact = below?.address === stated;
    if (below && (exact || stated < below.address + below.size)) {
      const haskell = parseHaskellSymbol(below.name);
      if (haskell) return { ...haskell, exact };
      return below.name.startsWith('stg_')
        ? { name: below.name.replace(/_info$/, ''), module: null, exact }
        : null;
    }
    // The compiler emits a function's local closures, which have no symbols, just before the function.
    const owner = [above, below].find(
      (symbol) => symbol?.name.match(/(?<!_con)_info$/) && parseHaskellSymbol(symbol.name),
    );
    const haskell = owner && this.areClose(below, above) ? parseHaskellSymbol(owner.name) : null;
    return haskell && { ...haskell, exact: false };
  }

  originalInfo(caf: number): number {
    const stated = this.initialData().word(caf);
    return stated === 0 ? 0 : stated + (rangeAt(this.modules, caf)?.bias ?? 0);
  }

  /** The info pointer of the code that holds `pc`, or 0 if that is not in a module with IPE. */
  codeAt(pc: number): number {
    let below = 0;
    let above = Infinity;
    for (const info of this.entries.keys()) {
      if (info <= pc) below = Math.max(below, info);
      else above = Math.min(above, info);
    }
    // Code without entries can lie between two modules that have them, but not inside one.
    const nodeOf = (info: number): number => (this.entries.get(info) ?? NaN) % this.nodes.length;
    return nodeOf(below) === nodeOf(above) ? below : 0;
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
