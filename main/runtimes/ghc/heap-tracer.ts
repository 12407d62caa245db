// Walks the live heap from its roots. An object gets its number when it is scanned, so until the end
// an edge holds a ticket for its target: the worklist's for a heap closure, a negative one for the rest.
import { plural } from '../../../shared/format.ts';
import type { ReportProgress } from '../../../shared/ingest.ts';
import type { Problem } from '../../../shared/problems.ts';
import { IntList, warm } from '../../models/columns.ts';
import { HeapBuilder } from '../../models/heap-builder.ts';
import { elementLabel, type Heap } from '../../models/heap.ts';
import { textsOf } from '../../models/texts.ts';
import type { WaitRecord } from '../../models/waits.ts';
import type { Closures } from './closures.ts';
import type { Info } from './info-tables.ts';
import { LABEL, LABEL_NAMES } from './labels.ts';
import { untag } from './layout.ts';
import { CONSTANT, LooseObjects } from './loose-objects.ts';
import type { GhcProcess } from './process.ts';
import { Scanner, type Visitor, WEAK } from './scanner.ts';
import { Sites } from './sites.ts';
import { GHC_TRAITS } from './traits.ts';
import { readWaits } from './waits.ts';
import { entryOf, Worklist, type Zone, ZONE_BYTES } from './worklist.ts';

/** In a zone's entries: a closure that is not traced yet, and is the key of a weak pointer. */
const WEAK_KEY = -1;
const TYPICAL_SMALL_CLOSURE_BYTES = 20;
/** A visit that has found this many objects in a zone will probably find many more. */
const OBJECTS_BEFORE_WARMING = 200;
const OBJECTS_PER_REPORT = 250_000;

class HeapTracer implements Visitor {
  private readonly process: GhcProcess;
  private readonly closures: Closures;
  private readonly heap: HeapBuilder;
  private readonly worklist = new Worklist();
  private readonly loose: LooseObjects;
  private readonly sites: Sites;
  private readonly scanner: Scanner;
  private readonly weakPointersByKey = new Map<number, number[]>();
  private readonly weakEdges: { edge: number; from: number; address: number }[] = [];
  private readonly hasCompact: boolean[] = [];
  /** Pairs of an object in a compact region and its edge to that region. */
  private readonly compactMembers = new IntList();
  private unreadable = 0;

  constructor(process: GhcProcess) {
    this.process = process;
    this.closures = process.closures;
    this.heap = new HeapBuilder(process.heapBytes / TYPICAL_SMALL_CLOSURE_BYTES);
    this.loose = new LooseObjects(process.closures);
    this.sites = new Sites(process);
    this.scanner = new Scanner(process.closures, process.running, this);
  }

  trace(onProgress: ReportProgress): Heap {
    const { heap, worklist } = this;
    const warnings = this.addRoots();
    for (let reported = -Infinity; ;) {
      if (heap.objectCount - reported > OBJECTS_PER_REPORT) {
        reported = heap.objectCount;
        onProgress({ phase: 'Tracing the heap', fraction: null, detail: plural(reported, 'object') });
      }
      this.scanLooseObjects();
      const zone = worklist.next();
      if (!zone) break;
      this.scanZone(zone);
    }
    const waits = this.waitsByObject();
    this.closures.memory.dropCache();
    this.redeemTickets();
    this.shareCompactBytes();
    worklist.dispose();
    if (this.unreadable > 0) {
      const count = plural(this.unreadable, 'object');
      warnings.push({
        message: `The heap is incomplete: ${count} could not be read, so whatever only they hold is missing.`,
      });
    }
    const isComplete = warnings.length === 0;
    return {
      ...heap.build(),
      sites: this.sites.list,
      labelNames: textsOf(LABEL_NAMES),
      traits: GHC_TRAITS,
      waits,
      isComplete,
      warnings,
    };
  }

  pointer(pointer: number, label: number): void {
    const address = untag(pointer);
    const zone = this.worklist.recentZone(address);
    if (zone !== null && !this.closures.collecting)
      this.heap.addEdge(this.worklist.add(zone, address), label);
    else if (this.loose.recentTicket(address) !== CONSTANT) this.unusualPointer(address, label);
  }

  weakPointer(pointer: number, label: number): void {
    const { heap } = this;
    this.weakEdges.push({
      edge: heap.edgeCount,
      from: heap.objectCount,
      address: this.closures.follow(pointer),
    });
    heap.addEdge(~0, label);
  }

  frame(address: number, { type, srt, pointerMap }: Info): void {
    const holdsNothing = type.shape === 'frame' && srt === 0 && !pointerMap.includes(1);
    if (!holdsNothing) this.heap.addEdge(this.loose.add(address), LABEL.frame);
  }

  damaged(): void {
    this.unreadable++;
  }

  private unusualPointer(pointer: number, label: number): void {
    const address = this.closures.follow(pointer);
    if (!this.closures.memory.has(address)) return this.damaged();
    const isHeap = this.worklist.recentZone(address) !== null || this.process.blocks.isHeap(address);
    const ticket = isHeap
      ? this.worklist.add(this.worklist.zone(address), address)
      : this.loose.ofStatic(address);
    if (isHeap || ticket !== CONSTANT) this.heap.addEdge(ticket, label);
  }

