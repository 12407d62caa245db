// A snapshot has a string's text as its node's name. It gives neither the start nor the length of a slice.
import type { ByteSource } from '../../io/input-file.ts';
import { type StoredHeap, targetOf } from '../../models/heap.ts';
import type { Piece, WholeValues } from '../../models/whole-values.ts';
import { Memory } from '../../target/memory.ts';
import { unescaped } from './strings.ts';

const [FLAT, ROPE, SLICE] = ['(string)', '(concatenated string)', '(sliced string)'];
/** Where V8 cuts a string, unless it is told otherwise. */
const USUAL_LIMIT = 1024;
/** A string object takes less than this beside its characters. */
const OVERHEAD_BYTES = 64;
const FIRST_READ_BYTES = 64;
const MAX_NAME_BYTES = 2 ** 28;
const [QUOTE, BACKSLASH] = [0x22, 0x5c];

class Strings {
  private readonly heap: StoredHeap;
  /** Equal strings share a name, so reads leap about the file. */
  private readonly file: Memory;
  private readonly labelText: (label: number) => string;

  constructor(file: ByteSource, heap: StoredHeap) {
    this.heap = heap;
    this.file = new Memory([{ start: 0, end: file.size, source: file, offset: 0 }]);
    const labels = new Map<number, string>();
    this.labelText = (label) => labels.get(label) ?? labels.set(label, heap.labelText(label)).get(label)!;
  }

  *pieces(object: number): Generator<Piece> {
    const pending: [part: number | null, depth: number][] = [[object, 0]];
    /** The parts on the way down whose depths are powers of two. A cycle comes back to one. */
    const landmarks: number[] = [];
    for (let next = pending.pop(); next; next = pending.pop()) {
      const [part, depth] = next;
      const type = part === null ? null : this.heap.siteOf(part).typeFullName;
      if (type === SLICE) yield { gap: 'slice' };
      else if (part === null) yield { gap: 'missing' };
      else if (type !== ROPE) yield* this.flat(part);
      else {
        if (depth > 0 && landmarks[32 - Math.clz32(depth - 1)] === part) {
          yield { gap: 'cycle' };
          return;
        }
        if ((depth & (depth - 1)) === 0) landmarks[32 - Math.clz32(depth)] = part;
        // V8 writes no edge to the empty string, which is the second half of one that has been flattened.
        const [first, second] = [this.follow(part, 'first'), this.follow(part, 'second')];
        if (second !== null) pending.push([second, depth + 1]);
        pending.push([first, depth + 1]);
        yield '';
      }
    }
  }

  flat(object: number): Piece[] {
    const text = this.nameAt(this.heap.cell('position', object));
    if (text === null) return [{ gap: 'missing' }];
    const isCut =
      text.length === USUAL_LIMIT || this.heap.cell('size', object) > 2 * text.length + OVERHEAD_BYTES;
    return isCut ? [text, { gap: 'cut' }] : [text];
  }

  private nameAt(start: number): string | null {
    for (let length = FIRST_READ_BYTES; start !== 0 && length <= MAX_NAME_BYTES; length *= 8) {
      const bytes = this.file.bytes(start, length);
      let [end, hasEscapes] = [0, false];
      for (; end < bytes.length && bytes[end] !== QUOTE; end++)
        if (bytes[end] === BACKSLASH) [end, hasEscapes] = [end + 1, true];
      if (end < bytes.length) {
        const raw = bytes.toString('utf8', 0, end);
        return hasEscapes ? unescaped(raw) : raw;
      }
      if (bytes.length < length) break;
    }
    return null;
  }

  private follow(object: number, name: string): number | null {
    const { heap } = this;
    for (let edge = heap.cell('firstEdge', object); edge < heap.cell('firstEdge', object + 1); edge++)
      if (this.labelText(heap.cell('edgeLabel', edge)) === name)
        return targetOf(heap.cell('edgeTarget', edge));
    return null;
  }
}

export function v8WholeValues(file: ByteSource, heap: StoredHeap): WholeValues {
  const strings = new Strings(file, heap);
  const isString = (type: string): boolean => type === FLAT || type === ROPE;
  return {
    roleOf: ({ typeFullName }) => (isString(typeFullName) ? 'value' : null),
    // A slice's parent counts as held, since a match in it may lie outside the slice.
    isPartEdge: ({ typeFullName }) => (isString(typeFullName) ? () => true : null),
    open(_, object) {
      const { typeFullName } = heap.siteOf(object);
      if (typeFullName === FLAT) return { encoding: null, pieces: strings.flat(object) };
      return typeFullName === ROPE || typeFullName === SLICE
        ? { encoding: null, pieces: strings.pieces(object) }
        : null;
    },
    bytes: () => Buffer.alloc(0),
    spoiling: {
      spelt: (text) =>
        text
          .replaceAll('\0', ' ')
          .replace(/[\u{10000}-\u{10ffff}]/gu, (character) => String.fromCharCode(character.codePointAt(0)!)),
      sign: /[\uf000-\ufaff]/,
      note: 'V8 spoils emoji and other characters above U+FFFF when it writes a snapshot, and writes a space for NUL. Such characters may be wrong or missed.',
    },
  };
}
