// Spreads types from globals and locals along pointers. The largest value that starts an object and fills it names it.
import { FloatList, IntList } from '../../../models/columns.ts';
import { memoize } from '../../../models/memoize.ts';
import type { Memory } from '../../../target/memory.ts';
import { TYPE } from '../descriptors.ts';
import {
  fits,
  indexIn,
  isTiny,
  MANY_POINTERS,
  objectStart,
  roomIn,
  type Span,
  type Spans,
} from '../heap/spans.ts';
import { type GoProcess, WORD } from '../process.ts';
import type { Shape, Shapes, Step } from './shapes.ts';

/** An interface holds such a value itself. 1.26 moved this bit from a descriptor's kind to its flags. */
const DIRECT = 32;
const MAX_OFFSET = 2 ** 32 - 1;
/** An object that is known only by pointers into it is read from so many of them. */
const MAX_PARTIAL_READS = 8;
const MAX_PUT_OFF = 2 ** 22;
const NO_SHAPE = 0;

export const isDirect = (memory: Memory, descriptor: number): boolean =>
  ((memory.u8(descriptor + TYPE.kind) | memory.u8(descriptor + TYPE.flags)) & DIRECT) !== 0;

/** Values outside the heap, where only some words are live. */
export interface Outside {
  isLive(word: number): boolean;
  /** Whether a value that a pointer leads to has yet to be read. */
  place(address: number, shape: Shape, count: number): boolean;
}

/** A stack of runs of values. */
class Runs {
  readonly address = new FloatList();
  readonly shape = new IntList();
  readonly count = new FloatList();
  /** How many of them are in use. */
  readonly length = new FloatList();

  push(address: number, shape: Shape, count: number, length: number): void {
    this.address.push(address);
    this.shape.push(shape.id);
    this.count.push(count);
    this.length.push(length);
  }

  /** Gives its place in the lists, which holds until the next push. -1 if there is none. */
  pop(): number {
    if (this.shape.length === 0) return -1;
    return (this.address.length = this.count.length = this.length.length = --this.shape.length);
  }
}

/** What a type descriptor stands for. */
interface Dynamic {
  value: Shape | null;
  array: Shape | null;
  channel: Shape | null;
  isDirect: boolean;
}

export class Typer {
  /** By slot: the id of its shape, or 0. */
  readonly shapeOf: Int32Array;
  /** By slot: the offsets between which slices and strings use it. */
  readonly usedFrom: Uint32Array;
  readonly usedTo: Uint32Array;
  readonly shapes: Shapes;
  private readonly process: GoProcess;
  private readonly memory: Memory;
  private readonly spans: Spans;
  private readonly outside: Outside;
  private readonly unread = new Runs();
  /** Pointers that name an object only if nothing better does. */
  private readonly doubtful = new Runs();
  private readonly putOff = new Runs();
  private readonly putOffSpans = new IntList();
  private isPuttingOff = false;
  private readonly partialReads: Uint8Array;
  private readonly dynamics = new Map<number, Dynamic>();
  private readonly channel: Record<'buf' | 'elemtype' | 'dataqsiz', number>;

  constructor(process: GoProcess, spans: Spans, shapes: Shapes, outside: Outside) {
    [this.process, this.memory, this.spans] = [process, process.memory, spans];
    [this.shapes, this.outside] = [shapes, outside];
    this.shapeOf = new Int32Array(spans.slotCount).fill(NO_SHAPE);
    [this.usedFrom, this.usedTo] = [new Uint32Array(spans.slotCount), new Uint32Array(spans.slotCount)];
    this.partialReads = new Uint8Array(spans.slotCount);
    this.channel = process.types.offsets('hchan', 'buf', 'elemtype', 'dataqsiz');
  }

  /** Reads values that are known to be there. */
  read(address: number, shape: Shape, count = 1): void {
    if (this.shapes.stepsOf(shape).length > 0) this.unread.push(address, shape, count, count);
  }

  /** Takes a step whose first word is at `word`. A variable can have the next two elsewhere, or nowhere: at 0. */
  take(step: Step, word: number, second = word + WORD, third = word + 2 * WORD): void {
    const { memory } = this;
    const { kind, shape } = step;
    if (kind === 'inline') return void (shape && this.read(word, shape, step.count));
    const pointer = memory.word(word);
    if (pointer === 0) return;
    if (kind === 'value') this.claim(pointer, shape, 1, 1);
    else if (kind === 'string' || kind === 'slice') {
      const length = memory.word(second);
      const count = kind === 'slice' && third !== 0 ? memory.word(third) : second !== 0 ? length : 1;
      this.claim(pointer, shape, count, length);
    } else if (kind === 'any' || kind === 'interface') {
      const { value, isDirect } = this.dynamic(kind === 'any' ? pointer : memory.word(pointer + WORD));
      if (!isDirect) this.claim(memory.word(second), value, 1, 1);
      else if (value && this.shapes.stepsOf(value).length > 0)
        this.take(this.shapes.stepsOf(value)[0], second);
    } else this.takeRare(step, word, pointer);
  }

