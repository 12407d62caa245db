// The one place that knows which words of each kind of closure and frame are pointers.
import { elementLabel, fieldLabel, slotLabel } from '../../models/heap.ts';
import type { Memory } from '../../target/memory.ts';
import type { Closures } from './closures.ts';
import { type Info, largeBitmap, type PointerMap } from './info-tables.ts';
import { LABEL } from './labels.ts';
import { WORD } from './layout.ts';
import type { RunningThread } from './process.ts';
import { BCO_BITMAP, olderChunk, stackChunk, walkFrames } from './stack-chunks.ts';
import { readTso } from './tso.ts';

/** Pointers are passed as they are stored: tagged, and perhaps to a closure that has been copied. */
export interface Visitor {
  pointer(pointer: number, label: number): void;
  /** A pointer that keeps nothing alive. */
  weakPointer(pointer: number, label: number): void;
  /** A word of a frame or partial application that is no pointer to a closure. */
  unboxed?(word: number): void;
  /** A frame inside the closure, to be scanned in its turn. */
  frame(address: number, info: Info): void;
  /** The closure is not sound, so some of its pointers were left out. */
  damaged(): void;
}

/** A WEAK's fields, from the end of its header. */
export const WEAK = { cFinalizers: 0, key: 8, value: 16, finalizer: 24, link: 32, size: 40 };

const TRANSACTION_CHUNK_ENTRIES = 16;

const FIELD_LABELS: Record<string, number[]> = {
  MVAR_CLEAN: [LABEL.queue, LABEL.queue, LABEL.value],
  MVAR_DIRTY: [LABEL.queue, LABEL.queue, LABEL.value],
  TVAR: [LABEL.value, LABEL.queue],
  MUT_VAR_CLEAN: [LABEL.value],
  MUT_VAR_DIRTY: [LABEL.value],
};

export class Scanner {
  private readonly closures: Closures;
  private readonly memory: Memory;
  private readonly headerBytes: number;
  private readonly running: Map<number, RunningThread>;
  /** The innermost frames of running threads, which their code overwrites slot by slot. */
  private readonly changingFrames: number[];
  private readonly visitor: Visitor;

  constructor(closures: Closures, running: Map<number, RunningThread>, visitor: Visitor) {
    this.closures = closures;
    this.memory = closures.memory;
    this.headerBytes = closures.layout.headerBytes;
    this.running = running;
    this.changingFrames = [...running.values()].map(({ top }) => top);
    this.visitor = visitor;
  }

  /** Visits what a closure or frame points to. Returns the closure's size, or 0 for a frame. */
  scan(address: number, info: Info): number {
    if (info.srt !== 0) this.visitor.pointer(info.srt, LABEL.code);
    if (info.spareWords < 0)
      return this.headerBytes + this.scanPayload(address, address + this.headerBytes, info);
    const first = address + this.fieldsOffset(info);
    for (let index = 0; index < info.pointers; index++)
      this.pointerAt(first + index * WORD, fieldLabel(index));
    return this.regularSize(info);
  }

  /** These two are for a closure with `spareWords`. */
  fieldsOffset({ spareWords }: Info): number {
    return this.headerBytes + spareWords * WORD;
  }

  regularSize(info: Info): number {
    return this.fieldsOffset(info) + (info.pointers + info.nonPointers) * WORD;
  }

