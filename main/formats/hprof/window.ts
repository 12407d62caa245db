import { InputError } from '../../../shared/input/problems.ts';
import { FileWindow } from '../../io/file-window.ts';
import type { ByteSource } from '../../io/input-file.ts';

/** For a pass over the whole dump. It is small enough to stay in the processor's cache. */
export const WINDOW_BYTES = 2 ** 18;

const WORD = 2 ** 32;
const EXACT_HIGH_WORDS = 2 ** 20;
/** A number cannot hold every 64-bit id, so from here on an id's high word is replaced by a smaller one. */
export const FIRST_ALIAS = EXACT_HIGH_WORDS * WORD;

/** A window that reads a dump's big-endian numbers and its ids. */
export class DumpWindow extends FileWindow {
  readonly idSize: number;
  readonly aliases: Map<number, number>;

  constructor(source: ByteSource, idSize: number, capacity: number, aliases = new Map<number, number>()) {
    super(source, capacity);
    this.idSize = idSize;
    this.aliases = aliases;
  }

  /** Another window that gives the same numbers for the same ids. */
  sibling(capacity: number): DumpWindow {
    return new DumpWindow(this.source, this.idSize, capacity, this.aliases);
  }

  u32(at: number): number {
    return this.view.getUint32(at);
  }

  id(at: number): number {
    return this.highWord(at) * WORD + (this.lowWord(at) >>> 0);
  }

  /** An id's two halves are integers, and so are faster to handle than the whole. */
  highWord(at: number): number {
    const word = this.idSize === 4 ? 0 : this.view.getInt32(at);
    return word >>> 0 < EXACT_HIGH_WORDS ? word : this.alias(word);
  }

  lowWord(at: number): number {
    return this.view.getInt32(at + this.idSize - 4);
  }

  idAt(offset: number): number {
    return this.id(this.load(offset, this.idSize));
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
