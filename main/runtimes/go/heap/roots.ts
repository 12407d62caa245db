// Adds the roots of Go's heap to the graph: globals, goroutines with their frames, and what finalizers keep.
import { code } from '../../../../shared/text/names.ts';
import { ROOT } from '../../../models/heap.ts';
import { rootSite } from '../../malloc/roots.ts';
import type { ProcessHeap } from '../../process-heap.ts';
import { WORD } from '../process.ts';
import type { Placed, Seeds } from '../types/seeds.ts';
import type { RootWords } from './root-words.ts';
import { fits, indexIn, type Span } from './spans.ts';
import type { ScannedStack } from './stack-scanner.ts';
import type { TracedHeap, Tracer } from './tracer.ts';

const MAX_PARKING_FRAMES = 4;

interface PlacedNode extends Placed {
  node: number;
  own: number[];
  isReached: boolean;
}

/** Other values outside the heap are taken for a part of the frame that they are in. */
const standsAlone = ({ shape }: Placed, isStatic: boolean): boolean =>
  isStatic ||
  shape.form === 'map' ||
  (shape.form === 'value' && shape.type.kind === 'struct' && !/^(?:runtime|internal)\b/.test(shape.name));

export class Roots {
  private readonly heap: ProcessHeap;
  private readonly traced: TracedHeap;
  private readonly tracer: Tracer;
  private readonly seeds: Seeds | null;
  private readonly placed = new Map<number, PlacedNode>();
  private readonly reached: PlacedNode[] = [];
  /** By its stack: the node of a goroutine. */
  private readonly goroutineOf = new Map<RootWords, number>();
  private readonly none: number;

  constructor(heap: ProcessHeap, traced: TracedHeap, tracer: Tracer, seeds: Seeds | null) {
    [this.heap, this.traced, this.tracer, this.seeds] = [heap, traced, tracer, seeds];
    this.none = heap.label('');
  }

  /** Of a value outside the heap, which an edge is about to lead to. -1 if none starts there. */
  nodeAt(address: number): number {
    const placed = this.placed.get(address);
    if (placed && !placed.isReached) this.reached.push(Object.assign(placed, { isReached: true }));
    return placed?.node ?? -1;
  }

  addAll(data: RootWords[], stacks: ScannedStack[]): void {
    const { tracer, seeds } = this;
    const waiters = stacks.map((stack) => this.ownRecords(stack));
    const named = (seeds?.globals ?? []).map((global) => ({ ...global, own: takeWords(global) }));
    this.addPlaced(data);
    const globals = named.flatMap(({ name, address, shape, own }) =>
      this.addHolder(
        address,
        own,
        (word) => tracer.labelOf(shape, word - address, 0),
        () => this.traced.sites.ofGlobal(name, shape.type.kind === 'struct'),
      ),
    );
    const unnamed = data.flatMap((words) => this.addUnnamed(words.take(words.start, words.end)));
    this.drain();
    const goroutines = stacks.flatMap((stack, at) => this.addGoroutine(stack, waiters[at]));
    this.drain();
    this.addSet('Globals', [...globals, ...unnamed]);
    for (const node of goroutines) this.heap.graph.addLateEdge(ROOT, tracer.objectOf(node), this.none);
    this.addFinalizers();
    this.addUnreached();
  }

  private addPlaced(data: RootWords[]): void {
    const bytesOf = ({ shape, count }: Placed): number => shape.size * count;
    for (const placed of [...(this.seeds?.placed.values() ?? [])].sort((a, b) => bytesOf(b) - bytesOf(a))) {
      const own = standsAlone(placed, data.includes(placed.words)) ? takeWords(placed) : [];
      if (own.length > 0)
        this.placed.set(placed.address, { ...placed, own, node: this.tracer.newNode(), isReached: false });
    }
  }

  private drain(): void {
    const { tracer, traced, reached } = this;
    for (tracer.drain(); reached.length > 0; tracer.drain()) {
      const { address, shape, own, node, count } = reached.pop() as PlacedNode;
      for (const word of own)
        tracer.point(traced.process.memory.word(word), tracer.labelOf(shape, word - address, 0));
      tracer.addNode(node, address, traced.sites.outsideHeap(shape), shape.isArray ? count : 0);
    }
  }

  /** Gives its node, unless its words point at nothing. */
  private addHolder(
    address: number,
    words: number[],
    labelOf: (word: number) => number,
    site: () => number,
  ): number[] {
    const { tracer, heap } = this;
    const before = tracer.graph.edgeCount + heap.foreignWords.holder.length;
    for (const word of words) tracer.point(this.traced.process.memory.word(word), labelOf(word));
    if (tracer.graph.edgeCount + heap.foreignWords.holder.length === before) return [];
    const node = tracer.newNode();
    tracer.addNode(node, address, site());
    return [node];
  }

  /** Without DWARF, symbols may still tell variables apart. Without those, each pointer is a root. */
  private addUnnamed(words: number[]): number[] {
    const { process, sites } = this.traced;
    const { image } = process;
    const symbols = image.debug?.variablesAt(words.map((word) => word - image.bias)) ?? [];
    const variables = Map.groupBy(words.keys(), (at) => symbols[at]?.address ?? words[at] - image.bias);
    return Array.from(variables, ([stated, members]) => {
      const [address, symbol] = [stated + image.bias, symbols[members[0]]];
      const name = `${image.name}+0x${stated.toString(16)}`;
      const site = (): number =>
        symbol
          ? sites.ofGlobal(symbol.name, false)
          : this.heap.addSite(rootSite(name, 'global', `the global at ${code(name)}`));
      const labelOf = (word: number): number =>
        members.length > 1 ? this.tracer.labelOf(null, word - address, symbol?.size ?? 0) : this.none;
      return this.addHolder(
        address,
        members.map((at) => words[at]),
        labelOf,
        site,
      );
    }).flat();
  }

