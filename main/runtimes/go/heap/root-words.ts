// The live pointers outside the heap: in globals, and on goroutines' stacks.
import { firstIndex } from '../../../../shared/util/binary-search.ts';
import type { AddressRange } from '../../../target/module.ts';
import { type GoProcess, WORD } from '../process.ts';
import { forEachBit } from './masks.ts';

const MAX_MODULES = 1000;

/** The addresses of the live pointers in a stretch of memory. Each is given to one holder. */
export class RootWords implements AddressRange {
  readonly start: number;
  readonly end: number;
  private readonly words: number[];
  private readonly isTaken: boolean[];

  constructor({ start, end }: AddressRange, words: number[]) {
    [this.start, this.end] = [start, end];
    this.words = words.sort((a, b) => a - b).filter((word, at) => word !== words[at - 1]);
    this.isTaken = this.words.map(() => false);
  }

  has(word: number): boolean {
    return this.words[this.indexFrom(word)] === word;
  }

  /** Those in a range that no other holder has taken. */
  take(start: number, end: number): number[] {
    const { words, isTaken } = this;
    const taken: number[] = [];
    for (let at = this.indexFrom(start); at < words.length && words[at] < end; isTaken[at++] = true)
      if (!isTaken[at]) taken.push(words[at]);
    return taken;
  }

  private indexFrom(address: number): number {
    return firstIndex(this.words.length, (at) => this.words[at] >= address);
  }
}

/** Of the executable and of its plugins. */
export function globalWords({ memory, module, types }: GoProcess): RootWords[] {
  const sections = ['data', 'edata', 'bss', 'ebss', 'gcdatamask.bytedata', 'gcbssmask.bytedata'] as const;
  const fields = types.offsets('moduledata', 'next', ...sections);
  const [found, records] = [[] as RootWords[], new Set([module.address])];
  for (const record of records) {
    const field = (name: keyof typeof fields): number => memory.word(record + fields[name]);
    for (const name of ['data', 'bss'] as const) {
      const [start, words] = [field(name), [] as number[]];
      const bytes = Math.max(0, Math.min(field(`e${name}`) - start, memory.extent(start)));
      forEachBit(memory, field(`gc${name}mask.bytedata`), bytes / WORD, (bit) => {
        if (memory.word(start + bit * WORD) !== 0) words.push(start + bit * WORD);
      });
      found.push(new RootWords({ start, end: start + bytes }, words));
    }
    if (field('next') !== 0 && records.size < MAX_MODULES) records.add(field('next'));
  }
  return found;
}
