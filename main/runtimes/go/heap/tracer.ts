// Marks Go's heap as its collector would, and adds what it reaches to the graph.
import type { ObjectIndex, SiteIndex } from '../../../../shared/contract.ts';
import type { ReportProgress } from '../../../../shared/input/ingest.ts';
import { IntList } from '../../../models/columns.ts';
import type { HeapBuilder } from '../../../models/heap-builder.ts';
import { elementLabel, ROOT } from '../../../models/heap.ts';
import type { ProcessHeap } from '../../process-heap.ts';
import { type GoProcess, WORD } from '../process.ts';
import type { Shape } from '../types/shapes.ts';
import type { Typer } from '../types/typer.ts';
import { PointerFinder } from './masks.ts';
import type { GoSites } from './sites.ts';
import { indexIn, isTiny, MANY_POINTERS, objectStart, roomIn, type Span, type Spans } from './spans.ts';
import type { Specials } from './specials.ts';

const MARKED = 1;
/** A goroutine, or its record in a queue of waiters. Only that goroutine retains it. */
const OWNED = 2;
const SPECIAL = 4;
/** In a larger object without a type, a pointer goes by its index among the words. */
const MAX_STRUCT_BYTES = 4096;
const MAX_ELEMENT = 2 ** 29 - 1;
const MAX_USED = 2 ** 31 - 1;
const OBJECTS_PER_REPORT = 2 ** 18;

export interface TracedHeap {
  process: GoProcess;
  spans: Spans;
  specials: Specials;
  sites: GoSites;
  typer: Typer | null;
  /** The program has C code, so it may point at blocks from malloc. */
  hasC: boolean;
  /** The node of a value outside the heap that starts at an address, or -1. */
  nodeOutside(address: number): number;
}

/** Until `finish`, edges lead to nodes. A slot is a node, and what is not in the heap gets a number after those. */
export class Tracer {
  liveBytes = 0;
  readonly graph: HeapBuilder;
  private readonly heap: ProcessHeap;
  private readonly traced: TracedHeap;
  private readonly onProgress: ReportProgress;
  private readonly finder: PointerFinder;
  private readonly flags: Uint8Array;
  /** By node. `ROOT` until it is added. */
  private readonly objects: IntList;
  /** Pairs of a span's number and a slot in it. */
  private readonly pending = new IntList();
  private readonly putOff = new IntList();
  private readonly words = new IntList();
  private readonly firstEdge: number;

  constructor(heap: ProcessHeap, traced: TracedHeap, onProgress: ReportProgress) {
    const { process, spans, specials } = traced;
    [this.heap, this.graph, this.traced, this.onProgress] = [heap, heap.graph, traced, onProgress];
    this.finder = new PointerFinder(process, spans);
    this.flags = new Uint8Array(spans.slotCount).fill(0);
    this.objects = new IntList(Math.ceil(spans.slotCount * 1.25));
    this.objects.length = spans.slotCount;
    this.firstEdge = heap.graph.edgeCount;
    for (const special of [specials.attached, specials.sampled])
      for (const slot of special.keys()) this.flags[slot] = SPECIAL;
  }

  newNode(): number {
    this.objects.push(ROOT);
    return this.objects.length - 1;
  }

  /** `ROOT` if it has not been added. */
  objectOf(node: number): ObjectIndex {
    return node < 0 ? ROOT : this.objects.values[node];
  }

  /** The caller adds that object, with `addSlot`. False if it is no slot, or another's. */
  own(slot: number): boolean {
    if (slot < 0 || this.flags[slot] & OWNED) return false;
    this.flags[slot] |= OWNED | MARKED;
    return true;
  }

  /** Adds an edge from the next object, if a root's pointer leads to anything. */
  point(address: number, label: number): void {
    const { spans } = this.traced;
    const span = spans.at(address);
    if (span && this.flags[spans.slotAt(address)] & OWNED) return;
    // A frame that is scanned without a map can point at a slot that has been freed.
    if (!span || spans.isTaken(span, indexIn(span, address))) this.follow(address, label, this.pending);
  }

  /** Adds an object that takes no heap, after its edges. */
  addNode(node: number, address: number, site: SiteIndex, used = 0): void {
    this.objects.values[node] = this.graph.objectCount;
    this.heap.setPosition(this.graph.objectCount, used);
    this.graph.addObject(address, site, 0);
  }

