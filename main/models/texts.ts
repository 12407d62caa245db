// Millions of short texts, as two columns: their UTF-8 bytes, four to a word, and where each ends.
import { InputError } from '../../shared/input/problems.ts';
import { IntList } from './columns.ts';

const MAX_BYTES = 2 ** 30;

export interface Texts {
  words: Int32Array;
  ends: Int32Array;
}

/** Numbers texts from 0 in the order that they are added. */
export class TextsBuilder {
  private readonly ends = new IntList();
  private bytes = Buffer.from(new ArrayBuffer(1024));
  private length = 0;

  add(text: string): number {
    this.reserve(Buffer.byteLength(text));
    return this.end(this.bytes.write(text, this.length));
  }

  addEmpty(): number {
    return this.end(0);
  }

  /** Adds UTF-8 without making a string of it. */
  addBytes(source: Uint8Array, start: number, end: number): number {
    this.reserve(end - start);
    const { bytes, length } = this;
    for (let at = start; at < end; at++) bytes[length + at - start] = source[at];
    return this.end(end - start);
  }

  build(): Texts {
    const words = new Int32Array(this.bytes.buffer, 0, Math.ceil(this.length / 4));
    return { words, ends: this.ends.toColumn() };
  }

  private reserve(more: number): void {
    let capacity = this.bytes.length;
    if (this.length + more <= capacity) return;
    if (this.length + more > MAX_BYTES)
      throw new InputError('the names of its references take more than 1 GiB, which is the limit.');
    while (capacity < this.length + more) capacity *= 2;
    this.bytes = Buffer.from(this.bytes.buffer.transfer(capacity));
  }

  private end(added: number): number {
    this.ends.push((this.length += added));
    return this.ends.length - 1;
  }
}

export const allTexts = ({ words, ends }: Texts): IteratorObject<string> =>
  ends.keys().map((index) =>
    textAt(
      index,
      (at) => words[at],
      (at) => ends[at],
    ),
  );

export function textsOf(texts: Iterable<string>): Texts {
  const builder = new TextsBuilder();
  for (const text of texts) builder.add(text);
  return builder.build();
}

/** Reads one text through single values of the two columns. */
export function textAt(index: number, word: (at: number) => number, end: (at: number) => number): string {
  const [from, to] = [index === 0 ? 0 : end(index - 1), end(index)];
  const first = from >> 2;
  // From Node's pool: a typed array of its own would cost several times as much.
  const bytes = Buffer.allocUnsafe(4 * (Math.ceil(to / 4) - first));
  for (let at = 0; at < bytes.length; at += 4) bytes.writeInt32LE(word(first + at / 4), at);
  return bytes.toString('utf8', from & 3, (from & 3) + to - from);
}
