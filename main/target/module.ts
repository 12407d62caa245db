import { baseName } from '../../shared/text/format.ts';
import { firstIndex } from '../../shared/util/binary-search.ts';
import { type Elf, PF_W, PF_X } from '../debuginfo/elf.ts';
import { SymbolTable } from '../debuginfo/symbols.ts';
import type { InputFile } from '../io/input-file.ts';
import type { Region } from './memory.ts';

export interface AddressRange {
  start: number;
  end: number;
}

/** What a dump says about an executable or library that was loaded. */
export interface ModuleRecord extends AddressRange {
  /** On the machine where it ran. Untrusted. */
  path: string;
  isExecutable: boolean;
  /** Some dumps keep only its first 16 bytes. */
  buildId: string | null;
  /** Run-time addresses that a file must agree with, for a dump that has little else to check it by. */
  entry?: number;
  dynamic?: number;
}

/** The path of the library that the kernel supplies, which has no file. */
export const VDSO = '[vdso]';

export const byStart = (a: AddressRange, b: AddressRange): number => a.start - b.start;

/** A module whose file was found, and is the one that was loaded. */
export class Module implements AddressRange {
  readonly record: ModuleRecord;
  readonly file: InputFile;
  readonly elf: Elf;
  readonly name: string;
  /** Run-time address minus the address stated in the file. */
  readonly bias: number;
  readonly start: number;
  readonly end: number;
  readonly code: AddressRange[];
  /** Initialised and zero-initialised variables. */
  readonly data: AddressRange[];
  readonly bss: AddressRange[];
  private symbolCache?: SymbolTable;

  constructor(record: ModuleRecord, file: InputFile, elf: Elf) {
    this.record = record;
    this.file = file;
    this.elf = elf;
    this.name = baseName(record.path);
    const { loads } = elf;
    this.bias = record.start - (loads[0].address - loads[0].fileOffset);
    const placed = loads.map(({ flags, address, fileSize, memorySize }) => {
      const start = this.bias + address;
      return { flags, start, stored: start + fileSize, end: start + memorySize };
    });
    const writable = placed.filter(({ flags }) => flags & PF_W);
    this.start = record.start;
    this.end = placed.reduce((last, { end }) => Math.max(last, end), this.start);
    this.code = placed.filter(({ flags }) => flags & PF_X);
    this.data = writable.map(({ start, stored }) => ({ start, end: stored }));
    this.bss = writable.map(({ stored, end }) => ({ start: stored, end }));
  }

  get symbols(): SymbolTable {
    return (this.symbolCache ??= new SymbolTable(this.elf));
  }

  addressOf(symbol: string): number | null {
    const stated = this.symbols.addressOf(symbol);
    return stated === null ? null : stated + this.bias;
  }

  /** The file's segments where they were loaded: either the read-only ones or the writable ones. */
  regions(writable: boolean): Region[] {
    return this.elf.loads
      .filter(({ flags }) => Boolean(flags & PF_W) === writable)
      .map(({ address, fileSize, fileOffset }) => ({
        start: this.bias + address,
        end: this.bias + address + fileSize,
        source: this.file,
        offset: fileOffset,
      }));
  }
}

/** The range that holds an address, among ranges that are sorted and do not overlap. */
export function rangeAt<R extends AddressRange>(ranges: readonly R[], address: number): R | undefined {
  const range = ranges.at(firstIndex(ranges.length, (index) => ranges[index].end > address));
  return range && range.start <= address ? range : undefined;
}
