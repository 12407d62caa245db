// Each module compiled with -finfo-table-map has static records of its info tables. The runtime unlinks
// them at the first look-up but leaves them in place, so they are found by their shape.
import { zstdDecompressSync } from 'node:zlib';
import { lazy } from '../../../../shared/util/lazy.ts';
import { readCString } from '../../../io/input-file.ts';
import { memoize } from '../../../models/memoize.ts';
import type { Memory } from '../../../target/memory.ts';
import { type AddressRange, rangeAt } from '../../../target/module.ts';
import { type IpeFormat, WORD } from '../layout.ts';
import { type ProvenanceStrings, splitPlace } from '../provenance.ts';

/** Entries that lie together, usually one module's. */
export interface IpeNode {
  count: number;
  info(index: number): number;
  /** Null if they were compressed, and are damaged. */
  strings(index: number): ProvenanceStrings | null;
}

interface Program {
  memory: Memory;
  data: AddressRange[];
  isCode: (address: number) => boolean;
  /** Entries share most of their strings, so each is read once. */
  textAt: (address: number) => string;
}

/** Runs on every word of a program's data, so its first tests read nothing far away. */
type NodeReader = (program: Program, node: number) => (IpeNode & { bytes: number }) | null;

const MAX_ENTRIES = 1 << 24;
const MAX_STRING_TABLE_BYTES = 1 << 28;
const LOWEST_ADDRESS = 0x10000;
const ZSTD_MAGIC = Buffer.from([0x28, 0xb5, 0x2f, 0xfd]);

const isClosureType = (text: string): boolean => /^\d{1,2}$/.test(text);

/** No node, only entries of seven pointers: info, table name, closure type, type, label, module, location. */
const pointerEntries: NodeReader = ({ memory, data, isCode, textAt }, first) => {
  const entryBytes = 7 * WORD;
  const word = (index: number, field: number): number =>
    memory.word(first + index * entryBytes + field * WORD);
  const text = (index: number, field: number): string => textAt(word(index, field));
  const isEntry = (index: number): boolean => {
    for (let field = 1; field < 7; field++) {
      if (word(index, field) < LOWEST_ADDRESS || rangeAt(data, word(index, field))) return false;
    }
    return isCode(word(index, 0)) && isClosureType(text(index, 2));
  };
  let count = 0;
  while (isEntry(count)) count++;
  if (count === 0) return null;
  return {
    count,
    bytes: count * entryBytes,
    info: (index) => word(index, 0),
    strings: (index) => {
      const { file, span } = splitPlace(text(index, 6));
      return { type: text(index, 3), label: text(index, 4), unit: '', module: text(index, 5), file, span };
    },
  };
};

/**
 * Next, strings, count, then entries of an info pointer and string offsets: table name, closure type, type, label,
 * module and the place. That is one string from GHC 9.4.3, and from 9.6 a file, a span and padding.
 */
function inlineEntries(place: 'joined' | 'split'): NodeReader {
  const entryBytes = place === 'joined' ? 32 : 40;
  return ({ memory, data, isCode, textAt }, node) => {
    const count = memory.word(node + 2 * WORD);
    const entries = node + 3 * WORD;
    if (count === 0 || count > MAX_ENTRIES || (place === 'split' && memory.u32(entries + 36) !== 0))
      return null;
    const table = memory.word(node + WORD);
    // Static constructors have this shape too, but point to one another rather than to constants.
    if (rangeAt(data, table)) return null;
    if (!memory.has(table) || !isCode(memory.word(entries)) || !memory.has(entries, count * entryBytes))
      return null;
    const text = (index: number, field: number): string =>
      textAt(table + memory.u32(entries + index * entryBytes + WORD + field * 4));
    if (!isClosureType(text(0, 1)) || !isClosureType(text(count - 1, 1))) return null;
    return {
      count,
      bytes: 3 * WORD + count * entryBytes,
      info: (index) => memory.word(entries + index * entryBytes),
      strings: (index) => {
        const [type, label, module, file] = [2, 3, 4, 5].map((field) => text(index, field));
        const where = place === 'joined' ? splitPlace(file) : { file, span: text(index, 6) };
        return { type, label, unit: '', module, ...where };
      },
    };
  };
}