  claimClosure(pointer: number): void {
    if (this.spans.at(pointer) || this.outside.isLive(pointer + WORD))
      this.claim(pointer, this.closureAt(this.memory.word(pointer)), 1, 1);
  }

  /** `count` values lie at an address, and `length` of them are in use. */
  claim(address: number, shape: Shape | null, count: number, length: number): void {
    if (!shape || shape.size === 0 || count === 0) return;
    const number = this.spans.numberAt(address);
    if (number < 0) {
      if (this.shapes.stepsOf(shape).length > 0 && this.outside.place(address, shape, count))
        this.read(address, shape, count);
      return;
    }
    if (this.isPuttingOff) {
      this.putOffSpans.push(number);
      return this.putOff.push(address, shape, count, length);
    }
    const slot = this.spans.slotIn(number, address);
    const own = this.shapeOf[slot];
    const span = this.spans.all[number];
    if (own === shape.id && !shape.isArray && !isTiny(span)) return;
    const offset = address - objectStart(span, slot - span.firstSlot);
    const bytes = count * shape.size;
    if (offset < 0 || offset + bytes > roomIn(span)) return;
    if (isTiny(span)) return this.claimTiny(slot, offset, shape, length);
    if (own === shape.id) return this.use(slot, offset, length * shape.size);
    // A closure's size is not known for sure, and a channel can have its buffer after it.
    const isWhole = fits(span, bytes) || shape.form === 'closure' || shape.form === 'channel';
    if (offset === 0 && isWhole && !shape.isGeneric && (own === NO_SHAPE || this.outranks(shape, own))) {
      if (shape.isArray) this.assign(slot, shape, 0, length);
      else this.shapeOf[slot] = shape.id;
      if (span.hasPointers || shape.isPlumbing) this.read(address, shape, count);
    } else if (own === NO_SHAPE) this.doubtful.push(address, shape, count, length);
    else if (shape.size === 1 && this.isBytes(own)) this.use(slot, offset, length);
  }

  /** Follows all that is sure. */
  spread(): void {
    const { unread, shapes, spans, outside } = this;
    for (;;) {
      if (unread.shape.length === 0 || this.putOffSpans.length > MAX_PUT_OFF) this.claimPutOff();
      const at = unread.pop();
      if (at < 0) return;
      const start = unread.address.values[at];
      const count = unread.count.values[at];
      const shape = shapes.all[unread.shape.values[at]];
      const steps = shapes.stepsOf(shape);
      const isInHeap = spans.numberAt(start) >= 0;
      this.isPuttingOff = count * steps.length >= MANY_POINTERS;
      for (let value = start; value < start + count * shape.size; value += shape.size)
        for (let index = 0; index < steps.length; index++) {
          const step = steps[index];
          if (isInHeap || step.kind === 'inline' || outside.isLive(value + pointerOffset(step)))
            this.take(step, value + step.offset);
        }
      this.isPuttingOff = false;
    }
  }

  /** Follows the rest. */
  finish(): void {
    const { doubtful, shapes } = this;
    this.spread();
    for (let at; (at = doubtful.pop()) >= 0; this.spread()) {
      const [address, shape] = [doubtful.address.values[at], shapes.all[doubtful.shape.values[at]]];
      this.claimDoubtful(address, shape, doubtful.count.values[at], doubtful.length.values[at]);
    }
  }

  /** For an object that no pointer names: the allocator records the types of larger ones. */
  claimRecorded(span: Span, index: number): boolean {
    const descriptor = this.spans.recordedType(span, index);
    const { value, array } = descriptor === 0 ? { value: null, array: null } : this.dynamic(descriptor);
    if (!value || !array || value.size === 0 || value.size > roomIn(span)) return false;
    const count = Math.floor(roomIn(span) / value.size);
    this.assign(span.firstSlot + index, count === 1 ? value : array, 0, 0);
    this.read(objectStart(span, index), value, count);
    return true;
  }

  private claimPutOff(): void {
    const { putOff, putOffSpans, shapes } = this;
    if (putOffSpans.length === 0) return;
    const { address, shape, count, length } = putOff;
    for (const at of this.spans.order(putOffSpans.toColumn()).reverse())
      this.claim(address.values[at], shapes.all[shape.values[at]], count.values[at], length.values[at]);
    putOffSpans.length = address.length = shape.length = count.length = length.length = 0;
  }

