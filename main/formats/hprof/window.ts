import { InputError } from '../../../shared/input/problems.ts';
import type { ByteSource } from '../../io/input-file.ts';

const WORD = 2 ** 32;
const EXACT_HIGH_WORDS = 2 ** 20;
/** A number cannot hold every 64-bit id, so from here on an id's high word is replaced by a smaller one. */
export const FIRST_ALIAS = EXACT_HIGH_WORDS * WORD;

/** A movable view of part of a dump. Numbers in it are big-endian. */
export class FileWindow {
  readonly source: ByteSource;
  readonly idSize: number;
  bytes: Buffer;
  view: DataView;
  private start = 0;
  private end = 0;
  private readonly aliases: Map<number, number>;

  constructor(source: ByteSource, idSize: number, capacity: number, aliases = new Map<number, number>()) {
    this.source = source;
    this.idSize = idSize;
    this.aliases = aliases;
    this.bytes = Buffer.alloc(capacity);
    this.view = new DataView(this.bytes.buffer);
  }

  /** Another view that gives the same numbers for the same ids. */
  sibling(capacity: number): FileWindow {
    return new FileWindow(this.source, this.idSize, capacity, this.aliases);
  }

  /**
   * Brings a range into view and returns its index there. Bytes past the end of the file are arbitrary,
   * so a caller checks that a record ends in time before trusting it.
   */
  load(offset: number, length: number): number {
    if (offset < this.start || offset + length > this.end) this.move(offset, length);
    return (offset - this.start) | 0;
  }

  u32(at: number): number {
    return this.view.getUint32(at);
  }

  id(at: number): number {
    const first = this.view.getUint32(at);
    if (this.idSize === 4) return first;
    return (first < EXACT_HIGH_WORDS ? first : this.alias(first)) * WORD + this.view.getUint32(at + 4);
  }

  idAt(offset: number): number {
    return this.id(this.load(offset, this.idSize));
  }

  private move(offset: number, length: number): void {
    if (length > this.bytes.length) {
      this.bytes = Buffer.alloc(length);
      this.view = new DataView(this.bytes.buffer);
    }
    this.source.readInto(this.bytes.subarray(0, Math.max(0, this.source.size - offset)), offset);
    this.start = offset;
    this.end = offset + this.bytes.length;
  }

  private alias(highWord: number): number {
    let alias = this.aliases.get(highWord);
    if (alias === undefined) {
      if (this.aliases.size === EXACT_HIGH_WORDS)
        throw new InputError('it is damaged: its ids are scattered over more memory than any machine has.');
      this.aliases.set(highWord, (alias = EXACT_HIGH_WORDS + this.aliases.size));
    }
    return alias;
  }
}
