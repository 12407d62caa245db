// The values in a recording. Integers have 7 bits in a byte, low bits first, and a ninth byte has all 8.
import { InputError } from '../../../shared/input/problems.ts';

/** Of a constant. One that a number cannot hold exactly is its bytes. */
export type Key = number | string;

const STRING = { null: 0, empty: 1, constant: 2, utf8: 3, characters: 4, latin1: 5 };
const LAST_SCALE = 2 ** 56;

export const damaged = (cause: string): InputError =>
  new InputError(`it is damaged: ${cause}. Copy it again.`);

export class Reader {
  readonly bytes: Buffer;
  at: number;
  /** Of the record that is being read. */
  end: number;

  constructor(bytes: Buffer, at = 0, end = bytes.length) {
    this.bytes = bytes;
    this.at = at;
    this.end = end;
  }

  /** Without a sign, so a negative one is very large. Past the end of the bytes it is 0, so callers check `at`. */
  integer(): number {
    const { bytes } = this;
    let { at } = this;
    let byte = bytes[at++];
    let value = byte & 0x7f;
    for (let scale = 0x80; byte >= 0x80; scale *= 0x80) {
      byte = bytes[at++];
      if (scale === LAST_SCALE) {
        value += (byte & 0xff) * scale;
        break;
      }
      value += (byte & 0x7f) * scale;
    }
    this.at = at;
    return value;
  }

  skipIntegers(count: number): void {
    const { bytes } = this;
    let { at } = this;
    for (let left = count; left > 0; left--) {
      const last = at + 8;
      while (bytes[at] >= 0x80 && at < last) at++;
      at++;
    }
    this.at = at;
  }

  key(): Key {
    const start = this.at;
    const value = this.integer();
    return value <= Number.MAX_SAFE_INTEGER ? value : this.bytes.toString('latin1', start, this.at);
  }

  /** Of things that take a byte or more each. */
  count(): number {
    const count = this.integer();
    if (count > this.end - this.at) throw damaged('a list runs past the end of its record');
    return count;
  }

  /** `constant` looks up one that is kept in the pool of strings. */
  string(constant: (key: Key) => string = () => ''): string {
    const encoding = this.bytes[this.at++];
    if (encoding === STRING.null || encoding === STRING.empty) return '';
    if (encoding === STRING.constant) return constant(this.key());
    const length = this.count();
    if (encoding === STRING.characters) {
      let text = '';
      for (let left = length; left > 0; left--) text += String.fromCharCode(this.integer());
      return text;
    }
    if (encoding !== STRING.utf8 && encoding !== STRING.latin1)
      throw damaged('a string has no known encoding');
    return this.bytes.toString(encoding === STRING.utf8 ? 'utf8' : 'latin1', this.at, (this.at += length));
  }

  skipString(): void {
    const encoding = this.bytes[this.at++];
    if (encoding === STRING.constant) this.skipIntegers(1);
    else if (encoding > STRING.constant) {
      const length = this.count();
      if (encoding === STRING.characters) this.skipIntegers(length);
      else this.at += length;
    }
  }
}
