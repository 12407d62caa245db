// Walks Python's heap: first from its modules and threads, then whatever else it has. Of that rest, what C code holds
// joins the heap, and the remainder is garbage. Until the end, an edge holds the worklist's ticket for its target, or
// the complement of the target's number.
import type { ReportProgress } from '../../../../shared/input/ingest.ts';
import { plural } from '../../../../shared/text/format.ts';
import { IntList } from '../../../models/columns.ts';
import { HeapBuilder } from '../../../models/heap-builder.ts';
import { type HeapColumns, ROOT } from '../../../models/heap.ts';
import { bytesIn } from '../../../target/ranges.ts';
import { WORD } from '../../../unwind/shadow/list.ts';
import type { ProcessHeap } from '../../process-heap.ts';
import { entryOf, Worklist, type Zone } from '../../worklist.ts';
import { entriesOf } from '../dicts.ts';
import { C_ROOT } from '../findings/held-by-c.ts';
import { slotsOf, untagged } from '../frames.ts';
import { IMMORTAL, type Objects } from '../objects.ts';
import type { PythonProcess } from '../process.ts';
import type { ThreadState } from '../thread-states.ts';
import { FLAG, type PyType } from '../types.ts';
import { accountForMemory, type Garbage } from './account.ts';
import { candidateType } from './candidates.ts';
import { Labels } from './labels.ts';
import { PLACE, Places } from './places.ts';
import { type Allocator, readAllocator } from './pools.ts';
import { Scanner, type Visitor } from './scanner.ts';
import { Sites } from './sites.ts';
import { findSurvivors } from './survivors.ts';
import { PYTHON_TRAITS } from './traits.ts';
import {
  isCollecting,
  referencesOf,
  type Seeker,
  seekInLists,
  seekInPool,
  visitLooseWords,
} from './unreached.ts';

/** In a zone's entries: a buffer, or an object that is queued but not yet scanned. */
const MET = -1;
const TYPICAL_OBJECT_BYTES = 32;
const OBJECTS_PER_REPORT = 2 ** 18;
/** Smaller sizes are not checked against the dump. */
const SMALL_BYTES = 4096;
/** The table of interned strings is the only large dictionary of C's whose keys are their own values. */
const MIN_INTERNED = 100;

class Tracer implements Visitor, Seeker {
  private readonly process: PythonProcess;
  private readonly objects: Objects;
  private readonly heap: ProcessHeap;
  private readonly onProgress: ReportProgress;
  private readonly allocator: Allocator;
  private readonly places: Places;
  private readonly worklist = new Worklist();
  private readonly labels: Labels;
  private readonly sites: Sites;
  private readonly scanner: Scanner;
  private readonly none: number;
  /** The one that is being added to, and the number of its first object. */
  private graph: HeapBuilder;
  private first = 0;
  /** The edges of the rest that are not counted references. */
  private readonly shortcuts = new IntList();
  /** By address: the frame that probably holds an object, should nothing else. */
  private readonly inFrames = new Map<number, { frame: number; label: number }>();
  /** By type: whether its instances need an edge to keep it alive. */
  private readonly needsClass: boolean[] = [];
  private bufferBytes = 0;
  private itemsLeft: number;
  private unreadable = 0;
  private unreadableSite: number | null = null;

  constructor(process: PythonProcess, heap: ProcessHeap, onProgress: ReportProgress) {
    [this.process, this.objects, this.heap, this.onProgress] = [process, process.objects, heap, onProgress];
    this.allocator = readAllocator(process);
    this.places = new Places(process.target, this.allocator.ranges);
    this.none = heap.label('');
    this.labels = new Labels(this.objects, heap);
    this.sites = new Sites(process, heap);
    this.scanner = new Scanner(process, this.labels, this);
    this.graph = heap.graph = new HeapBuilder(bytesIn(this.allocator.ranges) / TYPICAL_OBJECT_BYTES);
    this.itemsLeft = bytesIn(process.target.dumped) / 4;
  }

  trace(): void {
    const { process, objects, heap } = this;
    this.addRoots();
    this.drain();
    this.redeemTickets();
    [this.first, this.graph] = [heap.graph.objectCount, new HeapBuilder(0)];
    const usedBytes = this.traceRest();
    const garbage = this.addSurvivors(this.graph.build());
    this.labels.markPrivate();
    accountForMemory(heap, objects.memory, this.allocator, usedBytes, garbage);
    this.worklist.dispose();
    objects.memory.dropCache();
    heap.traits = PYTHON_TRAITS;
    heap.isComplete = this.unreadable === 0 && process.isWhole;
    if (isCollecting(process))
      heap.warnings.push({
        message:
          'Python was collecting garbage when the dump was taken, so some of that was about to be freed.',
      });
    if (this.unreadable > 0)
      heap.warnings.push({
        message: `The heap is incomplete: ${plural(this.unreadable, 'object')} could not be read, so whatever only they hold has no known holder.`,
      });
  }

