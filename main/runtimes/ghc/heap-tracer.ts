// Walks the live heap breadth first from its roots. The list of objects is its own queue.
import { plural } from '../../../shared/format.ts';
import type { ReportProgress } from '../../../shared/ingest.ts';
import type { Problem } from '../../../shared/problems.ts';
import { IntList } from '../../models/columns.ts';
import { HeapBuilder } from '../../models/heap-builder.ts';
import { elementLabel, type Heap } from '../../models/heap.ts';
import type { WaitRecord } from '../../models/waits.ts';
import type { Closures } from './closures.ts';
import type { Info } from './info-tables.ts';
import { LABEL, LABEL_NAMES } from './labels.ts';
import { untag } from './layout.ts';
import { entryIndex, ObjectIndex } from './object-index.ts';
import type { GhcProcess } from './process.ts';
import { Scanner, type Visitor, WEAK } from './scanner.ts';
import { Sites } from './sites.ts';
import { readWaits } from './waits.ts';

// What the index holds for a closure that is not an object yet.
const UNSEEN = 0;
/** A static closure that leads to no heap, such as `[]` or a Char. It is a value, and gets no edge. */
const CONSTANT = -1;
const WEAK_KEY = -2;

const TYPICAL_SMALL_CLOSURE_BYTES = 20;
const OBJECTS_PER_REPORT = 1 << 18;

/** An object that is no closure, or a closure with edges that its own words do not show. */
interface Extra {
  object: number;
  /** Set for an object that is no closure. */
  site?: number;
  addEdges(): void;
}

class HeapTracer implements Visitor {
  private readonly process: GhcProcess;
  private readonly closures: Closures;
  private readonly heap: HeapBuilder;
  private readonly index: ObjectIndex;
  private readonly sites: Sites;
  private readonly scanner: Scanner;
  /** In the order of their objects. */
  private readonly extras: (Extra | null)[] = [];
  private extrasDone = 0;
  private nextExtraObject = -1;
  private readonly weakPointersByKey = new Map<number, number[]>();
  private readonly weakEdges: { edge: number; address: number }[] = [];
  private readonly compactMembers = new IntList();
  private readonly compactRegions = new IntList();
  private current = 0;
  private unreadable = 0;

  constructor(process: GhcProcess) {
    this.process = process;
    this.closures = process.closures;
    this.heap = new HeapBuilder(process.heapBytes / TYPICAL_SMALL_CLOSURE_BYTES);
    this.index = new ObjectIndex(process.blocks);
    this.sites = new Sites(process);
    this.scanner = new Scanner(process.closures, process.running, this);
  }

  trace(onProgress: ReportProgress): Heap {
    const warnings = this.addRoots();
    while (this.current < this.heap.objectCount) {
      onProgress({ phase: 'Tracing the heap', fraction: null, detail: plural(this.current, 'object') });
      this.scanObjects(this.current + OBJECTS_PER_REPORT);
    }
    this.resolveWeakEdges();
    this.shareCompactBytes();
    const waits = this.waitsByObject();
    this.index.dispose();
    this.closures.memory.dropCache();
    if (this.unreadable > 0) {
      const count = plural(this.unreadable, 'object');
      warnings.push({
        message: `The heap is incomplete: ${count} could not be read, so whatever only they hold is missing.`,
      });
    }
    const isComplete = warnings.length === 0;
    return {
      ...this.heap.build(),
      sites: this.sites.list,
      labelNames: LABEL_NAMES,
      waits,
      isComplete,
      warnings,
    };
  }

  pointer(pointer: number, label: number): void {
    const address = untag(pointer);
    const zone = this.index.recentZone(address);
    let object = zone === null ? UNSEEN : zone.entries[entryIndex(zone, address)];
    if (object === UNSEEN && zone !== null && zone.isHeap && !this.closures.collecting) {
      object = zone.entries[entryIndex(zone, address)] = this.heap.addObject(address);
    } else if (object === UNSEEN || object === WEAK_KEY) object = this.admit(address);
    if (object > 0) this.heap.addEdge(object, label);
  }

  weakPointer(pointer: number, label: number): void {
    // Whether the target is alive is known only at the end. Until then the edge leads back here.
    this.weakEdges.push({ edge: this.heap.edgeCount, address: this.closures.follow(pointer) });
    this.heap.addEdge(~this.current, label);
  }

  frame(address: number, { type, srt, pointerMap }: Info): void {
    const holdsNothing = type.shape === 'frame' && srt === 0 && !pointerMap.includes(1);
    if (!holdsNothing) this.heap.addEdge(this.heap.addObject(address), LABEL.frame);
  }

  damaged(): void {
    this.unreadable++;
  }

  private scanObjects(limit: number): void {
    const { heap, closures, scanner, sites, index } = this;
    for (let object = this.current; object < limit && object < heap.objectCount; this.current = ++object) {
      if (object === this.nextExtraObject && this.addExtraEdges()) continue;
      const address = heap.address[object];
      const info = closures.info(address);
      if (info === null) {
        this.damaged();
        heap.finishObject(sites.unreadable(), 0);
        continue;
      }
      const size = scanner.scan(address, info);
      const zone = index.recentZone(address) ?? index.zone(address);
      if (zone.mayHoldCompact && size > 0) this.joinCompactRegion(address);
      if (zone.isHeap) heap.finishObject(sites.ofHeapObject(address, info), size);
      else heap.finishObject(sites.ofStatic(address, info), 0);
    }
  }

