// Notes the unboxed words of closures that may be addresses of C memory. GHC does not say which words are.
import type { Site } from '../../models/heap.ts';
import type { Memory } from '../../target/memory.ts';
import { type AddressRange, rangeAt } from '../../target/module.ts';
import type { ForeignWords } from '../process-heap.ts';
import type { Info } from './info-tables.ts';
import { joinHalves } from './layout.ts';

const WITH_ADDRESS = /^(?:ByteString|LazyByteString\.Chunk|Ptr|ForeignPtr|C_FINALIZER_LIST)$/;
/** Their words are numbers, sizes and keys, so one of 32 bits that looks like an address does so by chance. */
const WITHOUT_ADDRESS = /^(?:(?:Int|Word)\d*|Char|Double|Float|Integer|Natural|Text)$/;

const [UNKNOWN, NUMBERS, EITHER, ADDRESSES] = [0, 1, 2, 3];

function wordsOf({ name, category }: Site): number {
  if (WITH_ADDRESS.test(name)) return ADDRESSES;
  return category === 'collection' || WITHOUT_ADDRESS.test(name) ? NUMBERS : EITHER;
}

export class AddressWords {
  private readonly memory: Memory;
  private readonly foreign: AddressRange[];
  private readonly found: ForeignWords;
  private readonly lowest: number;
  private readonly highest: number;
  /** By `Info.index`. */
  private readonly kinds: number[] = [];

  constructor(memory: Memory, foreign: AddressRange[], found: ForeignWords) {
    this.memory = memory;
    this.foreign = foreign;
    this.found = found;
    this.lowest = foreign.at(0)?.start ?? Infinity;
    this.highest = foreign.at(-1)?.end ?? 0;
  }

  note(holder: number, word: number, isPointer = false): void {
    if (word >= this.lowest && word < this.highest && rangeAt(this.foreign, word))
      this.found.add(holder, word, isPointer);
  }

  /** The unboxed words of a closure, which start `first` halves into a page. */
  noteFields(holder: number, page: number, first: number, info: Info, site: Site): void {
    const { kinds, memory } = this;
    while (kinds.length <= info.index) kinds.push(UNKNOWN);
    const kind = (kinds[info.index] ||= wordsOf(site));
    for (let at = first, end = first + 2 * info.nonPointers; at < end; at += 2) {
      const high = memory.half(page, at + 1);
      if (high !== 0 || kind !== NUMBERS)
        this.note(holder, joinHalves(memory.half(page, at), high), kind === ADDRESSES);
    }
  }
}
