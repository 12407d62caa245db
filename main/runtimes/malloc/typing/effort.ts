// Decides how much DWARF is worth reading. It can be gigabytes, and most modules hold next to nothing.
import type { TypeTable } from '../../../debuginfo/dwarf/type-table.ts';
import { IntList } from '../../../models/columns.ts';
import type { LoadedImage } from '../../../target/target.ts';
import { UNTYPED } from '../block-types.ts';
import type { TracedMemory } from '../holders.ts';
import type { Root } from '../roots.ts';
import type { RttiTypes } from '../rtti.ts';

/** What leads to this many bytes, or to this share of a small heap, is looked for in all of a module's units. */
const NOTABLE_BYTES = 2 ** 18;
const NOTABLE_SHARE = 0.01;
/** Anything else is looked for only in the first units, and only in a module that has something notable. */
const CASUAL_SEARCH_BYTES = 2 ** 25;
const MIN_BLOCK_BYTES = 32;

export class Effort {
  readonly modules = new Set<LoadedImage>();
  private readonly notableRoots = new Set<Root>();
  private readonly notableClasses = new Set<number>();
  private readonly traced: TracedMemory;
  private readonly least: number;
  /** By block: the last search that came by. */
  private readonly seen: Int32Array;
  private searches = 0;

  /** `otherBytes` are those of the heaps of other runtimes. */
  constructor(traced: TracedMemory, globals: Root[], rtti: RttiTypes, otherBytes: number) {
    const { blocks, graph } = traced;
    this.traced = traced;
    this.seen = new Int32Array(blocks.count);
    const share = NOTABLE_SHARE * (blocks.bytes + otherBytes);
    // Another runtime keeps some blocks for itself in every program.
    this.least =
      otherBytes > 0
        ? Math.max(NOTABLE_BYTES, Math.min(share, 4 * NOTABLE_BYTES))
        : Math.min(NOTABLE_BYTES, share);
    for (const root of globals) {
      if (!root.image?.debug?.types() || !this.isNotable(root.pointers.block)) continue;
      this.notableRoots.add(root);
      this.modules.add(root.image);
    }
    const instances: (IntList | undefined)[] = [];
    for (const [type, { image }] of rtti.classes) if (image.debug?.types()) instances[type] = new IntList();
    for (let block = 0; instances.length > 0 && block < blocks.count; block++) {
      const list = graph.type[block] === UNTYPED ? undefined : instances[graph.type[block]];
      if (list && list.length * MIN_BLOCK_BYTES <= this.least) list.push(block);
    }
    for (const [type, { image }] of rtti.classes) {
      const list = instances.at(type);
      if (!list || !this.isNotable(list)) continue;
      this.notableClasses.add(type);
      this.modules.add(image);
    }
  }

  typesOf(image: LoadedImage): TypeTable | null {
    return this.modules.has(image) ? (image.debug?.types() ?? null) : null;
  }

  /** These two give the bytes of DWARF to search. */
  forGlobal(root: Root): number {
    return this.notableRoots.has(root) ? Infinity : CASUAL_SEARCH_BYTES;
  }

  forClass(type: number): number {
    return this.notableClasses.has(type) ? Infinity : CASUAL_SEARCH_BYTES;
  }

  private isNotable(starts: IntList): boolean {
    const [{ blocks, graph }, { seen, least }] = [this.traced, this];
    const [search, pending] = [++this.searches, new IntList()];
    let bytes = 0;
    const reach = (block: number): void => {
      if (seen[block] === search) return;
      seen[block] = search;
      bytes += blocks.size[block];
      pending.push(block);
    };
    for (let at = 0; at < starts.length && bytes < least; at++) reach(starts.values[at]);
    for (let at = 0; at < pending.length && bytes < least; at++) {
      const block = pending.values[at];
      for (let edge = graph.firstEdge[block]; edge < graph.firstEdge[block + 1] && bytes < least; edge++)
        reach(graph.edgeTarget[edge]);
    }
    return bytes >= least;
  }
}
