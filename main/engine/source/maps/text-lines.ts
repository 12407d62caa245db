import { firstIndex } from '../../../../shared/util/binary-search.ts';

/** JavaScript's own line terminators. */
const LINE_END = /\r\n?|[\n\u2028\u2029]/g;

/** Turns lines and columns into offsets, and back. All count from 0. */
export class TextLines {
  readonly text: string;
  readonly #starts = [0];

  constructor(text: string) {
    this.text = text;
    for (const ends = new RegExp(LINE_END); ends.test(text);) this.#starts.push(ends.lastIndex);
  }

  /** Null for a place that the text does not have. */
  offsetOf(line: number, column: number): number | null {
    const offset = this.#starts[line] + column;
    return column >= 0 && offset < (this.#starts.at(line + 1) ?? this.text.length) ? offset : null;
  }

  placeOf(offset: number): [line: number, column: number] {
    const line = firstIndex(this.#starts.length, (at) => this.#starts[at] > offset) - 1;
    return [line, offset - this.#starts[line]];
  }
}