  reference(target: number, label: number): void {
    if (target === 0) return;
    const place = this.places.of(target);
    // Static objects, such as `None` and small integers, take no heap.
    if (place === PLACE.static) return;
    if (place === PLACE.none || (target & 7) !== 0) this.unreadable++;
    else this.graph.addEdge(this.queue(target), label);
  }

  shortcut(target: number, label: number): void {
    const edge = this.graph.edgeCount;
    this.reference(target, label);
    if (this.first > 0 && this.graph.edgeCount > edge) this.shortcuts.push(edge);
  }

  word(word: number, label: number): void {
    const place = word === 0 ? PLACE.none : this.places.of(word);
    if (place === PLACE.none || place === PLACE.static) return;
    if (candidateType(this.objects, word)) this.graph.addEdge(this.queue(word), label);
    else this.address(word);
  }

  address(word: number): void {
    if (this.places.of(word) === PLACE.other)
      this.heap.foreignWords.add(this.first + this.graph.objectCount, word, false);
  }

  buffer(start: number, stated: number): number {
    const place = start === 0 ? PLACE.none : this.places.of(start);
    if (place === PLACE.none || place === PLACE.static) return 0;
    const bytes = this.own(start, stated, place === PLACE.pooled);
    if (place === PLACE.pooled) this.meet(start);
    this.bufferBytes += bytes;
    return bytes;
  }

  allow(count: number): number {
    if (count <= this.itemsLeft) return ((this.itemsLeft -= count), count);
    this.unreadable++;
    return 0;
  }

  isKnown(address: number): boolean {
    return this.zoneOf(address).entries[entryOf(address)] !== 0;
  }

  add(object: number): void {
    if (this.places.of(object) === PLACE.static) return;
    this.meet(object);
    this.queue(object);
  }

  private zoneOf(address: number): Zone {
    return this.worklist.recentZone(address | 0, (address / 2 ** 32) | 0) ?? this.worklist.zone(address);
  }

  private meet(address: number): void {
    this.zoneOf(address).entries[entryOf(address)] ||= MET;
  }

  private queue(object: number): number {
    return this.worklist.add(this.zoneOf(object), object | 0);
  }

  /** Gives the bytes, or 0 if the dump does not have so many. */
  private own(start: number, stated: number, isPooled: boolean): number {
    const bytes = stated <= SMALL_BYTES || this.objects.memory.has(start, stated) ? stated : 0;
    if (bytes !== stated) this.unreadable++;
    if (!isPooled) {
      this.heap.counted.address.push(start);
      this.heap.counted.bytes.push(bytes);
    }
    return bytes;
  }

  private addRoots(): void {
    const { graph, sites, none } = this;
    graph.addObject(0, sites.ofRoots(), 0);
    for (const dict of sites.modules.keys()) this.reference(dict, none);
    this.addRoot(0, sites.ofRoots('Modules'));
    for (const state of this.process.states) this.addThread(state);
  }

  private addRoot(address: number, site: number): void {
    this.graph.addLateEdge(ROOT, this.graph.objectCount, this.none);
    this.graph.addObject(address, site, 0);
  }

  private addThread(state: ThreadState): void {
    const { graph, objects, labels } = this;
    const { memory, layout } = objects;
    const firstFrame = graph.objectCount;
    for (const { frame, record } of state.frames) {
      const slots = record && slotsOf(objects, frame);
      if (!slots) continue;
      this.scanner.scanSlots(frame);
      // Its function is no local, and the depth of its stack may be unknown.
      const { fixed } = labels;
      const others = [
        [layout.frame.function, fixed.function],
        [layout.code, fixed.code],
        [layout.frame.locals, fixed.locals],
        [layout.frame.object, fixed.frame],
      ];
      for (let index = slots.used ?? slots.locals, end = this.allow(slots.capacity); index < end; index++)
        others.push([layout.frame.slots + index * WORD, fixed['stack, a guess']]);
      for (const [offset, label] of others)
        this.inFrames.set(untagged(memory.word(frame + offset)), { frame: graph.objectCount, label });
      graph.addObject(frame, this.sites.ofFrame(record), 0);
    }
    for (let frame = firstFrame; frame < graph.objectCount; frame++)
      graph.addEdge(~frame, labels.fixed.frame);
    // Its context, its exception and the values of `threading.local`.
    for (let at = state.address; at < state.address + layout.threadBytes; at += WORD)
      this.word(memory.word(at), labels.fixed.state);
    this.addRoot(state.address, this.sites.ofThread(state));
  }

