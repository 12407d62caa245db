import { unlessDamaged } from '../../../shared/input/problems.ts';
import { type Elf, PF_X, type Section, SHF_EXECINSTR, SHT_NOBITS } from '../../debuginfo/elf.ts';
import { SHT_DYNSYM } from '../../debuginfo/symbols.ts';
import { sliceOf } from '../../io/byte-sources.ts';
import { type AddressRange, byStart, rangeAt } from '../../target/module.ts';

const STUB_SECTIONS = ['.plt', '.plt.sec', '.plt.got', '.iplt'];
const ET_EXEC = 2;

export interface CodeRange extends AddressRange {
  fileOffset: number;
  /** It is a procedure linkage table, whose stubs may lead anywhere. */
  isStubs: boolean;
  /** It is the one whose first entry binds symbols for the others. */
  isLazy: boolean;
}

/** A module's code, by the addresses stated in its file. */
export class CodeBytes {
  readonly elf: Elf;
  readonly sections: Section[];
  /** Sorted. Its executable sections or, without those, segments. */
  readonly ranges: CodeRange[];
  /** It is not position-independent, so a plain number in it may be an address. */
  readonly isFixed: boolean;

  constructor(elf: Elf) {
    // A program runs without section headers, so they may be missing or damaged.
    const all = unlessDamaged(() => elf.sections) ?? [];
    const stubs = STUB_SECTIONS.map((name) => unlessDamaged(() => elf.section(name)));
    const code = all.filter(({ flags, type }) => flags & SHF_EXECINSTR && type !== SHT_NOBITS);
    const range = (start: number, fileOffset: number, size: number, table = -1): CodeRange => {
      const end = start + sliceOf(elf.source, fileOffset, size).size;
      const isLazy = table === 0 && all.some(({ type }) => type === SHT_DYNSYM);
      return { start, end, fileOffset, isStubs: table >= 0, isLazy };
    };
    const ranges =
      code.length > 0
        ? code.map((part) => range(part.address, part.fileOffset, part.size, stubs.indexOf(part)))
        : elf.loads
            .filter(({ flags }) => flags & PF_X)
            .map((part) => range(part.address, part.fileOffset, part.fileSize));
    this.elf = elf;
    this.sections = all;
    this.ranges = ranges.filter(({ start, end }) => end > start && Number.isSafeInteger(end)).sort(byStart);
    this.isFixed = elf.type === ET_EXEC;
  }

  rangeAt(address: number): CodeRange | undefined {
    return rangeAt(this.ranges, address);
  }

  /** With zeros wherever there is no code. */
  read(address: number, length: number): Buffer {
    const bytes = Buffer.alloc(length);
    for (const { start, end, fileOffset } of this.ranges) {
      const [from, to] = [Math.max(start, address), Math.min(end, address + length)];
      if (from < to)
        this.elf.source.readInto(bytes.subarray(from - address, to - address), fileOffset + from - start);
    }
    return bytes;
  }
}

export const PAGE_BYTES = 2 ** 13;
const PAGE_SLOTS = 64;

/** A fixed number of pages of code, of any modules, in the form that a decoder wants. */
export class Pages<Page> {
  private readonly slots = new Array<{ code: CodeBytes; start: number; page: Page } | undefined>(PAGE_SLOTS);
  private readonly open: (code: CodeBytes, start: number) => Page;
  private readonly close?: (page: Page) => void;

  constructor(open: (code: CodeBytes, start: number) => Page, close?: (page: Page) => void) {
    this.open = open;
    this.close = close;
  }

  /** `start` is a multiple of `PAGE_BYTES`. */
  at(code: CodeBytes, start: number): Page {
    const index = (start / PAGE_BYTES) & (PAGE_SLOTS - 1);
    const slot = this.slots[index];
    if (slot?.code === code && slot.start === start) return slot.page;
    const page = this.open(code, start);
    if (slot) this.close?.(slot.page);
    this.slots[index] = { code, start, page };
    return page;
  }
}
