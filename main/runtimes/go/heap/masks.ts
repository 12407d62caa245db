// Which words of an object are pointers, as the collector knows it.
import type { IntList } from '../../../models/columns.ts';
import type { Memory } from '../../../target/memory.ts';
import { KIND, TYPE } from '../descriptors.ts';
import { type GoProcess, WORD } from '../process.ts';
import { roomIn, type Span, type Spans } from './spans.ts';

/** From 1.24, a large type's mask is built when it is first needed. The flag meant something else before. */
const FLAG_MASK_ON_DEMAND = 16;
const KIND_ARRAY = 17;
const ARRAY = { element: TYPE.rest, length: TYPE.rest + 16 };

/** Calls `visit` with the number of each bit that is set, among so many at an address. */
export function forEachBit(memory: Memory, mask: number, count: number, visit: (bit: number) => void): void {
  const bytes = memory.bytes(mask, Math.ceil(count / 8));
  for (let at = 0; at < bytes.length; at++)
    for (let bit = at * 8, rest = bytes[at]; rest !== 0; bit++, rest >>>= 1)
      if (rest & 1 && bit < count) visit(bit);
}

export class PointerFinder {
  private readonly process: GoProcess;
  private readonly spans: Spans;
  /** By descriptor: the numbers of its words that are pointers. */
  private readonly masks = new Map<number, Int32Array>();

  constructor(process: GoProcess, spans: Spans) {
    this.process = process;
    this.spans = spans;
  }

  /** Fills `words` with the numbers of an object's words that are pointers, in order. */
  find(span: Span, index: number, words: IntList): void {
    const { memory } = this.process;
    const room = roomIn(span) / WORD;
    words.length = 0;
    if (span.bitmap !== 0) {
      for (let word = 0; word < room;) {
        const bit = index * room + word;
        let rest = memory.u32(span.bitmap + 4 * (bit >>> 5)) >>> (bit & 31);
        for (; rest !== 0; rest &= rest - 1) {
          const found = word + 31 - Math.clz32(rest & -rest);
          if (found < room) words.push(found);
        }
        word += 32 - (bit & 31);
      }
      return;
    }
    const type = this.spans.recordedType(span, index);
    const stride = type === 0 ? 0 : memory.word(type + TYPE.size) / WORD;
    if (stride < 1 || stride > room) return;
    let mask = this.masks.get(type);
    if (!mask) this.masks.set(type, (mask = this.maskOf(type, stride)));
    for (let base = 0; base + stride <= room; base += stride)
      for (let at = 0; at < mask.length; at++) words.push(base + mask[at]);
  }

  /** A mask that may not be built yet is put together from those of the type's parts. */
  private maskOf(whole: number, size: number): Int32Array {
    const { memory, types, minor } = this.process;
    const found: number[] = [];
    const pending = [{ type: whole, base: 0 }];
    // Every sound part has a pointer in it, so this only ends a loop of damaged ones.
    let effort = 4 * size + 64;
    for (let part; effort-- > 0 && found.length < size && (part = pending.pop());) {
      const { type, base } = part;
      const add = (inner: number, offset: number): void => {
        if (memory.word(inner + TYPE.pointerBytes) > 0 && pending.length < size)
          pending.push({ type: inner, base: base + offset / WORD });
      };
      if (minor < 24 || !(memory.u8(type + TYPE.flags) & FLAG_MASK_ON_DEMAND)) {
        const count = Math.min(memory.word(type + TYPE.pointerBytes) / WORD, Math.max(0, size - base));
        forEachBit(memory, memory.word(type + TYPE.gcData), count, (bit) => found.push(base + bit));
      } else if (types.kindOf(type) === KIND.struct) {
        for (const field of types.fieldsOf(type)) add(field.type, field.offset);
      } else if (types.kindOf(type) === KIND_ARRAY) {
        const [element, length] = [memory.word(type + ARRAY.element), memory.word(type + ARRAY.length)];
        for (let at = 0; at < length && pending.length < size && at < size; at++)
          add(element, at * types.sizeOf(element));
      }
    }
    return Int32Array.from(found).sort();
  }
}