  /** The object for a pointer in any case but the common one, or `CONSTANT`. */
  private admit(pointer: number): number {
    const address = this.closures.follow(pointer);
    if (!this.closures.memory.has(address)) {
      this.damaged();
      return CONSTANT;
    }
    const zone = this.index.zone(address);
    const entry = zone.entries[entryIndex(zone, address)];
    if (entry !== UNSEEN && entry !== WEAK_KEY) return entry;
    const object = !zone.isHeap && this.isConstant(address) ? CONSTANT : this.heap.addObject(address);
    zone.entries[entryIndex(zone, address)] = object;
    if (entry === WEAK_KEY) {
      const weakPointers = this.weakPointersByKey.get(address) ?? [];
      this.addExtra({ object, addEdges: () => weakPointers.forEach((weak) => this.addWeakEntry(weak)) });
    }
    return object;
  }

  private isConstant(staticClosure: number): boolean {
    const info = this.closures.info(staticClosure);
    if (!info || (info.type.shape !== 'plain' && info.type.shape !== 'thunk')) return false;
    return info.type.name === 'CONSTR_NOCAF' || (info.pointers === 0 && info.srt === 0);
  }

  private addExtra(extra: Extra): void {
    if (this.extrasDone === this.extras.length) this.nextExtraObject = extra.object;
    this.extras.push(extra);
  }

  /** Returns whether that finished the object. */
  private addExtraEdges(): boolean {
    const extra = this.extras[this.extrasDone] as Extra;
    this.extras[this.extrasDone++] = null;
    this.nextExtraObject = this.extras.at(this.extrasDone)?.object ?? -1;
    extra.addEdges();
    if (extra.site !== undefined) this.heap.finishObject(extra.site, 0);
    return extra.site !== undefined;
  }

  private addStandIn(site: number, addEdges: () => void): number {
    const object = this.heap.addObject(0);
    this.addExtra({ object, site, addEdges });
    return object;
  }

  private addRoots(): Problem[] {
    const { closures, sites, heap } = this;
    const { sets, weakPointers, warnings } = this.process.roots();
    const withStaticKeys: number[] = [];
    for (const weak of weakPointers) {
      const key = closures.settle(closures.field(weak, WEAK.key));
      const others = this.weakPointersByKey.get(key);
      if (others) others.push(weak);
      else if (!this.process.blocks.isHeap(key)) withStaticKeys.push(weak);
      else {
        this.weakPointersByKey.set(key, [weak]);
        this.index.set(key, WEAK_KEY);
      }
    }
    const addSet = (name: string, members: number[], add: (member: number, index: number) => void): void => {
      if (members.length === 0) return;
      heap.addEdge(
        this.addStandIn(sites.rootSet(name), () => members.forEach(add)),
        LABEL.none,
      );
    };
    this.addStandIn(sites.rootSet('All roots'), () => {
      for (const { address, finished } of this.process.threads)
        if (!finished) this.pointer(address, LABEL.none);
      for (const set of sets)
        addSet(set.name, set.closures, (closure, index) => this.pointer(closure, elementLabel(index)));
      addSet('Weak pointers to globals', withStaticKeys, (weak) => this.addWeakEntry(weak));
    });
    return [...warnings];
  }

  /** It is the key, not the WEAK, that keeps a weak pointer's value and finalizer alive. */
  private addWeakEntry(weak: number): void {
    const entry = this.addStandIn(this.sites.weakEntry(), () => {
      this.pointer(weak, LABEL.weakPointer);
      this.pointer(this.closures.field(weak, WEAK.value), LABEL.value);
      this.pointer(this.closures.field(weak, WEAK.finalizer), LABEL.finalizer);
    });
    this.heap.addEdge(entry, LABEL.weakPointer);
  }

  private waitsByObject(): WaitRecord[] {
    const objects = (addresses: number[]): number[] =>
      addresses.map((address) => this.index.get(address)).filter((object) => object > 0);
    return readWaits(this.process).map((wait) => ({
      ...wait,
      thread: this.index.get(wait.thread),
      objects: objects(wait.objects),
      owners: objects(wait.owners),
    }));
  }

  private resolveWeakEdges(): void {
    for (const { edge, address } of this.weakEdges) {
      const target = this.index.get(address);
      if (target > 0) this.heap.edgeTarget[edge] = ~target;
    }
  }

  /** Any object of a compact region keeps all of it. */
  private joinCompactRegion(address: number): void {
    const region = this.process.blocks.compactRegion(address);
    if (region === 0 || region === address) return;
    this.pointer(region, LABEL.region);
    this.compactMembers.push(this.current);
    this.compactRegions.push(this.index.get(region));
  }

  /** Members count under their own types, and the region keeps the bytes that are left. */
  private shareCompactBytes(): void {
    const { heap } = this;
    this.compactMembers.toColumn().forEach((member, index) => {
      const region = this.compactRegions.values[index];
      if (region > 0) heap.setSize(region, Math.max(0, heap.sizeOf(region) - heap.sizeOf(member)));
    });
  }
}

export function traceHeap(process: GhcProcess, onProgress: ReportProgress): Heap {
  return new HeapTracer(process).trace(onProgress);
}
