// The record in which Go's linker says where the parts of a program are: `runtime.moduledata`.
import { readRange, readU64 } from '../../io/input-file.ts';
import type { Elf } from '../elf.ts';
import { storedSection } from '../sections.ts';

/** Starts a pclntab of Go 1.20 or later. */
const MAGIC = 0xfffffff1;
const MAX_HEADER_BYTES = 256;
const R_RELATIVE = [8, 1027];
const RELA_BYTES = 24;

/** By the number of the word. A slice takes three. */
const WORDS = {
  pcHeader: 0,
  funcnametab: 1,
  cutab: 4,
  filetab: 7,
  pctab: 10,
  pclntable: 13,
  text: 22,
  etext: 23,
  noptrdata: 24,
  enoptrdata: 25,
  data: 26,
  edata: 27,
  bss: 28,
  ebss: 29,
  noptrbss: 30,
  enoptrbss: 31,
  gcdata: 35,
  gcbss: 36,
  types: 37,
  etypes: 38,
  rodata: 39,
  gofunc: 40,
};
const MAX_WORDS = 50;

/** Addresses are those stated in the file. `pclntableBytes` is a length. */
export type ModuleData = Record<keyof typeof WORDS | 'address' | 'pclntableBytes', number>;

export const isGo = (elf: Elf): boolean => storedSection(elf, '.go.buildinfo') !== undefined;

/** `go1.24.3`, which follows a header of 32 bytes and its length. */
export function goVersion(elf: Elf): string | null {
  const section = storedSection(elf, '.go.buildinfo');
  const head = section && readRange(elf.source, section.fileOffset, Math.min(section.size, 128));
  return (head && /go1\.\d+(?:\.\d+|rc\d+)?/.exec(head.toString('latin1', 33, 33 + head[32]))?.[0]) ?? null;
}

/** What the file has at a stated address, up to the end of its segment. */
export function bytesAt(elf: Elf, address: number, length: number): Buffer {
  const load = elf.loads.find((one) => address >= one.address && address < one.address + one.fileSize);
  if (!load) return Buffer.alloc(0);
  const offset = address - load.address;
  return readRange(elf.source, load.fileOffset + offset, Math.min(length, load.fileSize - offset));
}

/** lld leaves a position-independent program's pointers to the loader. */
function relocate(elf: Elf, bytes: Buffer, address: number): Buffer {
  const section = storedSection(elf, '.rela.dyn');
  const table = section ? elf.contents(section) : Buffer.alloc(0);
  for (let at = 0; at + RELA_BYTES <= table.length; at += RELA_BYTES) {
    const offset = readU64(table, at) - address;
    if (offset >= 0 && offset < bytes.length && R_RELATIVE.includes(table.readUInt32LE(at + 8)))
      table.copy(bytes, offset, at + 16, at + RELA_BYTES);
  }
  return bytes;
}

function search(elf: Elf, bytes: Buffer, address: number): ModuleData | null {
  for (let at = 0; at + MAX_WORDS * 8 <= bytes.length; at += 8) {
    const [header, names] = [readU64(bytes, at), readU64(bytes, at + 8)];
    if (names <= header || names > header + MAX_HEADER_BYTES) continue;
    const word = (index: number): number => readU64(bytes, at + index * 8);
    if (word(2) !== word(3) || word(2) === 0) continue;
    const magic = bytesAt(elf, header, 4);
    if (magic.length < 4 || magic.readUInt32LE(0) !== MAGIC) continue;
    const found = Object.fromEntries(Object.entries(WORDS).map(([name, index]) => [name, word(index)]));
    // From 1.27, a length follows `types`, and two more follow `etypes`.
    const moved = found.etypes < found.types && { etypes: word(39), rodata: word(42), gofunc: word(43) };
    return { ...found, ...moved, address: address + at, pclntableBytes: word(14) } as ModuleData;
  }
  return null;
}

/** It has no symbol in a stripped program, so it is known by its pointers into the pclntab. */
export function findModuleData(elf: Elf): ModuleData | null {
  const section = storedSection(elf, '.go.module') ?? storedSection(elf, '.noptrdata');
  if (!section) return null;
  // The record may end its section.
  const bytes = Buffer.concat([elf.contents(section), Buffer.alloc(MAX_WORDS * 8)]);
  const { address } = section;
  return search(elf, bytes, address) ?? search(elf, relocate(elf, bytes, address), address);
}