  private scanZone(zone: Zone): void {
    const { heap, closures, scanner, sites } = this;
    const { base, entries, pending } = zone;
    const hasCompact = (this.hasCompact[zone.number] ??= this.process.blocks.mayHoldCompact(
      base + pending.values[0],
    ));
    const warmAt = heap.objectCount + OBJECTS_BEFORE_WARMING;
    while (pending.length > 0) {
      const address = base + pending.values[--pending.length];
      const entry = entries[entryOf(address)];
      if (entry > 0) continue;
      entries[entryOf(address)] = heap.objectCount;
      if (heap.objectCount === warmAt) this.warm(zone);
      if (entry === WEAK_KEY)
        for (const weak of this.weakPointersByKey.get(address) ?? []) this.addWeakEntry(weak);
      if (hasCompact) this.joinCompactRegion(address);
      const info = closures.info(address);
      if (info === null) this.addUnreadable(address);
      else heap.addObject(address, sites.ofHeapObject(address, info), scanner.scan(address, info));
    }
    this.worklist.finish(zone);
  }

  private warm({ base, entries }: Zone): number {
    return this.closures.memory.warm(base, ZONE_BYTES) ^ warm(entries);
  }

  private scanLooseObjects(): void {
    const { heap, loose } = this;
    for (let next; (next = loose.take(heap.objectCount)) !== undefined;) {
      if (typeof next !== 'number') {
        next.addEdges();
        heap.addObject(0, next.site, 0);
        continue;
      }
      const info = this.closures.info(next);
      if (info === null) this.addUnreadable(next);
      else {
        this.scanner.scan(next, info);
        heap.addObject(next, this.sites.ofLooseObject(next, info), 0);
      }
    }
  }

  private addUnreadable(address: number): void {
    this.damaged();
    this.heap.addObject(address, this.sites.unreadable(), 0);
  }

  private addRoots(): Problem[] {
    const { closures, sites, heap, loose } = this;
    const { sets, weakPointers, warnings } = this.process.roots();
    const withStaticKeys: number[] = [];
    for (const weak of weakPointers) {
      const key = closures.settle(closures.field(weak, WEAK.key));
      const others = this.weakPointersByKey.get(key);
      if (others) others.push(weak);
      else if (!this.process.blocks.isHeap(key)) withStaticKeys.push(weak);
      else {
        this.weakPointersByKey.set(key, [weak]);
        this.worklist.zone(key).entries[entryOf(key)] = WEAK_KEY;
      }
    }
    const addSet = (name: string, members: number[], add: (member: number, index: number) => void): void => {
      if (members.length === 0) return;
      heap.addEdge(
        loose.add({ site: sites.rootSet(name), addEdges: () => members.forEach(add) }),
        LABEL.none,
      );
    };
    const addEdges = (): void => {
      for (const { address, finished } of this.process.threads)
        if (!finished) this.pointer(address, LABEL.none);
      for (const set of sets)
        addSet(set.name, set.closures, (closure, index) => this.pointer(closure, elementLabel(index)));
      addSet('Weak pointers to globals', withStaticKeys, (weak) => this.addWeakEntry(weak));
    };
    loose.add({ site: sites.rootSet('All roots'), addEdges });
    return [...warnings];
  }

  /** It is the key, not the WEAK, that keeps a weak pointer's value and finalizer alive. */
  private addWeakEntry(weak: number): void {
    const addEdges = (): void => {
      this.pointer(weak, LABEL.weakPointer);
      this.pointer(this.closures.field(weak, WEAK.value), LABEL.value);
      this.pointer(this.closures.field(weak, WEAK.finalizer), LABEL.finalizer);
    };
    this.heap.addEdge(this.loose.add({ site: this.sites.weakEntry(), addEdges }), LABEL.weakPointer);
  }

  private waitsByObject(): WaitRecord[] {
    const objects = (addresses: number[]): number[] =>
      addresses.map((address) => this.worklist.objectAt(address)).filter((object) => object > 0);
    return readWaits(this.process).map((wait) => ({
      ...wait,
      thread: this.worklist.objectAt(wait.thread),
      objects: objects(wait.objects),
      owners: objects(wait.owners),
    }));
  }

  private redeemTickets(): void {
    const { worklist, loose } = this;
    const { edgeTarget, edgeCount } = this.heap;
    for (let edge = 0; edge < edgeCount; edge++) {
      const ticket = edgeTarget[edge];
      edgeTarget[edge] = ticket >= 0 ? worklist.redeem(ticket) : loose.redeem(ticket);
    }
    // A weak edge to what is dead, or static, leads back to its own object.
    for (const { edge, from, address } of this.weakEdges)
      edgeTarget[edge] = ~(worklist.objectAt(address) > 0 ? worklist.objectAt(address) : from);
  }

  /** Any object of a compact region keeps all of it. */
  private joinCompactRegion(address: number): void {
    const region = this.process.blocks.compactRegion(address);
    if (region === address || !this.process.blocks.isHeap(region)) return;
    this.compactMembers.push(this.heap.objectCount);
    this.compactMembers.push(this.heap.edgeCount);
    this.heap.addEdge(this.worklist.add(this.worklist.zone(region), region), LABEL.region);
  }

  /** Members count under their own types, and the region keeps the bytes that are left. */
  private shareCompactBytes(): void {
    const { heap } = this;
    const pairs = this.compactMembers.toColumn();
    for (let at = 0; at < pairs.length; at += 2) {
      const region = heap.edgeTarget[pairs[at + 1]];
      heap.setSize(region, Math.max(0, heap.sizeOf(region) - heap.sizeOf(pairs[at])));
    }
  }
}

export function traceHeap(process: GhcProcess, onProgress: ReportProgress): Heap {
  return new HeapTracer(process).trace(onProgress);
}
