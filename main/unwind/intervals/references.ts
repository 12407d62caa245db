// Cross-references: the calls and jumps that lead to an address. Code is searched on demand, in blocks of a
// fixed size called tiles.
import { PF_W } from '../../debuginfo/elf.ts';
import { rankAbove } from '../../debuginfo/range-index.ts';
import { sliceOf } from '../../io/byte-sources.ts';
import { piecesOf, viewOf } from '../../io/input-file.ts';
import { FloatList } from '../../models/columns.ts';
import { answerIn, type CodeAnalysis } from './code-analysis.ts';
import type { CodeBytes } from './code-bytes.ts';
import type { InstructionSet, ReferenceKind } from './instructions.ts';

export const TILE_BYTES = 2 ** 20;
/** An instruction may start in one tile and end in the next. */
const OVERLAP_BYTES = 8;
const SHT_RELA = 4;

export class References {
  private readonly code: CodeBytes;
  private readonly instructions: InstructionSet;
  private readonly origin: number;
  /** The tiles that hold any code. */
  private readonly indexes = new Set<number>();
  private readonly sorted: CodeAnalysis['references'];

  constructor(code: CodeBytes, instructions: InstructionSet, sorted: CodeAnalysis['references']) {
    this.sorted = sorted;
    this.code = code;
    this.instructions = instructions;
    this.origin = tileOf(code.ranges.at(0)?.start ?? 0) * TILE_BYTES;
    for (const { start, end } of code.ranges)
      for (let index = tileOf(start); index <= tileOf(end - 1); index++) this.indexes.add(index);
  }

  /** The sites that seem to refer to an address, from its own tile and the two beside it. */
  near(kind: ReferenceKind, target: number): Generator<number> {
    return this.sites(kind, target, this.around(target));
  }

  /** The same from the whole module, nearest tiles first. Each is searched only if it is reached. */
  anywhere(kind: ReferenceKind, target: number): Generator<number> {
    const distance = (index: number): number => Math.abs(index - tileOf(target));
    return this.sites(
      kind,
      target,
      [...this.indexes].sort((a, b) => distance(a) - distance(b)),
    );
  }

  /** The next address in a tile, going up or down from another, that seems to be called from near it; or NaN. */
  nextCalled(index: number, address: number, direction: 1 | -1): number {
    const start = index * TILE_BYTES;
    const cut = Math.min(Math.max(direction > 0 ? address + 1 : address, start), start + TILE_BYTES);
    let nearest = Infinity;
    for (const other of this.around(start)) {
      const calls = this.entries('call', other);
      const at = this.rank(calls, cut) + Math.min(direction, 0);
      if (at >= 0 && at < calls.length)
        nearest = Math.min(nearest, (this.origin + Math.floor(calls[at] / TILE_BYTES)) * direction);
    }
    return tileOf(nearest * direction) === index ? nearest * direction : NaN;
  }

  /** Whether a relocation or a variable holds an address. */
  isInData(address: number): boolean {
    const pointers = answerIn(this.sorted, 'data', () => this.findPointers());
    return pointers[rankAbove(pointers, address) - 1] === address;
  }

  private *sites(kind: ReferenceKind, target: number, indexes: number[]): Generator<number> {
    for (const index of indexes) {
      const entries = this.entries(kind, index);
      const first = (target - this.origin) * TILE_BYTES;
      for (let at = this.rank(entries, target); at < entries.length && entries[at] < first + TILE_BYTES; at++)
        yield index * TILE_BYTES + (entries[at] - first);
    }
  }

  private around(address: number): number[] {
    const index = tileOf(address);
    return [index - 1, index, index + 1].filter((other) => this.indexes.has(other));
  }

  /** Of the first entry whose target is at or above an address. */
  private rank(entries: Float64Array, target: number): number {
    return rankAbove(entries, (target - this.origin) * TILE_BYTES - 1);
  }

  /** Sorted. Each is (target - origin) * TILE_BYTES + the site's offset in its tile. */
  private entries(kind: ReferenceKind, index: number): Float64Array {
    return answerIn(this.sorted, `${kind} ${index}`, () => this.search(kind, index * TILE_BYTES));
  }

  private search(kind: ReferenceKind, start: number): Float64Array {
    const { code, origin } = this;
    const end = code.ranges[code.ranges.length - 1].end;
    const found = new FloatList();
    const bytes = code.read(start, Math.min(TILE_BYTES, end - start) + OVERLAP_BYTES);
    this.instructions.findReferences(kind, bytes, start, (site, target) => {
      if (target >= origin && target < end && site < start + TILE_BYTES)
        found.push((target - origin) * TILE_BYTES + site - start);
    });
    return sortedCopy(found);
  }

  /** Whatever its form, a relocation keeps its address in a word of its own or in the word that it relocates. */
  private findPointers(): Float64Array {
    const { elf, sections, ranges } = this.code;
    const [start, end] = [ranges[0].start, ranges[ranges.length - 1].end];
    const sources = [
      ...sections
        .filter(({ type }) => type === SHT_RELA)
        .map((part) => sliceOf(elf.source, part.fileOffset, part.size)),
      ...elf.loads
        .filter(({ flags }) => flags & PF_W)
        .map((part) => sliceOf(elf.source, part.fileOffset, part.fileSize)),
    ];
    const pointers = new FloatList();
    for (const source of sources)
      for (const piece of piecesOf(source)) addWordsWithin(viewOf(piece), start, end, pointers);
    return sortedCopy(pointers);
  }
}

function addWordsWithin(view: DataView, start: number, end: number, words: FloatList): void {
  for (let at = 0, last = view.byteLength - 8; at <= last; at += 8) {
    const word = view.getUint32(at + 4, true) * 2 ** 32 + view.getUint32(at, true);
    if (word >= start && word < end) words.push(word);
  }
}

/** Floats that are not negative have the order of their bits, and integers sort twice as fast. */
function sortedCopy(list: FloatList): Float64Array {
  const values = list.toColumn().slice();
  new BigUint64Array(values.buffer).sort();
  return values;
}

export const tileOf = (address: number): number => Math.floor(address / TILE_BYTES);
