// Reads JSON from a file a piece at a time. The arrays of snapshots and traces are too large for JSON.parse.
import { formatCount } from '../../shared/text/format.ts';
import { withinLimit } from '../../shared/input/limits.ts';
import { InputError } from '../../shared/input/problems.ts';
import { type ByteSource, readRange } from './input-file.ts';

const WINDOW_BYTES = 2 ** 16;
const MAX_SMALL_VALUE_BYTES = 2 ** 20;
const MAX_ELEMENT_BYTES = 2 ** 28;

const [QUOTE, BACKSLASH, COMMA, COLON, MINUS, SPACE] = Buffer.from('"\\,:- ');
const [OPEN_ARRAY, CLOSE_ARRAY, OPEN_OBJECT, CLOSE_OBJECT] = Buffer.from('[]{}');

/** Among the numbers of a nested array, these stand for its inner brackets. */
export const OPENS = -1;
export const CLOSES = -2;

const isDigit = (byte: number): boolean => (byte - 48) >>> 0 <= 9;
const isSpace = (byte: number): boolean => byte === SPACE || byte === 10 || byte === 13 || byte === 9;

/** A string, or how C, Python, JavaScript and MSVC print a number that JSON has no way to write. */
const TEXT_OR_NON_FINITE =
  /("[^"\\]*(?:\\.[^"\\]*)*")|[+-]?\b(?:inf(?:inity)?\b|nan\b(?:\(\w*\))?|1\.#\w+)/gi;

function parseLeniently(json: string): unknown {
  try {
    return JSON.parse(json);
  } catch {
    return JSON.parse(json.replace(TEXT_OR_NON_FINITE, (_, text?: string) => text ?? 'null'));
  }
}

/** The file ends in the middle of a value. */
export class EndOfFile extends Error {}

export const damaged = (cause: string): InputError =>
  new InputError(`the file is damaged: ${cause}. Take it again, or copy it again.`);

/** Takes whole records from the first `count` values. */
export type TakeRecords = (values: Float64Array, count: number) => void;

type Prepare = (json: string) => string;

export class Scanner {
  private readonly file: ByteSource;
  private readonly onMove: (offset: number) => void;
  /** One byte longer than the window, so that a number always has an end. */
  private readonly bytes = Buffer.alloc(WINDOW_BYTES + 1);
  private start = 0;
  private at = 0;
  private end = 0;
  /** How many arrays are open, while reading numbers. */
  private depth = 0;

  constructor(file: ByteSource, onMove: (offset: number) => void) {
    this.file = file;
    this.onMove = onMove;
  }

  get offset(): number {
    return this.start + this.at;
  }

  seek(offset: number): void {
    this.start = offset;
    this.at = 0;
    this.end = Math.min(WINDOW_BYTES, this.file.size - offset);
    this.file.readInto(this.bytes.subarray(0, this.end), offset);
    this.bytes[this.end] = 0;
    this.onMove(offset);
  }

  /** Gives the keys of an object. The caller reads or skips each value. A comma may follow the last. */
  *keys(): Generator<unknown> {
    this.expect(OPEN_OBJECT);
    while (this.peek() !== CLOSE_OBJECT) {
      const key = this.smallValue();
      this.expect(COLON);
      yield key;
      if (!this.accept(COMMA)) break;
    }
    this.expect(CLOSE_OBJECT);
  }

  /** Stops at each element of an array, which the caller reads or skips. A comma may follow the last. */
  *items(): Generator<void> {
    this.expect(OPEN_ARRAY);
    while (this.peek() !== CLOSE_ARRAY) {
      yield;
      if (!this.accept(COMMA)) break;
    }
    this.expect(CLOSE_ARRAY);
  }

  /**
   * Parses an array's elements, many at a time. Those before an early end of the file are still taken.
   * `prepare` may change their text first.
   */
  elements(take: (element: unknown) => void, prepare?: Prepare): void {
    const items = this.items();
    while (!items.next().done) {
      const from = this.offset;
      if (!this.passElements()) {
        // Parsed, a value can take fifty times the room of its text.
        const { containers, commas } = this.skipValue();
        withinLimit(containers, 'objects and arrays in one JSON value');
        withinLimit(commas, 'items in one JSON value');
      }
      for (const element of this.parsed(from, MAX_ELEMENT_BYTES, prepare)) take(element);
    }
  }

  smallValue(): unknown {
    this.peek();
    const from = this.offset;
    this.skipValue();
    if (this.offset === from) throw this.unexpected();
    return this.parsed(from, MAX_SMALL_VALUE_BYTES)[0];
  }

  /** The start of the next value, which stays unread. */
  preview(length: number): string {
    this.peek();
    return this.text(this.offset, Math.min(this.offset + length, this.file.size));
  }

  /** After the last value: whether anything follows but spaces, or the control bytes that pad some copies. */
  hasMore(): boolean {
    for (; this.offset < this.file.size; this.at++) {
      if (this.at >= this.end) this.refill();
      if (this.bytes[this.at] > SPACE) return true;
    }
    return false;
  }

  private text(from: number, to: number): string {
    return from >= this.start && to <= this.start + this.end
      ? this.bytes.toString('utf8', from - this.start, to - this.start)
      : readRange(this.file, from, to - from).toString();
  }

  /** The values between an earlier offset and this one. */
  private parsed(from: number, maxBytes: number, prepare?: Prepare): unknown[] {
    const what = (): string => `what lies between bytes ${formatCount(from)} and ${formatCount(this.offset)}`;
    if (this.offset - from > maxBytes) throw damaged(`${what()} is too long for one value`);
    const text = this.text(from, this.offset);
    try {
      return parseLeniently(`[${prepare?.(text) ?? text}]`) as unknown[];
    } catch {
      throw damaged(`${what()} is not JSON`);
    }
  }

  /** Goes to the end of the array's last element that lies wholly in the window. Says whether there is one. */
  private passElements(): boolean {
    const { bytes, end, at: from } = this;
    let last = from;
    for (let at = from, depth = 0; at < end && depth >= 0; at++) {
      const byte = bytes[at];
      if (byte === QUOTE) {
        for (at++; at < end && bytes[at] !== QUOTE; at++) if (bytes[at] === BACKSLASH) at++;
      } else if (byte === OPEN_ARRAY || byte === OPEN_OBJECT) depth++;
      else if (byte === CLOSE_ARRAY || byte === CLOSE_OBJECT) {
        if (--depth === 0) last = at + 1;
      } else if (byte === COMMA && depth === 0) last = at;
    }
    this.at = last;
    return last > from;
  }

  /** Says what it passed. */
  skipValue(): { containers: number; commas: number } {
    const passed = { containers: 0, commas: 0 };
    for (let depth = 0; ;) {
      const byte = this.peek();
      const closes = byte === CLOSE_ARRAY || byte === CLOSE_OBJECT;
      if (depth === 0 && (closes || byte === COMMA || byte === COLON)) return passed;
      this.at++;
      if (byte === QUOTE) this.skipText();
      else if (byte === COMMA) passed.commas++;
      else if (closes) depth--;
      else if (byte === OPEN_ARRAY || byte === OPEN_OBJECT) {
        depth++;
        passed.containers++;
      }
      if (depth === 0 && (closes || byte === QUOTE)) return passed;
    }
  }

  /** Reads an array of strings, and gives where the text of each lies between its quotes. */
  strings(take: (start: number, length: number) => void): void {
    this.expect(OPEN_ARRAY);
    if (this.accept(CLOSE_ARRAY)) return;
    do {
      this.expect(QUOTE);
      const from = this.offset;
      this.skipText();
      take(from, this.offset - from - 1);
    } while (this.accept(COMMA));
    this.expect(CLOSE_ARRAY);
  }

  /** Reads an array of whole numbers, `width` to a record. Only one of width 1 may be nested. */
  records(width: number, take: TakeRecords): void {
    this.expect(OPEN_ARRAY);
    const values = new Float64Array(WINDOW_BYTES + width);
    let count = 0;
    for (this.depth = 1; this.depth > 0;) {
      this.seek(this.offset);
      // The last digits may be only the start of a number.
      let limit = this.end;
      while (limit > 0 && (isDigit(this.bytes[limit - 1]) || this.bytes[limit - 1] === MINUS)) limit--;
      if (limit === 0) throw this.end < WINDOW_BYTES ? new EndOfFile() : this.unexpected();
      count = this.scanNumbers(values, count, limit, width === 1);
      const whole = count - (count % width);
      take(values, whole);
      values.copyWithin(0, whole, count);
      count -= whole;
    }
    if (count > 0)
      throw damaged(`the array that ends at byte ${formatCount(this.offset)} lacks some numbers`);
  }

  /** Passes an array of numbers without checking them, many times faster than `skipValue`. */
  skipRecords(): void {
    this.expect(OPEN_ARRAY);
    for (; ; this.at = this.end, this.refill()) {
      const close = this.bytes.indexOf(CLOSE_ARRAY, this.at);
      if (close < 0 || close >= this.end) continue;
      this.at = close + 1;
      return;
    }
  }

  private scanNumbers(values: Float64Array, from: number, limit: number, mayNest: boolean): number {
    const { bytes } = this;
    let count = from;
    let at = 0;
    while (at < limit) {
      let byte = bytes[at++];
      let value = byte - 48;
      if (isDigit(byte)) {
        while (isDigit((byte = bytes[at++]))) value = value * 10 + (byte - 48);
        values[count++] = value;
        if (byte === 44) continue;
      }
      if (byte === COMMA || isSpace(byte)) continue;
      if (byte === CLOSE_ARRAY) {
        if (--this.depth === 0) break;
        values[count++] = CLOSES;
      } else if (byte === OPEN_ARRAY && mayNest) {
        this.depth++;
        values[count++] = OPENS;
      } else if (byte === MINUS && at < limit && isDigit(bytes[at])) {
        // V8 writes an index above 2^31 as if it had a sign.
        for (value = 0; isDigit(bytes[at]); at++) value = value * 10 + (bytes[at] - 48);
        values[count++] = -value >>> 0;
      } else {
        this.at = at - 1;
        throw this.unexpected();
      }
    }
    this.at = at;
    return count;
  }

  /** From just after a string's opening quote to just after its closing one. */
  private skipText(): void {
    const { bytes } = this;
    for (; ; this.refill()) {
      let { at } = this;
      for (const { end } = this; at < end; at++) {
        const byte = bytes[at];
        if (byte === BACKSLASH) at++;
        else if (byte === QUOTE) {
          this.at = at + 1;
          return;
        }
      }
      this.at = at;
    }
  }

  private refill(): void {
    if (this.offset >= this.file.size) throw new EndOfFile();
    this.seek(this.offset);
  }

  private peek(): number {
    for (; ; this.at++) {
      if (this.at >= this.end) this.refill();
      if (!isSpace(this.bytes[this.at])) return this.bytes[this.at];
    }
  }

  private accept(byte: number): boolean {
    const isNext = this.peek() === byte;
    if (isNext) this.at++;
    return isNext;
  }

  private expect(byte: number): void {
    if (!this.accept(byte)) throw this.unexpected();
  }

  private unexpected(): InputError {
    return damaged(`byte ${formatCount(this.offset)} does not belong there`);
  }
}