  private takeRare({ kind, shape, other }: Step, word: number, pointer: number): void {
    const { memory, channel } = this;
    if (kind === 'closure') this.claimClosure(pointer);
    else if (kind === 'channel') this.claim(pointer, this.elementOf(pointer).channel, 1, 1);
    else if (kind === 'trie') this.claim(pointer, memory.u8(pointer) === 0 ? other : shape, 1, 1);
    else if (kind === 'buffer') {
      const count = memory.word(word - channel.buf + channel.dataqsiz);
      const { array } = this.elementOf(word - channel.buf);
      this.claim(pointer, array && this.shapes.bufferOf(array.type), count, count);
    } else if (kind === 'waiter') {
      const { c, elem } = this.process.layout.sudog;
      const waitedOn = memory.word(word + c);
      if (waitedOn === 0) return;
      this.claim(waitedOn, this.elementOf(waitedOn).channel, 1, 1);
      this.claim(memory.word(word + elem), this.elementOf(waitedOn).value, 1, 1);
    } else {
      const [span, unit] = [
        this.spans.at(pointer),
        kind === 'directory' && memory.word(word + WORD) === 0 ? other : shape,
      ];
      const count = span && unit ? Math.floor(roomIn(span) / unit.size) : 1;
      this.claim(pointer, unit, count, count);
    }
  }

  private claimDoubtful(address: number, shape: Shape, count: number, length: number): void {
    const span = this.spans.at(address) as Span;
    const index = indexIn(span, address);
    const [slot, start] = [span.firstSlot + index, objectStart(span, index)];
    if (this.shapeOf[slot] !== NO_SHAPE || this.claimRecorded(span, index))
      return this.claim(address, shape, count, length);
    const [offset, bytes] = [address - start, count * shape.size];
    const isWhole = shape.isArray
      ? offset % shape.size === 0 &&
        (span.hasPointers ? fits(span, offset + bytes) && shape.size >= WORD : true)
      : offset === 0 && fits(span, bytes);
    if (isWhole) {
      this.assign(slot, shape, offset, length);
      this.read(start, shape, offset / shape.size + count);
    } else if (this.partialReads[slot] < MAX_PARTIAL_READS) {
      this.partialReads[slot]++;
      this.read(address, shape, count);
    }
  }

  /** Unrelated values share such a slot. It keeps a type only if they all have it, and are no arrays. */
  private claimTiny(slot: number, offset: number, shape: Shape, length: number): void {
    const [own, bytes] = [this.shapes.all[this.shapeOf[slot]], length * shape.size];
    const [from, to] = [this.usedFrom[slot], this.usedTo[slot]];
    const isAround = offset <= from && offset + bytes >= to && bytes > to - from;
    if (from === to || isAround) return this.assign(slot, shape, offset, length);
    if (bytes === 0) return;
    const isApart = offset >= to || offset + bytes <= from;
    if (isApart && (own !== shape || shape.isArray)) this.shapeOf[slot] = this.shapes.packed.id;
    this.use(slot, offset, bytes);
  }

  private isBytes(id: number): boolean {
    const { isArray, size } = this.shapes.all[id];
    return isArray && size === 1;
  }

  /** A struct's first field starts where the struct does. */
  private outranks(shape: Shape, id: number): boolean {
    const own = this.shapes.all[id];
    if (shape.isArray) return false;
    if (shape.size !== own.size) return shape.size > own.size;
    return own.isGeneric || shape.type.fields().at(0)?.type === own.type;
  }

  private assign(slot: number, shape: Shape, offset: number, length: number): void {
    this.shapeOf[slot] = shape.id;
    this.usedFrom[slot] = Math.min(offset, MAX_OFFSET);
    this.usedTo[slot] = Math.min(offset + length * shape.size, MAX_OFFSET);
  }

  private use(slot: number, offset: number, bytes: number): void {
    const { usedFrom, usedTo } = this;
    if (bytes === 0) return;
    const isFirst = usedFrom[slot] === usedTo[slot];
    usedFrom[slot] = Math.min(offset, isFirst ? MAX_OFFSET : usedFrom[slot]);
    usedTo[slot] = Math.min(Math.max(offset + bytes, isFirst ? 0 : usedTo[slot]), MAX_OFFSET);
  }

  private elementOf(channel: number): Dynamic {
    return this.dynamic(this.memory.word(channel + this.channel.elemtype));
  }

  private dynamic(descriptor: number): Dynamic {
    let found = this.dynamics.get(descriptor);
    if (found) return found;
    const { shapes, memory } = this;
    const type = shapes.types.ofDescriptor(descriptor);
    const [value, array, channel] = [shapes.valueOf(type), shapes.arrayOf(type), shapes.channelOf(type)];
    found = { value, array, channel, isDirect: type?.size === WORD && isDirect(memory, descriptor) };
    if (type) this.dynamics.set(descriptor, found);
    return found;
  }

  private readonly closureAt = memoize(Infinity, (entry: number) =>
    this.shapes.closureOf(entry, this.process.functionAt(entry)?.name ?? ''),
  );
}

/** Of the word that the collector follows. */
export const pointerOffset = ({ kind, offset }: Step): number =>
  kind === 'any' || kind === 'interface' ? offset + WORD : offset;
