// The string table stays in the file: it can be larger than any string or buffer may be.
import { FileWindow } from '../../io/file-window.ts';
import type { ByteSource } from '../../io/input-file.ts';
import { IntList, resized } from '../../models/columns.ts';
import type { TextsBuilder } from '../../models/texts.ts';

/** No name is read beyond this. V8 itself cuts strings at 1,024 characters unless told otherwise. */
export const MAX_TEXT_BYTES = 8192;
const WINDOW_BYTES = 2 * MAX_TEXT_BYTES;
/** Only this much is read after a long seek, since the strings that follow are unlikely to be wanted. */
const LEAP_BYTES = 512;
const BACKSLASH = 0x5c;
const IN_WORD = new Uint8Array(256).map((_, byte) => Number(/[\w /-]/.test(String.fromCharCode(byte))));

/** Stands for a string that the end of the file took with it. */
export const LOST = '(name lost)';

const ESCAPES: Record<string, string> = { b: '\b', f: '\f', n: '\n', r: '\r', t: '\t' };

/** Unlike JSON.parse, this takes a string that stops anywhere. */
export const unescaped = (raw: string): string =>
  raw.replace(/\\(?:u([\da-fA-F]{4})|(.))/g, (_, hex: string | undefined, letter: string) =>
    hex ? String.fromCharCode(parseInt(hex, 16)) : (ESCAPES[letter] ?? letter),
  );

export class Strings {
  private starts = new Float64Array(1024);
  private readonly lengths = new IntList();
  private readonly window: FileWindow;

  constructor(file: ByteSource) {
    this.window = new FileWindow(file, WINDOW_BYTES);
  }

  get count(): number {
    return this.lengths.length;
  }

  add(start: number, length: number): void {
    if (this.count === this.starts.length) this.starts = resized(this.starts, this.count * 2);
    this.starts[this.count] = start;
    this.lengths.push(Math.min(length, MAX_TEXT_BYTES));
  }

  /** Where it is in the file; 0 if it is lost. */
  startOf(index: number): number {
    return index < this.count ? this.starts[index] : 0;
  }

  /** In bytes, as it is spelt in the file. */
  lengthOf(index: number): number {
    return index < this.count ? this.lengths.values[index] : 0;
  }

  text(index: number): string {
    if (index >= this.count) return LOST;
    const at = this.load(index);
    return unescaped(this.window.bytes.toString('utf8', at, at + this.lengthOf(index)));
  }

  /** A test that reads each string once at most. */
  tester(test: (text: string) => boolean): (index: number) => boolean {
    const [UNKNOWN, NO, YES] = [0, 1, 2];
    const answers = new Uint8Array(this.count);
    return (index) => {
      if (index >= answers.length) return false;
      if (answers[index] === UNKNOWN) answers[index] = test(this.text(index)) ? YES : NO;
      return answers[index] === YES;
    };
  }

  /** It has only ASCII letters, digits, spaces and `_/-`. There can be millions to ask about, so it makes no string. */
  isPlainWords(index: number): boolean {
    const start = this.load(index);
    const { bytes } = this.window;
    for (let at = start, end = start + this.lengthOf(index); at < end; at++)
      if (IN_WORD[bytes[at]] === 0) return false;
    return true;
  }

  copyTo(texts: TextsBuilder, index: number): number {
    const start = this.load(index);
    const end = start + this.lengthOf(index);
    const { bytes } = this.window;
    for (let at = start; at < end; at++) if (bytes[at] === BACKSLASH) return texts.add(this.text(index));
    return texts.addBytes(bytes, start, end);
  }

  /** Returns where in the window the string starts. */
  private load(index: number): number {
    const start = this.starts[index];
    const length = this.lengthOf(index);
    const { window } = this;
    if (window.lacks(start, length)) {
      const isNext = start >= window.start && start < window.end + WINDOW_BYTES;
      window.move(start, isNext ? WINDOW_BYTES : Math.max(length, LEAP_BYTES));
    }
    return start - window.start;
  }
}
