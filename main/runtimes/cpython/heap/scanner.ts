// What one object refers to, and its size as `sys.getsizeof` gives it.
// A reference that is missed only makes a root of its target, but one that is counted falsely can hide a root.
import { elementLabel } from '../../../models/heap.ts';
import type { Memory } from '../../../target/memory.ts';
import { WORD } from '../../../unwind/shadow/list.ts';
import { dictOf, ownValuesOf } from '../attributes.ts';
import {
  DEQUE_BLOCK,
  dequeBlocks,
  isRemoved,
  listItems,
  type Run,
  setSlots,
  tupleItems,
} from '../containers.ts';
import { Entries, entriesOf, fitting, VALUES } from '../dicts.ts';
import { generatorFrame, generatorState, isBorrowed, slotName, slotsOf, untagged } from '../frames.ts';
import type { ObjectLayout } from '../object-layouts.ts';
import type { Objects } from '../objects.ts';
import type { PythonProcess } from '../process.ts';
import { ASCII, COMPACT, stateOf, widthOf } from '../strings.ts';
import { FLAG, type PyType } from '../types.ts';
import { type Fields, fieldsOf } from './fields.ts';
import type { Labels } from './labels.ts';
import { arrayAt } from './numpy.ts';

export interface Visitor {
  /** One that its target's count includes. */
  reference(target: number, label: number): void;
  /** One that is borrowed, or that names what the object holds through a part of itself. */
  shortcut(target: number, label: number): void;
  /** A word that may be a reference, an address of C's, or neither. */
  word(word: number, label: number): void;
  /** A word that is no reference. */
  address(word: number): void;
  /** Memory of the object's own, with the bytes that its size includes. It gives those, or 0 if they cannot be right. */
  buffer(start: number, bytes: number): number;
  /** A count of items to read, or 0 if a sound dump could not have so many more. */
  allow(count: number): number;
}

/** The values of a larger dictionary are not labelled with their keys. */
const MAX_NAMED_ENTRIES = 10_000;
/** From the end of the header. */
const ORDERED = { first: 32, table: 48, tableSize: 56, next: 16, nodeBytes: 32 };
/** An integer of two digits that is at least this large can be an address, as `ctypes` gives them. */
const ADDRESS_DIGIT = 2 ** 16;

export class Scanner {
  private readonly objects: Objects;
  private readonly memory: Memory;
  private readonly layout: ObjectLayout;
  private readonly labels: Labels;
  private readonly visitor: Visitor;
  private readonly fields: Fields[] = [];
  private readonly dictLabel: number;

  constructor({ objects }: PythonProcess, labels: Labels, visitor: Visitor) {
    [this.objects, this.memory, this.layout] = [objects, objects.memory, objects.layout];
    [this.labels, this.visitor, this.dictLabel] = [labels, visitor, labels.code('__dict__')];
  }

  /** Gives the bytes of its own block. Those of its buffers go to the visitor. */
  scan(object: number, type: PyType): number {
    const fields = (this.fields[type.number] ??= fieldsOf(this.objects, type, this.labels));
    if (type.dictOffset !== 0 || type.flags & FLAG.managedDict) this.scanAttributes(object, type);
    const bytes = this.scanByKind(object, type, fields);
    const { offsets, labels } = fields;
    for (let at = 0; at < offsets.length; at++)
      this.visitor.word(this.memory.word(object + offsets[at]), labels[at]);
    return type.prefix + bytes;
  }

  /** A module's dictionary, whose keys are the names of its globals. */
  scanGlobals(dict: number, type: PyType): number {
    this.scanDict(dict, true);
    return type.prefix + type.basicSize;
  }

  /** The table of interned strings does not keep them alive. */
  scanWeakDict(dict: number, type: PyType): number {
    const entries = entriesOf(this.objects, dict);
    this.visitor.buffer(entries.keys, entries.keyBytes());
    return type.prefix + type.basicSize;
  }

  /** The slots that are known to be in use. */
  scanSlots(frame: number): void {
    const { objects, visitor, labels } = this;
    const slots = slotsOf(objects, frame);
    for (
      let index = 0, count = visitor.allow(slots?.used ?? slots?.locals ?? 0);
      slots && index < count;
      index++
    ) {
      const word = this.memory.word(slots.start + index * WORD);
      const [value, isLocal] = [untagged(word), index < slots.locals];
      const type = objects.liveTypeOf(value);
      if (!type) continue;
      const label = isLocal ? labels.variable(slotName(objects, slots.code, index)) : labels.fixed.stack;
      if (isLocal && type.kind === 'cell')
        visitor.shortcut(this.memory.word(value + this.layout.header), label);
      if (isBorrowed(word)) visitor.shortcut(value, label);
      else visitor.reference(value, label);
    }
  }