  /** Adds an object of the heap with its edges, after any others that it has. */
  addSlot(span: Span, index: number, given: SiteIndex = -1): void {
    const { graph, traced } = this;
    const { typer, sites, specials } = traced;
    const slot = span.firstSlot + index;
    if (typer?.shapeOf[slot] === 0 && typer.claimRecorded(span, index)) typer.finish();
    const shape = typer?.shapeOf[slot] ? typer.shapes.all[typer.shapeOf[slot]] : null;
    const [start, from] = [objectStart(span, index), this.firstUsed(span, slot)];
    let site = given >= 0 ? given : shape ? sites.ofShape(shape) : sites.ofUntyped(span);
    if (this.flags[slot] & SPECIAL) {
      const call = specials.sampled.get(slot);
      if (call && given < 0) site = sites.sampled(site, call);
      for (const { name, pointer } of specials.attached.get(slot) ?? [])
        this.point(pointer, this.heap.label(name));
    }
    if (span.hasPointers) this.addPointers(span, index, shape, from);
    // A value that is no array has a length only if it shares its slot with more of its type.
    if (typer && shape && (shape.isArray || (isTiny(span) && typer.usedTo[slot] - from > shape.size)))
      this.heap.setPosition(graph.objectCount, Math.min((typer.usedTo[slot] - from) / shape.size, MAX_USED));
    if (traced.hasC && from === 0 && shape?.form !== 'string')
      this.heap.foreignWords.opaque.push(graph.objectCount);
    this.objects.values[slot] = graph.objectCount;
    // Its address is the one that the program has, so that of a slice's first element.
    graph.addObject(start + from, site, span.slotBytes);
    this.liveBytes += span.slotBytes;
  }

  /** Adds all that the edges so far lead to. */
  drain(): void {
    const { pending, graph } = this;
    const { spans } = this.traced;
    while (pending.length > 0 || this.takePutOff()) {
      if (graph.objectCount % OBJECTS_PER_REPORT === 0)
        this.onProgress({
          phase: 'Tracing Go’s heap',
          fraction: Math.min(1, graph.objectCount / spans.slotCount),
        });
      pending.length -= 2;
      const span = spans.all[pending.values[pending.length]];
      this.addSlot(span, pending.values[pending.length + 1] - span.firstSlot);
    }
  }

  finish(): void {
    const [{ edgeTarget, edgeCount }, objects] = [this.graph, this.objects.values];
    for (let edge = this.firstEdge; edge < edgeCount; edge++) {
      const node = edgeTarget[edge];
      edgeTarget[edge] = node < 0 ? ~objects[~node] : objects[node];
    }
  }

  /** Whether a pointer, or a slice of so many bytes, shows another part of an object than the one that it goes by. */
  isInterior(address: number, bytes: number | null): boolean {
    const { spans, typer } = this.traced;
    const span = spans.at(address);
    if (!span) return false;
    const index = indexIn(span, address);
    const [slot, from] = [span.firstSlot + index, this.firstUsed(span, span.firstSlot + index)];
    return (
      address !== objectStart(span, index) + from || (bytes !== null && typer?.usedTo[slot] !== from + bytes)
    );
  }

  private firstUsed(span: Span, slot: number): number {
    const { typer } = this.traced;
    const id = typer?.shapeOf[slot];
    return id && (typer.shapes.all[id].isArray || isTiny(span)) ? typer.usedFrom[slot] : 0;
  }

  private follow(address: number, label: number, list: IntList): void {
    const { spans, hasC } = this.traced;
    const number = spans.numberAt(address);
    if (number < 0) {
      const node = this.traced.nodeOutside(address);
      if (node >= 0) this.graph.addEdge(node, label);
      else if (hasC) this.heap.foreignWords.add(this.graph.objectCount, address, true);
      return;
    }
    const slot = spans.slotIn(number, address);
    const flags = this.flags[slot];
    if (!(flags & MARKED)) list.pushPair(number, slot);
    this.flags[slot] = flags | MARKED;
    this.graph.addEdge(flags & OWNED ? ~slot : slot, label);
  }

  /** False if there was nothing. */
  private takePutOff(): boolean {
    const { putOff, pending } = this;
    const numbers = new Int32Array(putOff.length / 2).map((_, at) => putOff.values[2 * at]);
    const order = this.traced.spans.order(numbers);
    for (let at = order.length - 1; at >= 0; at--)
      pending.pushPair(numbers[order[at]], putOff.values[2 * order[at] + 1]);
    putOff.length = 0;
    return order.length > 0;
  }

  private addPointers(span: Span, index: number, shape: Shape | null, from: number): void {
    const { words, traced } = this;
    const start = objectStart(span, index);
    this.finder.find(span, index, words);
    const list = words.length < MANY_POINTERS ? this.pending : this.putOff;
    for (let at = 0; at < words.length; at++) {
      const offset = words.values[at] * WORD;
      const pointer = traced.process.memory.word(start + offset);
      if (pointer !== 0) this.follow(pointer, this.labelOf(shape, offset - from, roomIn(span)), list);
    }
  }

  labelOf(shape: Shape | null, offset: number, room: number): number {
    const { sites } = this.traced;
    if (!shape)
      return room > MAX_STRUCT_BYTES
        ? elementLabel(Math.min(offset / WORD, MAX_ELEMENT))
        : sites.labelIn(null, offset);
    if (offset < 0) return this.heap.label('before the slice');
    if (!shape.isArray) return sites.labelIn(offset < shape.size ? shape : null, offset);
    return shape.isPlumbing && shape.type.kind === 'struct' && shape.form !== 'buffer'
      ? sites.labelIn(shape, offset % shape.size)
      : elementLabel(Math.min(Math.floor(offset / shape.size), MAX_ELEMENT));
  }
}
