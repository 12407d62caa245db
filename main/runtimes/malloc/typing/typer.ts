// Follows typed pointers from value to value. The surest go first: containers, plain pointers, and then arrays.
import {
  alignUp,
  type Container,
  type ContainerVisitor,
  type StorageRole,
} from '../../../debuginfo/containers/container.ts';
import type { Type } from '../../../debuginfo/dwarf/type.ts';
import { FloatList, IntList, release } from '../../../models/columns.ts';
import type { Memory } from '../../../target/memory.ts';
import { UNTYPED } from '../block-types.ts';
import { type Blocks, NO_BLOCK } from '../blocks.ts';
import type { TracedMemory } from '../holders.ts';
import type { RttiTypes } from '../rtti.ts';
import { CLAIM, type Claims } from './claims.ts';
import type { Classes } from './classes.ts';
import { Fits, SPLIT_SLACK, STORAGE_SLACK } from './fits.ts';
import { type Case, isScalar, type Layout, type Layouts, type Slot } from './layouts.ts';
import type { Ownership } from './ownership.ts';
import { Pointees } from './pointees.ts';
import type { Shapes } from './shapes.ts';
import { UnusedWords } from './unused-words.ts';

/** Values inside more containers than this wait their turn, so that the stack stays shallow. */
const MAX_NESTING = 8;
/** A container with so many blocks, or with several that are so large, is worth an object of its own. */
const LARGE = { blocks: 32, bytes: 2 ** 16 };
/** An index with more bytes for each value is worth seeing. */
const MAX_INDEX_BYTES_PER_VALUE = 256;
/** `new T[n]` puts the count first, if `T` has a destructor. */
const COUNT_BYTES = 8;

const SHARED = new Set(['make_shared', 'Arc', 'Rc']);

interface Parts {
  rtti: RttiTypes;
  layouts: Layouts;
  shapes: Shapes;
  claims: Claims;
  classes: Classes;
  ownership: Ownership;
}

/** The walk of one container. */
interface Walk {
  layout: Layout;
  container: Container;
  address: number;
  blocks: number;
  bytes: number;
  /** The buffer whose values come next, and its index. Either can be `NO_BLOCK`. */
  buffer: number;
  index: number;
}

function caseAt(memory: Memory, slot: Extract<Slot, { kind: 'variants' }>, address: number): Case | null {
  const [at, bytes] = [address + slot.tagOffset, slot.tagBytes];
  const low = bytes >= 4 ? memory.u32(at) : bytes === 2 ? memory.u16(at) : memory.u8(at);
  const high = bytes >= 8 ? memory.u32(at + 4) : 0;
  for (const one of slot.cases) if (one.low === low && one.high === high) return one;
  return slot.otherwise;
}

export class Typer implements ContainerVisitor {
  /** By address. */
  readonly largeContainers = new Map<number, Layout>();
  readonly unused: UnusedWords;
  private readonly parts: Parts;
  private readonly memory: Memory;
  private readonly blocks: Blocks;
  private readonly graph: TracedMemory['graph'];
  private readonly pointees: Pointees;
  private readonly fits: Fits;
  /** Pairs of a block and a layout. */
  private readonly pointed: IntList;
  private readonly vague: IntList;
  private readonly nested = { address: new FloatList(), layout: new IntList(), count: new FloatList() };
  /** The innermost is last. Their records are reused. */
  private readonly walks: Walk[] = [];
  private nesting = 0;

  constructor(traced: TracedMemory, parts: Parts) {
    const { target, blocks, graph } = traced;
    this.parts = parts;
    this.memory = target.memory;
    this.blocks = blocks;
    this.graph = graph;
    [this.pointed, this.vague] = [new IntList(2 * blocks.count), new IntList(2 * blocks.count)];
    this.pointees = new Pointees(traced);
    this.unused = new UnusedWords(graph, this.pointees);
    this.fits = new Fits(traced, this.pointees);
  }

  /** Call it for each global, and then call `finish`. `holder` is the block that the value is in, if that is known. */
  scan(layout: Layout, address: number, holder = NO_BLOCK): void {
    const { memory } = this;
    for (const slot of layout.slots) {
      const at = address + slot.offset;
      if (slot.kind === 'pointer') {
        const block = this.pointees.of(holder, at);
        if (block !== NO_BLOCK) this.follow(block, this.pointees.offset, slot.target());
      } else if (slot.kind === 'container') this.walk(slot.layout, slot.container, at);
      else if (slot.kind === 'array') this.scanRow(slot.inner, at, slot.count, holder);
      else if (slot.kind === 'optional') {
        if (slot.container.length(memory, at) === 1)
          this.scan(slot.inner, at + (slot.container.place?.value ?? 0), holder);
      } else if (slot.kind === 'variants') {
        const found = caseAt(memory, slot, at);
        if (found) this.scan(found.layout, at + found.offset, holder);
      }
    }
  }