  private scanByKind(object: number, type: PyType, fields: Fields): number {
    const { objects, memory, layout, visitor } = this;
    const { basicSize, itemSize } = type;
    switch (type.kind) {
      case 'str':
        return this.scanString(object, basicSize);
      case 'int': {
        const digits = Math.abs(objects.digits(object));
        const first = object + layout.header + WORD;
        if (digits === 2 && memory.u32(first + 4) >= ADDRESS_DIGIT)
          visitor.address(memory.u32(first + 4) * 2 ** 30 + memory.u32(first));
        return basicSize + Math.max(1, digits) * itemSize;
      }
      case 'tuple': {
        const items = tupleItems(objects, object);
        if (fields.itemCount > items.count)
          items.count = fitting(memory, items.start, fields.itemCount, WORD);
        this.scanItems(items, 0);
        return basicSize + objects.length(object) * WORD;
      }
      case 'list': {
        const items = listItems(objects, object);
        this.scanItems(items, 0);
        // While it is being sorted, its capacity is -1.
        visitor.buffer(items.start, Math.max(0, memory.i32(object + layout.list.capacity)) * WORD);
        return basicSize;
      }
      case 'dict':
        this.scanDict(object, false);
        if (fields.isOrdered) this.scanOrder(object + layout.header);
        return basicSize;
      case 'set':
        this.scanSet(object);
        return basicSize;
      case 'deque':
        this.scanDeque(object);
        return basicSize;
      case 'bytearray':
        // From 3.15 it has a `bytes`, which counts for itself.
        if (layout.minor < 15)
          visitor.buffer(
            memory.word(object + layout.byteArray.buffer),
            memory.word(object + layout.byteArray.capacity),
          );
        return basicSize;
      case 'type':
        this.scanSharedKeys(object);
        return basicSize;
      case 'function':
        this.scanClosure(object);
        return basicSize;
      case 'code':
        this.scanCode(object);
        return Math.ceil((layout.bytecode + objects.length(object) * itemSize) / WORD) * WORD;
      case 'generator':
      case 'frame':
        return this.scanFrameOwner(object, type);
      case 'ndarray':
        this.scanArray(object);
        return basicSize;
      default:
        return itemSize === 0 ? basicSize : this.scanUnknownItems(object, type);
    }
  }

  private scanUnknownItems(object: number, { basicSize, itemSize, kind }: PyType): number {
    const count = this.objects.length(object);
    if (kind === 'other' && itemSize === WORD)
      for (
        let index = 0, end = this.visitor.allow(fitting(this.memory, object, count, WORD));
        index < end;
        index++
      )
        this.visitor.word(this.memory.word(object + basicSize + index * WORD), elementLabel(index));
    return basicSize + count * itemSize;
  }

  private scanString(string: number, basicSize: number): number {
    const { memory, layout, visitor } = this;
    const state = stateOf(memory, layout, string);
    const [bytes, wide] = [(this.objects.length(string) + 1) * widthOf(state), string + layout.asciiText];
    if (state & COMPACT && state & ASCII) return layout.asciiText + bytes;
    const [utf8, text] = [
      memory.word(wide + WORD),
      state & COMPACT ? 0 : memory.word(wide + layout.wideTextGap),
    ];
    if (utf8 !== text) visitor.buffer(utf8, memory.word(wide) + 1);
    visitor.buffer(text, bytes);
    return state & COMPACT ? layout.asciiText + layout.wideTextGap + bytes : basicSize;
  }

  private scanItems({ start, count }: Run, firstIndex: number): void {
    const { memory, visitor } = this;
    for (let index = 0, end = visitor.allow(count); index < end; index++)
      visitor.reference(memory.word(start + index * WORD), elementLabel(firstIndex + index));
  }

  private scanSet(set: number): void {
    const { objects, visitor } = this;
    const { start, count, step } = setSlots(objects, set);
    for (let slot = start, end = start + visitor.allow(count) * step; slot < end; slot += step)
      if (!isRemoved(objects, slot)) visitor.reference(this.memory.word(slot), this.labels.fixed.member);
    if (start !== set + this.layout.set.smallTable) visitor.buffer(start, count * step);
  }

  private scanDeque(deque: number): void {
    let index = 0;
    for (const run of dequeBlocks(this.objects, deque)) {
      if (this.visitor.allow(1) === 0) return;
      this.scanItems(run, index);
      this.visitor.buffer(run.block, DEQUE_BLOCK.bytes);
      index += run.count;
    }
    // It keeps a few empty blocks for reuse.
    const spare = deque + this.layout.deque.maxLength + WORD;
    for (let at = Math.min(16, this.memory.word(spare)); at > 0; at--)
      this.visitor.buffer(this.memory.word(spare + at * WORD), 0);
  }

  private scanDict(dict: number, isNamespace: boolean): void {
    const { visitor, labels } = this;
    const entries = entriesOf(this.objects, dict);
    const { keys, values } = entries;
    // The values that lie inside an instance are counted with that.
    const isEmbedded =
      values !== 0 && this.layout.minor >= 13 && this.memory.u8(values + VALUES.isEmbedded) !== 0;
    for (let index = 0, count = visitor.allow(entries.count); index < count; index++) {
      const value = entries.value(index);
      if (value === 0) continue;
      const key = entries.key(index);
      const label = isNamespace
        ? labels.attribute(key)
        : count > MAX_NAMED_ENTRIES
          ? labels.fixed.value
          : labels.key(key);
      if (isEmbedded) visitor.shortcut(value, label);
      else visitor.reference(value, label);
      if (values === 0) visitor.reference(key, labels.fixed.key);
    }
    if (!entries.sharesKeys()) visitor.buffer(keys, entries.keyBytes());
    if (values !== 0 && !isEmbedded) visitor.buffer(values, entries.capacity() * WORD);
  }

