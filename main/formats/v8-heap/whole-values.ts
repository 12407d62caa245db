// A snapshot has a string's text as its node's name. It gives neither the start nor the length of a slice.
import { FileWindow } from '../../io/file-window.ts';
import type { ByteSource } from '../../io/input-file.ts';
import { type StoredHeap, targetOf } from '../../models/heap.ts';
import type { Piece, WholeValues } from '../../models/whole-values.ts';
import { unescaped } from './strings.ts';

const [FLAT, ROPE, SLICE] = ['(string)', '(concatenated string)', '(sliced string)'];
/** Where V8 cuts a string, unless it is told otherwise. */
const USUAL_LIMIT = 1024;
/** A string object takes less than this beside its characters. */
const OVERHEAD_BYTES = 64;
/** After a long seek, the strings that follow are unlikely to be wanted. */
const [LEAP_BYTES, WINDOW_BYTES] = [256, 2 ** 14];
const MAX_NAME_BYTES = 2 ** 28;
const [QUOTE, BACKSLASH] = [0x22, 0x5c];

class Strings {
  private readonly heap: StoredHeap;
  /** One for the place where the names go on in order, and one for leaps from there. */
  private readonly windows: [FileWindow, FileWindow];
  private readonly labelText: (label: number) => string;

  constructor(file: ByteSource, heap: StoredHeap) {
    this.heap = heap;
    this.windows = [new FileWindow(file, WINDOW_BYTES), new FileWindow(file, LEAP_BYTES)];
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
        if (depth > 0 && landmarks[32 - Math.clz32(depth - 1)] === part) return yield { gap: 'cycle' };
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
    if (start === 0) return null;
    const [ahead, leaps] = this.windows;
    // Two leaps to one neighbourhood mean that the names go on there.
    const isNear = (window: FileWindow): boolean =>
      start >= window.start && start < window.end + WINDOW_BYTES;
    const window = isNear(ahead) || (leaps.lacks(start, 1) && isNear(leaps)) ? ahead : leaps;
    if (window.lacks(start, 1)) window.move(start, window === ahead ? WINDOW_BYTES : LEAP_BYTES);
    for (let length = WINDOW_BYTES; length <= MAX_NAME_BYTES; length *= 4) {
      const { bytes, filled } = window;
      const first = start - window.start;
      let [end, hasEscapes] = [first, false];
      for (; end < filled && bytes[end] !== QUOTE; end++)
        if (bytes[end] === BACKSLASH) [end, hasEscapes] = [end + 1, true];
      if (end < filled) {
        const raw = bytes.toString('utf8', first, end);
        return hasEscapes ? unescaped(raw) : raw;
      }
      if (window.end >= window.source.size) break;
      window.move(start, length);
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
    cannotFind: (text) =>
      /[\u{10000}-\u{10ffff}]/u.test(text)
        ? 'V8 spoils emoji and other characters above U+FFFF when it writes a snapshot. Search for the text around them.'
        : null,
  };
}