  finish(): void {
    const [{ type }, { vague }] = [this.graph, this];
    this.drain();
    for (let block = 0; block < type.length; block++) {
      if (type[block] === UNTYPED) continue;
      this.enterDynamic(block);
      this.drain();
    }
    // In the order of their finding, so that the pointer nearest to a global decides.
    for (let at = 0; at < vague.length; at += 2) {
      this.enterVague(vague.values[at], this.parts.layouts.all[vague.values[at + 1]]);
      this.drain();
    }
    release(this.pointed.values, vague.values);
    const { claims, shapes, ownership } = this.parts;
    claims.settle(type);
    this.unused.addTypedBlocks(shapes.all, claims.shape, this.blocks, ownership);
  }

  storage(role: StorageRole, start: number, bytes: number): boolean {
    const { claims, shapes, layouts, classes, ownership } = this.parts;
    const walk = this.walks[this.nesting - 1];
    const { layout, container } = walk;
    const block = this.unownedBlock(start, bytes, container.noun === 'make_shared');
    if (block === NO_BLOCK) return false;
    const value = layouts.of(container.value, layout.image);
    if (container.noun === 'make_shared' && value && this.dynamicType(block) !== UNTYPED) {
      const type = this.graph.type[block];
      if (classes.described(type)) this.pointed.pushPair(block, value.id);
      else claims.set(block, CLAIM.owned, classes.undescribed(type, value, container.place?.value ?? 0));
      return claims.strength[block] === CLAIM.owned;
    }
    const isPlumbing =
      role === 'index' &&
      bytes <= MAX_INDEX_BYTES_PER_VALUE * ((container.length(this.memory, walk.address) ?? 0) + 1);
    ownership.add(block, walk.address, !SHARED.has(container.noun));
    claims.set(block, CLAIM.owned, shapes.storage(layout, container, role, value, isPlumbing));
    walk.buffer = role === 'buffer' ? block : NO_BLOCK;
    if (role === 'buffer') this.unused.addBuffer(block);
    if (role === 'index') walk.index = block;
    walk.blocks++;
    walk.bytes += bytes;
    return true;
  }

  values(type: Type, address: number, count: number): void {
    const { buffer } = this.walks[this.nesting - 1];
    const layout = this.layoutOf(type);
    if (buffer !== NO_BLOCK)
      this.unused.addValues(buffer, address, address + count * (layout?.size ?? Infinity));
    this.enterRow(layout, address, count);
  }

  pointer(type: Type, address: number): void {
    const block = this.blocks.at(address);
    if (block !== NO_BLOCK) this.follow(block, address - this.blocks.address[block], this.layoutOf(type));
  }

  erased(vtable: number, start: number, header: number): void {
    const { claims, shapes, classes } = this.parts;
    const layout = this.fits.blockAt(start) === NO_BLOCK ? null : classes.behindRustVtable(vtable);
    if (!layout) return;
    const offset = alignUp(header, layout.type.alignment());
    const block = this.unownedBlock(start, offset + layout.size, false);
    if (block === NO_BLOCK) return;
    const wrapper = header > 0 ? this.walks[this.nesting - 1].container.noun : '';
    claims.set(block, CLAIM.owned, shapes.value(layout, offset, wrapper));
    this.enterRow(layout, start + offset, 1);
  }

  private layoutOf(type: Type): Layout | null {
    return this.parts.layouts.of(type, this.walks[this.nesting - 1].layout.image);
  }

  private unownedBlock(start: number, bytes: number, mayBeLarger: boolean): number {
    const block = this.fits.blockAt(start);
    if (block === NO_BLOCK || this.parts.claims.strength[block] === CLAIM.owned) return NO_BLOCK;
    const slack = this.fits.slack(block, bytes);
    const isKnownLarger = mayBeLarger && slack > 0 && this.dynamicType(block) !== UNTYPED;
    return slack >= 0 && (slack <= STORAGE_SLACK || isKnownLarger) ? block : NO_BLOCK;
  }

  private walk(layout: Layout, container: Container, address: number): void {
    const walk = (this.walks[this.nesting++] ??= {
      layout,
      container,
      address,
      blocks: 0,
      bytes: 0,
      buffer: 0,
      index: 0,
    });
    walk.layout = layout;
    walk.container = container;
    walk.address = address;
    walk.blocks = walk.bytes = 0;
    walk.buffer = walk.index = NO_BLOCK;
    container.walk(this.memory, address, this);
    if (walk.index !== NO_BLOCK) this.unused.addIndex(walk.index, this.parts.ownership);
    this.nesting--;
    if (walk.blocks >= LARGE.blocks || (walk.blocks > 1 && walk.bytes >= LARGE.bytes))
      this.largeContainers.set(address, layout);
  }

  private enterRow(layout: Layout | null, address: number, count: number): void {
    if (!layout || layout.slots.length === 0) return;
    if (this.nesting < MAX_NESTING) return this.scanRow(layout, address, count);
    this.nested.address.push(address);
    this.nested.layout.push(layout.id);
    this.nested.count.push(count);
  }