  private drain(): void {
    const { worklist, graph, first } = this;
    for (let zone; (zone = worklist.next()); worklist.finish(zone)) {
      const { base, entries, pending } = zone;
      while (pending.length > 0) {
        const offset = pending.values[--pending.length];
        if (entries[entryOf(offset)] > 0) continue;
        const number = (entries[entryOf(offset)] = first + graph.objectCount);
        if (number % OBJECTS_PER_REPORT === 0)
          this.onProgress({ phase: 'Tracing the heap', fraction: null, detail: plural(number, 'object') });
        this.addObject(base + offset);
      }
    }
  }

  private addObject(object: number): void {
    const { scanner, sites, graph } = this;
    const type = this.objects.typeOf(object);
    if (!type) {
      this.unreadable++;
      return graph.addObject(object, (this.unreadableSite ??= sites.ofUnreadable()), 0);
    }
    this.bufferBytes = 0;
    const isGlobals = type.kind === 'dict' && sites.modules.has(object);
    const isWeak = type.kind === 'dict' && this.first > 0 && this.isInternedTable(object);
    const stated = isGlobals
      ? scanner.scanGlobals(object, type)
      : isWeak
        ? scanner.scanWeakDict(object, type)
        : scanner.scan(object, type);
    if ((this.needsClass[type.number] ??= this.isLoose(type)))
      this.reference(type.address, this.labels.fixed.class);
    const bytes = this.own(object - type.prefix, stated, this.places.of(object) === PLACE.pooled);
    graph.addObject(
      object,
      isGlobals ? sites.ofModule(object, type) : sites.of(object, type),
      bytes + this.bufferBytes,
    );
  }

  private isLoose(type: PyType): boolean {
    return (type.flags & FLAG.heapType) !== 0 && !this.sites.isImportable(type);
  }

  private isInternedTable(dict: number): boolean {
    if (this.objects.length(dict) < MIN_INTERNED) return false;
    const entries = entriesOf(this.objects, dict);
    for (let index = 0; index < MIN_INTERNED; index++)
      if (entries.key(index) !== entries.value(index)) return false;
    return entries.hasNames;
  }

  private redeemTickets(): void {
    const { edgeTarget, edgeCount } = this.graph;
    for (let edge = 0; edge < edgeCount; edge++) {
      const ticket = edgeTarget[edge];
      edgeTarget[edge] = ticket >= 0 ? this.worklist.redeem(ticket) : ~ticket;
    }
  }

  /** Gives the bytes of the allocator's used blocks. */
  private traceRest(): number {
    const { process, objects, heap, places } = this;
    const [collecting, pools] = [isCollecting(process), [...this.allocator.pools()]];
    seekInLists(process, this);
    this.drain();
    for (const pool of pools) seekInPool(objects, pool, this, collecting);
    this.drain();
    this.redeemTickets();
    for (const pool of pools)
      visitLooseWords(objects, pool, this, (word) => {
        if (places.of(word) === PLACE.other) heap.foreignWords.loose.push(word);
      });
    return pools.reduce((sum, { usedBytes }) => sum + usedBytes, 0);
  }

  private addSurvivors(rest: HeapColumns): Garbage {
    const { first, objects, sites, heap } = this;
    const { firstEdge, edgeTarget, edgeLabel, address, site, size } = rest;
    const { roots, numberOf } = findSurvivors(rest, first, this.shortcuts.toColumn(), (one) =>
      referencesOf(objects, one),
    );
    const renumbered = (object: number): number => (object < first ? object : numberOf[object - first]);
    const graph = (this.graph = heap.graph);
    const garbage: Garbage = { bytes: 0, counts: new Map() };
    for (let object = 0; object < address.length; object++) {
      if (numberOf[object] === 0) {
        garbage.bytes += size[object];
        garbage.counts.set(site[object], (garbage.counts.get(site[object]) ?? 0) + 1);
        continue;
      }
      for (let edge = firstEdge[object]; edge < firstEdge[object + 1]; edge++)
        graph.addEdge(renumbered(edgeTarget[edge]), edgeLabel[edge]);
      graph.addObject(address[object], site[object], size[object]);
    }
    heap.foreignWords.renumber(renumbered);

    const [immortal, ofC] = [new IntList(), new IntList()];
    for (const root of roots) {
      const slot = this.inFrames.get(address[root]);
      if (slot) graph.addLateEdge(slot.frame, numberOf[root], slot.label);
      else (objects.references(address[root]) === IMMORTAL ? immortal : ofC).push(numberOf[root]);
    }
    for (const [members, name, rootName] of [
      [ofC, C_ROOT, 'the interpreter or a C extension'],
      [immortal, 'Immortal objects', 'the set of immortal objects'],
    ] as const) {
      for (const member of members.toColumn()) graph.addEdge(member, this.none);
      if (members.length > 0) this.addRoot(0, sites.ofRoots(name, rootName));
    }
    return garbage;
  }
}

export function traceHeap(process: PythonProcess, heap: ProcessHeap, onProgress: ReportProgress): void {
  new Tracer(process, heap, onProgress).trace();
}