  /** The runtime lists every goroutine, and links those that wait. If that counted, it would hold all that they do. */
  private ownRecords({ goroutine: { address }, words, frames }: ScannedStack): number[] | null {
    const { process, spans } = this.traced;
    const { memory, layout, types } = process;
    if (!this.tracer.own(spans.slotAt(address))) return null;
    const bytes = types.sizeOf(types.runtimeStruct('sudog') ?? 0);
    const records: number[] = [];
    const take = (record: number): boolean => {
      const span = spans.at(record);
      const isWaiter =
        span && span.hasPointers && fits(span, bytes) && memory.word(record + layout.sudog.g) === address;
      if (!isWaiter || !this.tracer.own(spans.slotAt(record))) return false;
      return records.push(record) > 0;
    };
    for (let record = memory.word(address + layout.g.waiting); take(record);)
      record = memory.word(record + layout.sudog.waitlink);
    // Only the call that parked it has the record of a wait on a semaphore or a `Cond`.
    for (const { start, end } of frames.slice(0, MAX_PARKING_FRAMES))
      for (let word = start; word < Math.min(end, words.end); word += WORD)
        if (words.has(word)) take(memory.word(word));
    return records;
  }

  private addGoroutine(stack: ScannedStack, waiters: number[] | null): number[] {
    const { goroutine, words, frames, registers } = stack;
    const { heap, tracer, seeds, none } = this;
    const { spans, sites, process, hasC } = this.traced;
    const slotOf = (address: number): [Span, number] => {
      const span = spans.at(address) as Span;
      return [span, indexIn(span, address)];
    };
    const calls = frames.flatMap((frame) => {
      const labelOf = (word: number): number => {
        const name = seeds?.nameIn(frame, word) ?? '';
        // The object beside it is not the variable's value.
        return heap.label(
          name &&
            tracer.isInterior(process.memory.word(word), seeds?.bytesIn(frame, word, process.memory) ?? null)
            ? `${name} (points into)`
            : name,
        );
      };
      return this.addHolder(frame.start, words.take(frame.start, frame.end), labelOf, () =>
        sites.ofFrame(frame.point),
      );
    });
    for (const record of waiters ?? []) tracer.addSlot(...slotOf(record));
    for (const call of calls) tracer.graph.addEdge(call, none);
    for (const record of waiters ?? []) tracer.graph.addEdge(spans.slotAt(record), heap.label('waiter'));
    for (const word of words.take(words.start, words.end))
      tracer.point(process.memory.word(word), heap.label('stack'));
    for (const value of registers) tracer.point(value, heap.label('register'));
    // C's addresses are also kept as integers.
    for (let word = frames.at(0)?.start ?? words.end; hasC && word < words.end; word += WORD)
      if (process.memory.word(word) !== 0)
        heap.foreignWords.add(tracer.graph.objectCount, process.memory.word(word), false);
    // Its own span may be among those that the dump lacks.
    const node = waiters ? spans.slotAt(goroutine.address) : tracer.newNode();
    if (waiters) tracer.addSlot(...slotOf(goroutine.address), sites.ofGoroutine(goroutine));
    else tracer.addNode(node, goroutine.address, sites.ofGoroutine(goroutine));
    this.goroutineOf.set(words, node);
    return [node];
  }

  /** An object outlives its last reference until its finalizer has run, and a cleanup outlives its object. */
  private addFinalizers(): void {
    const { tracer, traced, heap } = this;
    const dying = [...traced.specials.attached].filter(([slot]) => tracer.objectOf(slot) === ROOT);
    const pointers = dying.flatMap(([, all]) =>
      all.map(({ name, object, pointer }) => (name === 'finalizer' ? object : pointer)),
    );
    for (const [name, held] of [
      ['finalizers and cleanups that have yet to run', traced.specials.queued],
      ['finalizers and cleanups of unreachable objects', pointers],
    ] as const) {
      const before = tracer.graph.edgeCount;
      for (const pointer of held) if (traced.spans.at(pointer)) tracer.point(pointer, this.none);
      if (tracer.graph.edgeCount === before) continue;
      heap.graph.addLateEdge(ROOT, tracer.graph.objectCount, this.none);
      tracer.addNode(tracer.newNode(), 0, heap.addSite(rootSite(name, 'runtime', `the set of ${name}`)));
      this.drain();
    }
  }

  /** Only pointers into their middle, or their own, lead to these. */
  private addUnreached(): void {
    for (const placed of this.placed.values()) {
      if (placed.isReached) continue;
      const node = this.nodeAt(placed.address);
      this.drain();
      const holder = this.tracer.objectOf(this.goroutineOf.get(placed.words) ?? -1);
      this.heap.graph.addLateEdge(holder, this.tracer.objectOf(node), this.none);
    }
  }

  private addSet(name: string, nodes: number[]): void {
    const { heap, tracer, none } = this;
    for (const node of nodes) heap.graph.addEdge(node, none);
    heap.graph.addLateEdge(ROOT, heap.graph.objectCount, none);
    tracer.addNode(tracer.newNode(), 0, heap.addSite(rootSite(name, 'root')));
  }
}

const takeWords = ({ words, address, shape, count }: Placed): number[] =>
  words.take(address, address + shape.size * count);