  private scanRow(layout: Layout, address: number, count: number, holder = NO_BLOCK): void {
    for (let index = 0; index < count; index++) this.scan(layout, address + index * layout.size, holder);
  }

  private follow(block: number, offset: number, layout: Layout | null): void {
    if (!layout || this.parts.claims.strength[block] > CLAIM.disputed) return;
    if (isScalar(layout)) {
      if (offset === 0) this.vague.pushPair(block, layout.id);
      return;
    }
    // A pointer to a second base is into the middle of its object.
    if (offset === 0 || layout.vtable === 'own') this.pointed.pushPair(block, layout.id);
    else if (offset === COUNT_BYTES && layout.slots.some(({ kind }) => kind === 'container'))
      this.enterCounted(block, layout);
  }

  private drain(): void {
    const { pointed, nested } = this;
    const { all } = this.parts.layouts;
    while (nested.layout.length > 0 || pointed.length > 0) {
      if (nested.layout.length > 0) {
        const layout = all[nested.layout.values[--nested.layout.length]];
        this.scanRow(
          layout,
          nested.address.values[--nested.address.length],
          nested.count.values[--nested.count.length],
        );
      } else {
        pointed.length -= 2;
        this.enterPointed(pointed.values[pointed.length], all[pointed.values[pointed.length + 1]]);
      }
    }
  }

  /** Without RTTI, the symbol of the vtable still names the class. */
  private dynamicType(block: number): number {
    const { type } = this.graph;
    if (type[block] === UNTYPED)
      type[block] = this.parts.rtti.ofVtableSymbol(this.memory.word(this.blocks.address[block]));
    return type[block];
  }

  private enterPointed(block: number, layout: Layout): void {
    const { claims } = this.parts;
    if (claims.strength[block] >= CLAIM.disputed) return;
    if (layout.vtable === 'own') this.dynamicType(block);
    const slack = this.fits.slack(block, layout.size);
    const isWhole = slack >= 0 && (slack <= SPLIT_SLACK || layout.isFlexible);
    // RTTI takes a structure that starts with an object for that object.
    const isDynamic = this.graph.type[block] !== UNTYPED && !(layout.vtable === 'member' && isWhole);
    if (isDynamic) return this.enterDynamic(block);
    const address = this.blocks.address[block];
    if (slack < 0 || layout.vtable === 'own' || !this.fits.isPlausible(layout, block)) return;
    if (!isWhole || (layout.type.kind !== 'struct' && layout.type.kind !== 'union')) {
      if (claims.strength[block] === CLAIM.none) this.vague.pushPair(block, layout.id);
    } else if (claims.point(block, layout, slack === 0 || layout.isFlexible))
      this.scan(layout, address, block);
  }

  private enterDynamic(block: number): void {
    const { claims, classes } = this.parts;
    const described = claims.strength[block] <= CLAIM.vague && classes.described(this.graph.type[block]);
    if (!described) return;
    const [{ layout, start, form, shape }, address] = [described, this.blocks.address[block]];
    const count = form === 'array' ? this.memory.word(address) : 1;
    if (this.fits.slack(block, start + count * layout.size) < 0) return;
    claims.set(block, CLAIM.dynamic, shape);
    if (classes.isAlive(described, address)) this.scanRow(layout, address + start, count, block);
  }

  private enterCounted(block: number, element: Layout): void {
    const { claims, shapes } = this.parts;
    const address = this.blocks.address[block];
    const count = this.memory.word(address);
    const slack = this.fits.slack(block, COUNT_BYTES + count * element.size);
    if (count < 2 || slack < 0 || slack > SPLIT_SLACK || claims.strength[block] !== CLAIM.none) return;
    claims.set(block, CLAIM.vague, shapes.array(element, COUNT_BYTES));
    this.nested.address.push(address + COUNT_BYTES);
    this.nested.layout.push(element.id);
    this.nested.count.push(count);
  }

  private enterVague(block: number, layout: Layout): void {
    const { claims, shapes } = this.parts;
    const { firstEdge, type } = this.graph;
    if (claims.strength[block] !== CLAIM.none || type[block] !== UNTYPED) return;
    const { kind } = layout.type;
    const address = this.blocks.address[block];
    // `char *` can point at anything, but numbers have no pointers in them, and text has none before its end.
    if (
      isScalar(layout) &&
      this.fits.slack(block, layout.size) >= 0 &&
      (firstEdge[block] === firstEdge[block + 1] || (layout.size === 1 && this.fits.isText(block)))
    )
      return claims.set(block, CLAIM.vague, shapes.array(layout, 0));
    const count = layout.slots.length > 0 ? this.fits.arrayLength(block, layout) : 0;
    if (count === 0 && kind !== 'struct') return;
    claims.set(block, CLAIM.vague, count > 0 ? shapes.array(layout, 0) : shapes.part(layout));
    this.scanRow(layout, address, Math.max(count, 1), block);
  }
}
