// Walks the live heap from its roots. An object gets its number when it is scanned, so until the end
// an edge holds a ticket for its target: the worklist's for a heap closure, a negative one for the rest.
import { plural } from '../../../shared/text/format.ts';
import type { ReportProgress } from '../../../shared/input/ingest.ts';
import { IntList, warm } from '../../models/columns.ts';
import { HeapBuilder } from '../../models/heap-builder.ts';
import { elementLabel, fieldLabel } from '../../models/heap.ts';
import type { WaitRecord } from '../../models/waits.ts';
import { pageOf } from '../../target/memory.ts';
import type { ProcessHeap } from '../process-heap.ts';
import { AddressWords } from './address-words.ts';
import type { Closures } from './closures.ts';
import { addFinalizerWords } from './dead-finalizers.ts';
import type { Info } from './info-tables.ts';
import { LABEL, LABEL_NAMES } from './labels.ts';
import { BLOCK, FIRST_BLOCK, highHalf, joinHalves, LARGE_OBJECT_BYTES, TAG_MASK, WORD } from './layout.ts';
import { CONSTANT, LooseObjects } from './loose-objects.ts';
import type { GhcProcess, Roots, Traced } from './process.ts';
import { Scanner, type Visitor, WEAK } from './scanner.ts';
import { Sites } from './sites.ts';
import { GHC_TRAITS } from './traits.ts';
import { readWaits } from './waits.ts';
import { entryOf, Worklist, type Zone, ZONE_BYTES } from '../worklist.ts';

/** In a zone's entries: a closure that is not traced yet, and is the key of a weak pointer. */
const WEAK_KEY = -1;
const TYPICAL_SMALL_CLOSURE_BYTES = 20;
/** A visit that has found this many objects in a zone will probably find many more. */
const OBJECTS_BEFORE_WARMING = 200;
const OBJECTS_PER_REPORT = 250_000;

class HeapTracer implements Visitor {
  private readonly process: GhcProcess;
  private readonly closures: Closures;
  private readonly result: ProcessHeap;
  private readonly heap: HeapBuilder;
  private readonly addressWords: AddressWords;
  private readonly worklist = new Worklist();
  private readonly loose: LooseObjects;
  private readonly sites: Sites;
  private readonly scanner: Scanner;
  private readonly weakPointersByKey = new Map<number, number[]>();
  private readonly weakEdges: { edge: number; from: number; address: number }[] = [];
  private readonly hasCompact: boolean[] = [];
  /** Pairs of an object in a compact region or pinned block, and its edge to that. */
  private readonly members = new IntList();
  private readonly pinnedBlocks = new IntList();
  private unreadable = 0;

  constructor(process: GhcProcess, result: ProcessHeap) {
    this.process = process;
    this.closures = process.closures;
    this.result = result;
    this.heap = result.graph = new HeapBuilder(process.heapBytes / TYPICAL_SMALL_CLOSURE_BYTES);
    this.addressWords = new AddressWords(process.closures.memory, process.foreign, result.foreignWords);
    this.loose = new LooseObjects(process.closures);
    this.sites = new Sites(process);
    this.scanner = new Scanner(process.closures, process.running, this);
  }

  trace(onProgress: ReportProgress): void {
    const { heap, worklist, result } = this;
    const roots = this.process.roots();
    const warnings = [...roots.warnings];
    this.addRoots(roots);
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
    for (const wait of this.waitsByObject()) result.waits.push(wait);
    addFinalizerWords(
      this.process,
      this.process.foreign.length > 0 ? roots.weakPointers.concat(roots.finalizing ?? []) : [],
      (closure) => worklist.objectAt(closure) > 0,
      result.foreignWords.finalizing,
    );
    this.closures.memory.dropCache();
    this.redeemTickets();
    this.shareBytes();
    this.process.account?.(result, this.traced());
    worklist.dispose();
    if (this.unreadable > 0) {
      const count = plural(this.unreadable, 'object');
      warnings.push({
        message: `The heap is incomplete: ${count} could not be read, so whatever only they hold is missing.`,
      });
    }
    for (const name of LABEL_NAMES) result.label(name);
    result.sites = this.sites.list;
    result.traits = GHC_TRAITS;
    result.isComplete = warnings.length === 0;
    result.warnings.push(...warnings);
  }

  pointer(pointer: number, label: number): void {
    this.pointerInHalves(pointer | 0, highHalf(pointer), label);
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
    else
      for (let slot = 1; slot <= pointerMap.length; slot++)
        this.unboxed(this.closures.memory.word(address + slot * WORD));
  }

  unboxed(word: number): void {
    this.addressWords.note(this.heap.objectCount, word);
  }

  damaged(): void {
    this.unreadable++;
  }

  private pointerInHalves(tagged: number, high: number, label: number): void {
    const low = tagged & ~TAG_MASK;
    const zone = this.worklist.recentZone(low, high);
    if (zone !== null && !this.closures.collecting) this.heap.addEdge(this.worklist.add(zone, low), label);
    else if (!this.loose.isRecentConstant(low, high)) this.unusualPointer(low, high, label);
  }