  private scanOrder(fields: number): void {
    const { memory, visitor } = this;
    visitor.buffer(memory.word(fields + ORDERED.table), memory.word(fields + ORDERED.tableSize) * WORD);
    let node = memory.word(fields + ORDERED.first);
    for (let left = memory.word(fields); left > 0 && node !== 0 && visitor.allow(1) > 0; left--) {
      visitor.buffer(node, ORDERED.nodeBytes);
      node = memory.word(node + ORDERED.next);
    }
  }

  /** Attributes are edges of the object itself, whether or not a dictionary has them. */
  private scanAttributes(object: number, type: PyType): void {
    const { objects, visitor, labels } = this;
    const [own, dict] = [ownValuesOf(objects, object, type), dictOf(objects, object, type)];
    // A module's dictionary has these names already.
    const hasDict = type.kind !== 'module' && dict !== 0 && objects.kindOf(dict) === 'dict';
    const entries = own ?? (hasDict ? entriesOf(objects, dict) : null);
    for (let index = 0, count = visitor.allow(entries?.count ?? 0); entries && index < count; index++) {
      const value = entries.value(index);
      if (value === 0) continue;
      if (own) visitor.reference(value, labels.attribute(entries.key(index)));
      else visitor.shortcut(value, labels.attribute(entries.key(index)));
    }
    if (own && this.layout.minor < 13) visitor.buffer(own.values, 0);
    visitor.reference(dict, this.dictLabel);
  }

  private scanSharedKeys(type: number): void {
    const { memory, layout, visitor } = this;
    const keys =
      memory.u32(type + layout.type.flags) & FLAG.heapType ? memory.word(type + layout.type.sharedKeys) : 0;
    if (keys === 0) return;
    const entries = new Entries(this.objects, keys, 0);
    for (let index = 0, count = visitor.allow(entries.count); index < count; index++)
      visitor.reference(entries.key(index), this.labels.fixed.key);
    visitor.buffer(keys, entries.keyBytes());
  }

  private scanClosure(closure: number): void {
    const { objects, memory, layout } = this;
    const [cells, code] = [
      memory.word(closure + layout.function.closure),
      memory.word(closure + layout.function.code),
    ];
    if (objects.kindOf(cells) !== 'tuple') return;
    const { start, count } = tupleItems(objects, cells);
    const firstName = memory.u32(code + layout.codeObject.slotCount) - count;
    for (let index = 0, end = this.visitor.allow(count); index < end; index++) {
      const value = memory.word(memory.word(start + index * WORD) + layout.header);
      this.visitor.shortcut(value, this.labels.variable(slotName(objects, code, firstName + index)));
    }
  }

  private scanCode(code: number): void {
    const { memory, layout } = this;
    const { start, count } = tupleItems(this.objects, memory.word(code + layout.codeObject.names));
    for (let index = 0, end = this.visitor.allow(count); index < end; index++)
      this.labels.noteCodeString(memory.word(start + index * WORD));
    // Its later fields are caches, and can be stale.
    for (let at = layout.lineTable + 2 * WORD; at < layout.bytecode; at += WORD)
      this.visitor.address(memory.word(code + at));
  }

  private scanFrameOwner(object: number, { kind, basicSize }: PyType): number {
    const { objects, memory, layout } = this;
    const frame = kind === 'frame' ? object + layout.frameObject.ownFrame : generatorFrame(objects, object);
    // The frame object of a running call only points at its frame.
    const current = kind === 'frame' ? memory.word(object + layout.frameObject.frame) : frame;
    if (kind === 'generator' && generatorState(objects, object) === 'finished') return basicSize;
    if (current === frame) {
      this.scanSlots(frame);
      const { fixed } = this.labels;
      this.scanCounted(frame + layout.frame.function, fixed.function);
      this.scanCounted(frame + layout.code, fixed.code);
      this.scanCounted(frame + layout.frame.locals, fixed.locals);
      this.scanCounted(frame + layout.frame.object, fixed.frame);
    }
    return frame - object + layout.frame.slots + (slotsOf(objects, current)?.capacity ?? 0) * WORD;
  }

  private scanCounted(field: number, label: number): void {
    const word = this.memory.word(field);
    if (!isBorrowed(word)) this.visitor.word(word, label);
  }

  private scanArray(object: number): void {
    const { shape, shapeBytes, data, dataBytes, holdsObjects } = arrayAt(this.objects, object);
    this.visitor.buffer(shape, shapeBytes);
    const bytes = dataBytes === null ? 0 : this.visitor.buffer(data, dataBytes);
    if (holdsObjects) this.scanItems({ start: data, count: bytes / WORD, step: WORD }, 0);
  }
}