  /** Returns the bytes after the header. */
  private scanPayload(address: number, payload: number, info: Info): number {
    const { memory } = this;
    switch (info.type.shape) {
      case 'plain':
      case 'thunk':
        this.labelled(payload, FIELD_LABELS[info.type.name]);
        return (info.pointers + info.nonPointers) * WORD;
      case 'selector':
        this.pointerAt(payload + WORD, LABEL.selectee);
        return 2 * WORD;
      case 'indirection':
        this.pointerAt(payload, LABEL.value);
        return WORD;
      case 'application':
        return info.type.name === 'AP' ? WORD + this.application(payload + WORD) : this.application(payload);
      case 'suspended-stack':
        this.pointerAt(payload + 2 * WORD, LABEL.function);
        return 3 * WORD + this.frames(payload + 3 * WORD, memory.word(payload + WORD) * WORD);
      case 'continuation':
        return 3 * WORD + this.frames(payload + 3 * WORD, memory.word(payload + 2 * WORD) * WORD);
      case 'bytecode':
        this.labelled(payload, [0, 1, 2].map(fieldLabel));
        return this.checked(address, memory.u32(payload + 28) * WORD) - this.headerBytes;
      case 'bytes':
        return WORD + this.checked(payload + WORD, Math.ceil(memory.word(payload) / WORD) * WORD);
      case 'array':
        this.elements(payload + 2 * WORD, memory.word(payload));
        // The second count includes the card table.
        return 2 * WORD + this.checked(payload + 2 * WORD, memory.word(payload + WORD) * WORD);
      case 'small-array':
        return WORD + this.elements(payload + WORD, memory.word(payload));
      case 'weak':
        return this.weak(payload);
      case 'thread':
        return this.thread(address, payload);
      case 'stack':
        return this.stack(address);
      case 'transaction-chunk':
        return this.transactionChunk(payload);
      case 'compact':
        return memory.word(payload) * WORD - this.headerBytes;
      case 'locked':
        return this.locked(address, payload);
      case 'frame':
      case 'function-frame':
      case 'bytecode-frame':
        this.frameSlots(address, info);
        return -this.headerBytes;
    }
  }

  private pointerAt(address: number, label: number): void {
    this.visitor.pointer(this.memory.word(address), label);
  }

  private labelled(start: number, labels: number[]): void {
    for (let index = 0; index < labels.length; index++) this.pointerAt(start + index * WORD, labels[index]);
  }

  /** A length read from a closure counts only if the dump holds that much. */
  private checked(start: number, bytes: number): number {
    if (bytes === 0 || this.memory.has(start, bytes)) return bytes;
    this.visitor.damaged();
    return 0;
  }

  private elements(start: number, count: number): number {
    const bytes = this.checked(start, count * WORD);
    for (let index = 0; index < bytes / WORD; index++)
      this.pointerAt(start + index * WORD, elementLabel(index));
    return bytes;
  }

  private slots(start: number, count: number, map: PointerMap | null): void {
    if (!map || count > map.length) return this.visitor.damaged();
    for (let index = 0; index < count; index++) {
      if (map[index]) this.pointerAt(start + index * WORD, slotLabel(index));
      else this.visitor.unboxed?.(this.memory.word(start + index * WORD));
    }
  }

  /** A function, then `count` words that its own bitmap describes. */
  private call(functionField: number, count: number | null): void {
    const { closures } = this;
    this.pointerAt(functionField, LABEL.function);
    const callee = closures.pointerAt(functionField);
    const info = closures.info(callee);
    const map =
      info?.type.shape === 'bytecode'
        ? largeBitmap(this.memory, callee + this.headerBytes + BCO_BITMAP)
        : (info?.pointerMap ?? null);
    this.slots(functionField + WORD, count ?? map?.length ?? 0, map);
  }

  private application(start: number): number {
    const count = this.memory.u32(start + 4);
    this.call(start + WORD, count);
    return 2 * WORD + this.checked(start + 2 * WORD, count * WORD);
  }

  private frameSlots(frame: number, { type, pointerMap }: Info): void {
    if (type.shape === 'function-frame') this.call(frame + 2 * WORD, this.memory.word(frame + WORD));
    else if (type.shape === 'bytecode-frame') this.call(frame + WORD, null);
    else if (this.changingFrames.includes(frame)) {
      const intact = pointerMap.map((isPointer, index) =>
        this.closures.isClosure(this.closures.pointerAt(frame + (index + 1) * WORD)) ? isPointer : 0,
      );
      this.slots(frame + WORD, intact.length, intact);
    } else this.slots(frame + WORD, pointerMap.length, pointerMap);
  }

