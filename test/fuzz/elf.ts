// Just enough of x86-64 ELF to make a core, and its executable, from pieces of memory.
import { struct, u16, u32, u8, words } from '../main/runtimes/ghc/synthetic.ts';

export type Piece = [address: number, bytes: Buffer];

const [HEADER_BYTES, SEGMENT_BYTES, SECTION_BYTES] = [64, 56, 64];
const [PT_LOAD, PT_NOTE, SHT_SYMTAB, SHT_STRTAB] = [1, 4, 2, 3];
const [NT_PRSTATUS, NT_AUXV, NT_FILE, AT_ENTRY] = [1, 6, 0x46494c45, 9];
const ANY_ACCESS = 7;
/** Below where real programs are loaded. */
const [START, END] = [0x10000, 0x11000];

interface Part {
  type: number;
  bytes: Buffer;
  address?: number;
  link?: number;
}

function elf(type: number, segments: Part[], sections: Part[]): Buffer {
  const sectionsAt = HEADER_BYTES + segments.length * SEGMENT_BYTES;
  let end = sectionsAt + sections.length * SECTION_BYTES;
  const place = ({ length }: Buffer) => (end += length) - length;
  return Buffer.concat([
    struct(
      Buffer.from('\x7fELF\x02\x01\x01'.padEnd(16, '\0')),
      ...[u16(type), u16(62), u32(1), START, HEADER_BYTES, sections.length && sectionsAt, u32(0)],
      ...[HEADER_BYTES, SEGMENT_BYTES, segments.length, SECTION_BYTES, sections.length, 0].map(u16),
    ),
    ...segments.map(({ type, address = 0, bytes }) =>
      struct(u32(type), u32(ANY_ACCESS), place(bytes), address, address, bytes.length, bytes.length, 4),
    ),
    ...sections.map(({ type, link = 0, bytes }) =>
      struct(u32(0), u32(type), 0, 0, place(bytes), bytes.length, u32(link), u32(0), 1, 0),
    ),
    ...[...segments, ...sections].map(({ bytes }) => bytes),
  ]);
}

/** It has these symbols, and no code. */
export function executableOf(symbols: Record<string, number>): Buffer {
  const names = `\0${Object.keys(symbols).join('\0')}\0`;
  const entries = Object.entries(symbols).map(([name, address]) =>
    struct(u32(names.indexOf(`\0${name}\0`) + 1), u8(0x11), u8(0), u16(0xfff1), address, 8),
  );
  const sections = [
    { type: 0, bytes: words(0) },
    { type: SHT_SYMTAB, bytes: Buffer.concat(entries), link: 2 },
    { type: SHT_STRTAB, bytes: Buffer.from(names) },
  ];
  const file = elf(2, [{ type: PT_LOAD, address: START, bytes: words(8) }], sections);
  // The one segment starts at the start of the file.
  return file.fill(0, HEADER_BYTES + 8, HEADER_BYTES + 16);
}

const note = (type: number, data: Buffer) =>
  Buffer.concat([
    struct(u32(5), u32(data.length), u32(type)).subarray(0, 12),
    Buffer.from('CORE\0\0\0\0'),
    data,
  ]);

/** Of a process that runs what `executableOf` gives. */
export function coreOf(pieces: Piece[], threads: { id: number; registers: { rsp: number } }[]): Buffer {
  const notes = Buffer.concat([
    ...threads.map(({ id, registers: { rsp } }) =>
      note(NT_PRSTATUS, struct(words(4), id, words(9 + 16), START, 0, 0, rsp, words(8))),
    ),
    note(NT_AUXV, struct(AT_ENTRY, START, 0, 0)),
    note(NT_FILE, struct(1, END - START, START, END, 0, Buffer.from('/exe\0'))),
  ]);
  const loads = pieces.map(([address, bytes]) => ({ type: PT_LOAD, address, bytes }));
  return elf(4, [{ type: PT_NOTE, bytes: notes }, ...loads], []);
}
