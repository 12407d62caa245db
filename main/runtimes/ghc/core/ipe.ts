// Each module compiled with -finfo-table-map has one static node. The runtime unlinks the nodes at
// the first look-up but leaves them in place, so they are found by their shape.
import type { Memory } from '../../../target/memory.ts';
import type { AddressRange } from '../../../target/module.ts';
import { WORD } from '../layout.ts';
import type { ProvenanceStrings } from '../provenance.ts';

/** One module's entries. */
export interface IpeNode {
  count: number;
  info(index: number): number;
  strings(index: number): ProvenanceStrings;
}

/** Recognises a node whose third word is `count`. */
type NodeReader = (memory: Memory, node: number, count: number) => IpeNode | null;

const MAX_ENTRIES = 1 << 24;

/** GHC 9.6: next, strings, count, then entries of an info pointer and seven string offsets. */
const inlineEntries: NodeReader = (memory, node, count) => {
  const entryBytes = 40;
  const entries = node + 3 * WORD;
  const table = memory.word(node + WORD);
  if (table === 0 || memory.u32(entries + 36) !== 0) return null;
  if (!memory.has(table) || !memory.has(entries, count * entryBytes)) return null;
  const text = (index: number, field: number): string =>
    memory.cString(table + memory.u32(entries + index * entryBytes + WORD + field * 4));
  const hasClosureType = (index: number): boolean => /^\d{1,2}$/.test(text(index, 1));
  if (!hasClosureType(0) || !hasClosureType(count - 1)) return null;
  return {
    count,
    info: (index) => memory.word(entries + index * entryBytes),
    strings: (index) => ({
      type: text(index, 2),
      label: text(index, 3),
      unit: '',
      module: text(index, 4),
      file: text(index, 5),
      span: text(index, 6),
    }),
  };
};

/** GHC 9.10: next, compressed, count, info pointers, entries, their bytes, strings, their bytes, unit, module. */
const separateEntries: NodeReader = (memory, node, count) => {
  const entryBytes = 24;
  if (memory.word(node + WORD) !== 0 || memory.word(node + 5 * WORD) !== count * entryBytes) return null;
  const [infos, entries, table] = [3, 4, 6].map((field) => memory.word(node + field * WORD));
  if (!memory.has(infos, count * WORD) || !memory.has(entries, count * entryBytes)) return null;
  const text = (offsetField: number): string => memory.cString(table + memory.u32(offsetField));
  return {
    count,
    info: (index) => memory.word(infos + index * WORD),
    strings: (index) => {
      const [type, label, file, span] = [2, 3, 4, 5].map((field) =>
        text(entries + index * entryBytes + field * 4),
      );
      return { type, label, file, span, unit: text(node + 8 * WORD), module: text(node + 8 * WORD + 4) };
    },
  };
};

const READERS = [separateEntries, inlineEntries];

export function findIpeNodes(
  memory: Memory,
  data: AddressRange[],
  isCode: (address: number) => boolean,
): IpeNode[] {
  const nodes: IpeNode[] = [];
  for (const { start, end } of data) {
    for (let at = Math.ceil(start / WORD) * WORD; at + 3 * WORD < end; at += WORD) {
      const count = memory.word(at + 2 * WORD);
      if (count === 0 || count > MAX_ENTRIES) continue;
      for (const read of READERS) {
        const node = read(memory, at, count);
        if (node && isCode(node.info(0))) nodes.push(node);
      }
    }
  }
  return nodes;
}