  /**
   * A lock hides a closure's type. It is an MVar in use, a selector that a collection is evaluating, or a
   * thunk that its thread is claiming, which holds nothing any more.
   */
  private locked(address: number, payload: number): number {
    const { closures } = this;
    const isQueue = (offset: number): boolean => {
      const info = closures.info(closures.field(address, offset));
      return (
        info?.constructorName === 'END_TSO_QUEUE' || info?.type.name === 'PRIM' || info?.type.name === 'IND'
      );
    };
    if (isQueue(0) && isQueue(WORD) && closures.isClosure(closures.field(address, 2 * WORD))) {
      this.labelled(payload, FIELD_LABELS.MVAR_DIRTY);
      return 3 * WORD;
    }
    if (!closures.collecting) return WORD;
    if (closures.isClosure(closures.field(address, WORD))) this.pointerAt(payload + WORD, LABEL.selectee);
    else this.visitor.damaged();
    return 2 * WORD;
  }

  private frames(top: number, bytes: number): number {
    const held = this.checked(top, bytes);
    const whole = walkFrames(this.closures, top, top + held, (frame, info) => {
      if (info.type.name === 'UNDERFLOW_FRAME')
        this.visitor.pointer(olderChunk(this.closures, frame), LABEL.stack);
      else this.visitor.frame(frame, info);
    });
    if (!whole) this.visitor.damaged();
    return held;
  }

  private stack(address: number): number {
    const { start, end, savedTop } = stackChunk(this.closures, address);
    const running = this.running.get(address);
    const top = running?.top ?? savedTop;
    if (top < start || top > end) this.visitor.damaged();
    else this.frames(top, end - top);
    for (const root of running?.guessedRoots ?? []) this.visitor.pointer(root, LABEL.register);
    const srt = running && this.closures.infos.at(running.code)?.srt;
    if (srt) this.visitor.pointer(srt, LABEL.code);
    return 2 * WORD + this.checked(start, end - start);
  }

  private thread(address: number, payload: number): number {
    const { thread, profiled } = this.closures.layout;
    const { state, label } = readTso(this.closures, address);
    this.pointerAt(payload + thread.stack, LABEL.stack);
    if (state.waitsOnClosure) this.pointerAt(payload + thread.blockInfo, LABEL.blockedOn);
    if (label !== null && thread.label !== null) this.pointerAt(payload + thread.label, LABEL.label);
    this.pointerAt(payload + thread.transaction, LABEL.transaction);
    this.pointerAt(payload + thread.pendingExceptions, LABEL.exceptions);
    this.pointerAt(payload + thread.blockingQueues, LABEL.waiters);
    this.pointerAt(payload + thread.link, LABEL.next);
    return thread.size + (profiled ? WORD : 0);
  }

  private weak(payload: number): number {
    const { memory, visitor } = this;
    this.pointerAt(payload + WEAK.cFinalizers, LABEL.finalizer);
    visitor.weakPointer(memory.word(payload + WEAK.key), LABEL.key);
    visitor.weakPointer(memory.word(payload + WEAK.value), LABEL.value);
    visitor.weakPointer(memory.word(payload + WEAK.finalizer), LABEL.finalizer);
    return WEAK.size;
  }

  private transactionChunk(payload: number): number {
    // The threaded runtime adds an update counter to each entry.
    const entryBytes = (this.closures.layout.threaded ? 4 : 3) * WORD;
    const used = Math.min(this.memory.word(payload + WORD), TRANSACTION_CHUNK_ENTRIES);
    this.pointerAt(payload, LABEL.next);
    for (let entry = 0; entry < used; entry++) {
      this.labelled(payload + 2 * WORD + entry * entryBytes, [LABEL.tvar, LABEL.expected, LABEL.written]);
    }
    return 2 * WORD + TRANSACTION_CHUNK_ENTRIES * entryBytes;
  }
}
