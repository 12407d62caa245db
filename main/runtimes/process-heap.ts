// The one graph of a process, and the account of its memory. Each runtime adds to it in the order of the list.
import type { MemoryKind, MemoryPart, ObjectIndex, SiteIndex } from '../../shared/contract.ts';
import { MEMORY_KINDS } from '../../shared/contract/memory.ts';
import type { Problem } from '../../shared/input/problems.ts';
import { FloatList, IntList, resized } from '../models/columns.ts';
import { HeapBuilder } from '../models/heap-builder.ts';
import { type Heap, namedLabel, ROOT, type Site } from '../models/heap.ts';
import { Interner } from '../models/interning.ts';
import type { HeapDamage } from '../models/memory.ts';
import { textsOf } from '../models/texts.ts';
import { PLAIN_TRAITS } from '../models/traits.ts';
import type { WaitRecord } from '../models/waits.ts';
import type { AddressRange } from '../target/module.ts';

/** Words in a runtime's objects that may be the addresses of what a later runtime has. */
export class ForeignWords {
  readonly holder = new IntList();
  readonly address = new FloatList();
  /** 1 if its type says that it is an address. */
  readonly isPointer = new IntList();
  /** Objects whose bytes the runtime does not interpret, so that any of their words may be one. */
  readonly opaque = new IntList();
  /** Those that the finalizers of its dead objects have. */
  readonly finalizing = new FloatList();
  /** Those in memory that it has claimed, but that belongs to no object. */
  readonly loose = new FloatList();

  add(holder: ObjectIndex, address: number, isPointer: boolean): void {
    this.holder.push(holder);
    this.address.push(address);
    this.isPointer.push(Number(isPointer));
  }

  /** For a runtime that numbers its objects anew. The words of one that becomes `ROOT`, being dead, are `finalizing`. */
  renumber(numberOf: (object: ObjectIndex) => ObjectIndex): void {
    const { holder, address, isPointer } = this;
    const count = holder.length;
    holder.length = address.length = isPointer.length = 0;
    for (let at = 0; at < count; at++) {
      const object = numberOf(holder.values[at]);
      if (object === ROOT) this.finalizing.push(address.values[at]);
      else this.add(object, address.values[at], isPointer.values[at] === 1);
    }
  }
}

export class ProcessHeap {
  /** The first runtime adds the root. It may replace the builder with one of the right size. */
  graph = new HeapBuilder(0);
  sites: Site[] = [];
  traits = PLAIN_TRAITS;
  readonly waits: WaitRecord[] = [];
  readonly warnings: Problem[] = [];
  isComplete = true;
  unreachable: Heap['unreachable'] = null;
  readonly foreignWords = new ForeignWords();
  /** The memory that the parts so far account for. */
  readonly claimed: AddressRange[] = [];
  /** By address: the blocks from malloc that are a runtime's own overhead, with the name of their part. */
  readonly overhead = new Map<number, string>();
  /** Memory from malloc that a runtime's objects count as their own. Its blocks are not objects a second time. */
  readonly counted = { address: new FloatList(), bytes: new FloatList() };
  /** The labels that may be the user's data. */
  readonly privateLabels = new IntList();
  /** These three are as in `MemoryAccount`. */
  resident = 0;
  readonly gaps: string[] = [];
  damage: HeapDamage | null = null;
  /** The program has no C library, so it is no gap that malloc's heap is not found. */
  lacksMalloc = false;
  private positions: Int32Array | null = null;
  private readonly parts: MemoryPart[] = [];
  private readonly labelNames = new Interner<string, string>();

  addSite(site: Site): SiteIndex {
    return this.sites.push(site) - 1;
  }

  /** Names are numbered in the order of their first use. */
  label(name: string): number {
    return namedLabel(this.labelNames.intern(name, () => name));
  }

  /** For a runtime that reads positions back, even if all are 0. */
  keepPositions(): void {
    this.positions ??= new Int32Array(0);
  }

  /** As in `Heap`. It is 0 for the objects that are given none. */
  setPosition(object: ObjectIndex, position: number): void {
    if (position === 0) return;
    this.positions ??= new Int32Array(0);
    if (object >= this.positions.length) this.positions = resized(this.positions, 2 * object + 1);
    this.positions[object] = position;
  }

  addPart(kind: MemoryKind, name: string, bytes: number, resident: number | null = null): void {
    if (bytes > 0) this.parts.push({ kind, name, bytes, resident });
  }

  finish(): Heap {
    const { sites, traits, waits, warnings, isComplete, unreachable, resident, gaps, damage } = this;
    const parts = this.parts.toSorted((a, b) => MEMORY_KINDS.indexOf(a.kind) - MEMORY_KINDS.indexOf(b.kind));
    return {
      ...this.graph.build(),
      ...(this.positions && { position: resized(this.positions, this.graph.objectCount) }),
      sites,
      labelNames: textsOf(this.labelNames.values),
      privateLabels: this.privateLabels
        .toColumn()
        .map((label) => label >>> 2)
        .sort(),
      traits,
      waits,
      warnings,
      isComplete,
      unreachable,
      memory: parts.length > 0 ? { parts, resident, gaps, damage } : null,
    };
  }
}