const NODE = { compressed: 8, count: 16, infos: 24, entries: 32, strings: 48, unit: 64, module: 68 };

/** `field` holds the address of one zstd frame, and the word after it the unpacked size. */
function unpack(memory: Memory, field: number): Buffer | null {
  const size = memory.word(field + WORD);
  if (size > MAX_STRING_TABLE_BYTES) return null;
  // The frame's own length is not recorded. This is zstd's bound, and reading stops at the frame's end.
  const frame = memory.bytes(memory.word(field), size + Math.ceil(size / 128) + 128);
  try {
    const bytes = zstdDecompressSync(frame, { maxOutputLength: size });
    return bytes.length === size ? bytes : null;
  } catch {
    return null;
  }
}

interface Tables {
  entryField(offset: number): number;
  text(offset: number): string;
}

function tablesOf({ memory, textAt }: Program, node: number, compressed: boolean): Tables | null {
  if (!compressed) {
    return {
      entryField: (offset) => memory.u32(memory.word(node + NODE.entries) + offset),
      text: (offset) => textAt(memory.word(node + NODE.strings) + offset),
    };
  }
  const entries = unpack(memory, node + NODE.entries);
  const strings = unpack(memory, node + NODE.strings);
  if (!entries || !strings) return null;
  return {
    entryField: (offset) => entries.readUInt32LE(offset),
    text: (offset) => readCString(strings, offset),
  };
}

/**
 * Next, compressed, count, info pointers, entries, their bytes, strings, their bytes. On first use the
 * runtime points a compressed node at unpacked copies, and clears its flag.
 */
function separateEntries(moduleIn: 'entry' | 'node'): NodeReader {
  const entryBytes = moduleIn === 'entry' ? 32 : 24;
  return (program, node) => {
    const { memory, isCode } = program;
    const count = memory.word(node + NODE.count);
    if (count === 0 || memory.word(node + NODE.entries + WORD) !== count * entryBytes) return null;
    const flag = memory.word(node + NODE.compressed);
    const infos = memory.word(node + NODE.infos);
    const entries = memory.word(node + NODE.entries);
    if (flag > 1 || !memory.has(infos, count * WORD) || !isCode(memory.word(infos))) return null;
    const isWhole = flag
      ? memory.bytes(entries, ZSTD_MAGIC.length).equals(ZSTD_MAGIC)
      : memory.has(entries, count * entryBytes);
    if (!isWhole) return null;
    const tables = lazy(() => tablesOf(program, node, flag === 1));
    return {
      count,
      bytes: NODE.unit,
      info: (index) => memory.word(infos + index * WORD),
      strings: (index) => {
        const found = tables();
        if (!found) return null;
        const text = (field: number): string => found.text(found.entryField(index * entryBytes + field * 4));
        const shared = (offset: number): string => found.text(memory.u32(node + offset));
        const place =
          moduleIn === 'entry'
            ? { unit: '', module: text(4), file: text(5), span: text(6) }
            : { unit: shared(NODE.unit), module: shared(NODE.module), file: text(4), span: text(5) };
        return { type: text(2), label: text(3), ...place };
      },
    };
  };
}

const READERS: Record<IpeFormat, NodeReader> = {
  pointers: pointerEntries,
  'inline-place': inlineEntries('joined'),
  inline: inlineEntries('split'),
  'module-in-entry': separateEntries('entry'),
  'module-in-node': separateEntries('node'),
};

/** `data` is sorted by address. */
export function findIpeNodes(
  memory: Memory,
  data: AddressRange[],
  isCode: (address: number) => boolean,
  formats: IpeFormat[],
): IpeNode[] {
  const program = { memory, data, isCode, textAt: memoize(Infinity, (at: number) => memory.cString(at)) };
  const nodes: IpeNode[] = [];
  for (const read of new Set(formats.map((format) => READERS[format]))) {
    for (const { start, end } of data) {
      for (let at = Math.ceil(start / WORD) * WORD; at < end;) {
        const node = read(program, at);
        if (node) nodes.push(node);
        at += node?.bytes ?? WORD;
      }
    }
  }
  return nodes;
}
