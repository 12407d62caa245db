// A map in a field points at several of its nodes, so none of them retains the rest. An object without a size
// stands for such a container, and takes over its pointers from the block or global that it is in.
import { firstIndex } from '../../../shared/util/binary-search.ts';
import { BLOCK_VARIANT } from '../../models/heap.ts';
import { Interner } from '../../models/interning.ts';
import type { ProcessHeap } from '../process-heap.ts';
import type { Blocks } from './blocks.ts';
import type { EdgeLabels } from './edge-labels.ts';
import { pointersIn } from './roots.ts';
import type { Shape } from './typing/shapes.ts';
import type { InlineContainer } from './typing/type-blocks.ts';

const NONE: InlineContainer[] = [];

export class ContainerObjects {
  private readonly heap: ProcessHeap;
  private readonly labels: EdgeLabels;
  private readonly candidates: InlineContainer[];
  private readonly added: { container: InlineContainer; holder: number; label: number }[] = [];

  constructor(heap: ProcessHeap, labels: EdgeLabels, candidates: InlineContainer[]) {
    this.heap = heap;
    this.labels = labels;
    this.candidates = candidates;
  }

  /** Those in named fields of the object `holder`, which must leave out their pointers. */
  takeFrom(shape: Shape | undefined, address: number, holder: number): InlineContainer[] {
    const { candidates } = this;
    if (!shape?.layout || shape.stride > 0 || candidates.length === 0) return NONE;
    const end = address + shape.start + shape.layout.size;
    let taken = NONE;
    let at = firstIndex(candidates.length, (index) => candidates[index].address >= address);
    for (; at < candidates.length && candidates[at].address < end; at++) {
      const container = candidates[at];
      const label = this.labels.field(shape, Math.ceil((container.address - address) / 8));
      if (label === null) continue;
      this.added.push({ container, holder, label });
      taken = [...taken, container];
    }
    return taken;
  }

  /** `firstObject` is that of the first block. */
  addAll(blocks: Blocks, firstObject: number): void {
    const { heap } = this;
    const [{ graph }, sites] = [heap, new Interner<string, number>()];
    for (const { container, holder, label } of this.added) {
      const { address, size, site } = container;
      for (const block of new Set(
        pointersIn(blocks, [{ start: address, end: address + size }]).block.toColumn(),
      ))
        if (firstObject + block !== holder) graph.addEdge(firstObject + block, heap.label(''));
      graph.addLateEdge(holder, graph.objectCount, label);
      const add = (): number => heap.addSite({ ...site, counted: false, typeVariant: BLOCK_VARIANT });
      graph.addObject(address, sites.values[sites.intern(site.fullName, add)], 0);
    }
  }
}

export function isInside(containers: InlineContainer[], address: number): boolean {
  for (const container of containers)
    if (address >= container.address && address < container.address + container.size) return true;
  return false;
}
