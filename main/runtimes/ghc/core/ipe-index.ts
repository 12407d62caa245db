import { firstIndex } from '../../../../shared/util/binary-search.ts';
import type { ProvenanceStrings } from '../provenance.ts';
import type { IpeNode } from './ipe.ts';

/** Some builds have entries for the runtime's own code, under a made-up module and with no source. */
const ofHaskell = (strings: ProvenanceStrings | null): ProvenanceStrings | null =>
  strings?.module.startsWith('Cmm$') ? null : strings;

function labelsWithSeveralSpans(node: IpeNode): Set<string> {
  const spans = new Map<string, string>();
  const spread = new Set<string>();
  for (let index = 0; index < node.count; index++) {
    const { label = '', span = '' } = node.strings(index) ?? {};
    if ((spans.get(label) ?? span) !== span) spread.add(label);
    spans.set(label, span);
  }
  return spread;
}

/** Finds IPE entries by address. A large program has millions, so they are held in columns. */
export class IpeIndex {
  private readonly nodes: IpeNode[];
  /** Sorted. */
  private readonly infos: Float64Array;
  /** For each of `infos`, its index in its node times the number of nodes, plus its node's index. */
  private readonly places: Float64Array;
  /** By node, once asked for: the labels that it has with several spans. */
  private readonly spreadLabels = new Map<IpeNode, Set<string>>();

  constructor(nodes: IpeNode[]) {
    this.nodes = nodes;
    const total = nodes.reduce((sum, { count }) => sum + count, 0);
    this.infos = new Float64Array(total);
    this.places = new Float64Array(total);
    let filled = 0;
    for (const node of nodes) {
      for (let index = 0; index < node.count; index++) this.infos[filled++] = node.info(index);
    }
    this.infos.sort();
    nodes.forEach((node, nodeIndex) => {
      for (let index = 0; index < node.count; index++)
        this.places[this.rankOf(node.info(index))] = index * nodes.length + nodeIndex;
    });
  }

  get isEmpty(): boolean {
    return !this.nodes.some((node) => ofHaskell(node.strings(0)));
  }

  /** Entries were found, but none can be unpacked. */
  get isUnreadable(): boolean {
    return this.nodes.length > 0 && this.nodes.every((node) => node.strings(0) === null);
  }

  strings(info: number): ProvenanceStrings | null {
    const rank = this.rankOf(info);
    if (this.infos[rank] !== info) return null;
    const { nodes, places } = this;
    return ofHaskell(nodes[places[rank] % nodes.length].strings(Math.floor(places[rank] / nodes.length)));
  }

  /** Whether all the entries of its module that have its label have its span too. `info` must have an entry. */
  isOnlySpanOfLabel(info: number, label: string): boolean {
    const node = this.nodes[this.places[this.rankOf(info)] % this.nodes.length];
    const spread = this.spreadLabels.get(node) ?? labelsWithSeveralSpans(node);
    this.spreadLabels.set(node, spread);
    return !spread.has(label);
  }

  /** The info pointer of the code that holds `pc`, or 0 if that is not in a module with entries. */
  codeAt(pc: number): number {
    const rank = this.rankOf(pc);
    if (rank < 0 || rank + 1 === this.infos.length) return 0;
    // Code without entries can lie between two modules that have them, but not inside one.
    const [below, above] = [rank, rank + 1].map((at) => this.strings(this.infos[at])?.module);
    return below !== undefined && below === above ? this.infos[rank] : 0;
  }

  /** Of the last info pointer at or below an address, or -1. */
  private rankOf(address: number): number {
    return firstIndex(this.infos.length, (rank) => this.infos[rank] > address) - 1;
  }
}