  private unusualPointer(low: number, high: number, label: number): void {
    const address = this.closures.follow(joinHalves(low, high));
    if (!this.loose.isKnownStatic(address) && !this.closures.memory.has(address)) return this.damaged();
    const isHeap =
      this.worklist.recentZone(address | 0, highHalf(address)) !== null ||
      this.process.blocks.isHeap(address);
    const ticket = isHeap
      ? this.worklist.add(this.worklist.zone(address), address | 0)
      : this.loose.ofStatic(address);
    if (isHeap || ticket !== CONSTANT) this.heap.addEdge(ticket, label);
  }

  private scanZone(zone: Zone): void {
    const { heap, closures, sites } = this;
    const { memory, infos } = closures;
    const { base, entries, pending } = zone;
    const hasCompact = (this.hasCompact[zone.number] ??= this.process.blocks.mayHoldCompact(
      base + pending.values[0],
    ));
    const page = pageOf(base);
    const warmAt = heap.objectCount + OBJECTS_BEFORE_WARMING;
    while (pending.length > 0) {
      const offset = pending.values[--pending.length];
      const entry = entries[entryOf(offset)];
      if (entry > 0) continue;
      entries[entryOf(offset)] = heap.objectCount;
      const address = base + offset;
      if (heap.objectCount === warmAt) this.warm(zone);
      if (offset < FIRST_BLOCK && this.addPinnedBlock(address)) continue;
      if (entry === WEAK_KEY) this.addWeakEntries(address);
      if (hasCompact) this.joinCompactRegion(address);
      const info = infos.at(joinHalves(memory.half(page, offset >> 2), memory.half(page, (offset >> 2) + 1)));
      if (info === null) this.addUnreadable(address);
      else {
        const site = sites.known(info) ?? sites.ofHeapObject(address, info);
        const size =
          info.spareWords >= 0
            ? this.scanRegular(page, offset, info, site)
            : this.scanOther(zone, address, info);
        heap.addObject(address, site, size);
      }
    }
    this.worklist.finish(zone);
  }

  /** Nearly every closure is one of these. No address is formed for its fields: see `Memory.half`. */
  private scanRegular(page: number, offset: number, info: Info, site: number): number {
    const { memory } = this.closures;
    if (info.srt !== 0) this.pointer(info.srt, LABEL.code);
    const first = (offset + this.scanner.fieldsOffset(info)) >> 2;
    for (let index = 0, at = first; index < info.pointers; index++, at += 2)
      this.pointerInHalves(memory.half(page, at), memory.half(page, at + 1), fieldLabel(index));
    if (info.nonPointers > 0)
      this.addressWords.noteFields(
        this.heap.objectCount,
        page,
        first + 2 * info.pointers,
        info,
        this.sites.list[site],
      );
    return this.scanner.regularSize(info);
  }

  private scanOther(zone: Zone, address: number, info: Info): number {
    const size = this.scanner.scan(address, info);
    if (info.type.shape !== 'bytes') return size;
    this.result.foreignWords.opaque.push(this.heap.objectCount);
    // Any live array keeps the whole of its pinned block.
    const block = size < LARGE_OBJECT_BYTES ? this.process.blocks.pinnedBlock(address) : 0;
    if (block !== 0) this.join(zone, block, LABEL.pinnedBlock);
    return size;
  }

  /** A pinned block goes by the address of its descriptor, which no closure has. */
  private addPinnedBlock(descriptor: number): boolean {
    if (!this.process.blocks.isPinnedBlock(descriptor)) return false;
    this.pinnedBlocks.push(this.heap.objectCount);
    this.heap.addObject(descriptor, this.sites.pinnedBlock(), BLOCK);
    return true;
  }

  private traced(): Traced {
    const { heap, worklist } = this;
    const bytesOf = (objects: Int32Array): number =>
      objects.reduce((sum, object) => sum + (object > 0 ? heap.sizeOf(object) : 0), 0);
    const pinnedWaste = bytesOf(this.pinnedBlocks.toColumn());
    return {
      liveBytes: heap.totalBytes() - pinnedWaste,
      liveBytesIn: (block) => bytesOf(worklist.objectsIn(block, BLOCK)),
      pinnedWaste,
      hasLiveArrays: (descriptor) => worklist.objectAt(descriptor) > 0,
    };
  }

  private addWeakEntries(key: number): void {
    for (const weak of this.weakPointersByKey.get(key) ?? []) this.addWeakEntry(weak);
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

  private addRoots({ sets, weakPointers }: Roots): void {
    const { closures, sites, heap, loose } = this;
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
      queue: objects(wait.queue ? [wait.queue] : []).at(0),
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
    this.join(this.worklist.zone(region), region, LABEL.region);
  }

  private join(zone: Zone, container: number, label: number): void {
    this.members.pushPair(this.heap.objectCount, this.heap.edgeCount);
    this.heap.addEdge(this.worklist.add(zone, container | 0), label);
  }

  /** Members count under their own types, and their region or block keeps the bytes that are left. */
  private shareBytes(): void {
    const { heap } = this;
    const pairs = this.members.toColumn();
    for (let at = 0; at < pairs.length; at += 2) {
      const region = heap.edgeTarget[pairs[at + 1]];
      heap.setSize(region, Math.max(0, heap.sizeOf(region) - heap.sizeOf(pairs[at])));
    }
  }
}

export function traceHeap(process: GhcProcess, heap: ProcessHeap, onProgress: ReportProgress): void {
  new HeapTracer(process, heap).trace(onProgress);
}
