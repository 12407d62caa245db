import type { Closures } from '../../runtimes/ghc/closures.ts';
import { readStackLink, spellStack } from '../../runtimes/ghc/cost-centres.ts';
import type { CodeNames, CodeSymbol, Provenance } from '../../runtimes/ghc/process.ts';
import { splitPlace, toProvenance } from '../../runtimes/ghc/provenance.ts';
import { stackChunk } from '../../runtimes/ghc/stack-chunks.ts';
import type { Tso } from '../../runtimes/ghc/tso.ts';
import type { Memory } from '../../target/memory.ts';
import type { Records } from './commands.ts';

/** A snapshot has no symbols, but a thread's state says what its innermost frame and its records are. */
function runtimeSymbols(closures: Closures, threads: Tso[]): Map<number, string> {
  const symbols = new Map<number, string>();
  const { link, blockInfo, transaction } = closures.layout.thread;
  for (const { address, stack, state } of threads) {
    const nameRecord = (field: number, name: string): void => {
      const info = closures.info(closures.field(address, field));
      if (info?.type.name.endsWith('PRIM')) symbols.set(info.address, name);
    };
    const top = closures.info(stackChunk(closures, stack).savedTop);
    const nameTop = (name: string): void => void (top && symbols.set(top.address, name));
    nameRecord(transaction, 'stg_TREC_HEADER');
    switch (state.name) {
      case 'BlockedOnMVar':
        // Only `putMVar` has a value to remember besides the MVar.
        nameTop(top?.pointerMap.length === 1 ? 'stg_block_takemvar' : 'stg_block_putmvar');
        nameRecord(link, 'stg_MVAR_TSO_QUEUE');
        break;
      case 'BlockedOnMVarRead':
        nameTop('stg_block_readmvar');
        nameRecord(link, 'stg_MVAR_TSO_QUEUE');
        break;
      case 'BlockedOnMsgThrowTo':
        nameTop('stg_block_throwto');
        nameRecord(blockInfo, 'stg_MSG_THROWTO');
        break;
      case 'BlockedOnBlackHole':
        nameRecord(blockInfo, 'stg_MSG_BLACKHOLE');
    }
  }
  return symbols;
}

export class SnapshotNames implements CodeNames {
  private readonly records: Records;
  private readonly runtime: Map<number, string>;
  private readonly memory: Memory;

  constructor(records: Records, closures: Closures, threads: Tso[]) {
    this.records = records;
    this.memory = closures.memory;
    this.runtime = runtimeSymbols(closures, threads);
  }

  /** Unlike an eventlog's, these entries go by the info pointer itself. */
  provenance(info: number): Provenance | null {
    const source = this.records.sources.get(info);
    if (!source) return null;
    return toProvenance({ ...source, unit: '', ...splitPlace(source.place) });
  }

  symbol(address: number): CodeSymbol | null {
    const source = this.records.sources.get(address);
    // A name with a suffix, such as `sat_s3Au_info`, is one that the compiler made up.
    const name = source ? /^([^_]+)_info$/.exec(source.name)?.[1] : this.runtime.get(address);
    return name ? { name, module: source?.module ?? null, exact: true } : null;
  }

  /** ghc-debug saves too little of an evaluated CAF to tell. */
  originalInfo(): number {
    return 0;
  }

  /** ghc-debug saves only the static stacks. Those that the program built lie in the heap's blocks. */
  costCentreStack(address: number): string | null {
    const { costCentreStacks, costCentreNames } = this.records;
    return spellStack(
      address,
      (stack) => costCentreStacks.get(stack) ?? readStackLink(this.memory, stack),
      (centre) => costCentreNames.get(centre) ?? 'unnamed cost centre',
    );
  }
}
