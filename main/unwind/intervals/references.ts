// Cross-references: the calls and jumps that lead to an address. Code is searched on demand, in blocks of a
// fixed size called tiles.
import { firstIndex } from '../../../shared/util/binary-search.ts';
import { PF_W } from '../../debuginfo/elf.ts';
import { sliceOf } from '../../io/byte-sources.ts';
import { readRange, viewOf } from '../../io/input-file.ts';
import { answerIn, type CodeAnalysis } from './code-analysis.ts';
import type { CodeBytes } from './code-bytes.ts';
import type { InstructionSet, ReferenceKind } from './instructions.ts';

export const TILE_BYTES = 2 ** 20;
/** An instruction may start in one tile and end in the next. */
const OVERLAP_BYTES = 8;
const SHT_RELA = 4;

/** Each is (target - origin) * TILE_BYTES + the site's offset in its tile. */
type Tile = Record<ReferenceKind, Float64Array>;

export class References {
  private readonly code: CodeBytes;
  private readonly instructions: InstructionSet;
  private readonly origin: number;
  /** The tiles that hold any code. */
  private readonly indexes: number[];
  private readonly tiles = new Map<number, Tile>();
  private readonly sorted: CodeAnalysis['references'];

  constructor(code: CodeBytes, instructions: InstructionSet, sorted: CodeAnalysis['references']) {
    this.sorted = sorted;
    this.code = code;
    this.instructions = instructions;
    this.origin = tileOf(code.ranges.at(0)?.start ?? 0) * TILE_BYTES;
    const indexes = new Set<number>();
    for (const { start, end } of code.ranges)
      for (let index = tileOf(start); index <= tileOf(end - 1); index++) indexes.add(index);
    this.indexes = [...indexes];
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
      this.indexes.toSorted((a, b) => distance(a) - distance(b)),
    );
  }

  /** Sorted: the addresses in one tile that seem to be called from near it. */
  calledIn(index: number): Float64Array {
    const start = index * TILE_BYTES;
    const targets = new Set<number>();
    for (const other of this.around(start)) {
      const call = this.entries('call', other);
      for (const entry of this.between(call, start, start + TILE_BYTES))
        targets.add(this.origin + Math.floor(entry / TILE_BYTES));
    }
    return Float64Array.from(targets).sort();
  }

  /** Whether a relocation or a variable holds an address. */
  isInData(address: number): boolean {
    const pointers = answerIn(this.sorted, 'data', () => this.findPointers());
    return pointers[firstIndex(pointers.length, (at) => pointers[at] >= address)] === address;
  }

  private *sites(kind: ReferenceKind, target: number, indexes: number[]): Generator<number> {
    for (const index of indexes) {
      for (const entry of this.between(this.entries(kind, index), target, target + 1))
        yield index * TILE_BYTES + (entry % TILE_BYTES);
    }
  }

  private around(address: number): number[] {
    return this.indexes.filter((index) => Math.abs(index - tileOf(address)) <= 1);
  }

  private between(entries: Float64Array, start: number, end: number): Float64Array {
    const rank = (target: number): number =>
      firstIndex(entries.length, (at) => entries[at] >= (target - this.origin) * TILE_BYTES);
    return entries.subarray(rank(start), rank(end));
  }

  /** Sorted only now, since a search of the whole module wants only one kind. */
  private entries(kind: ReferenceKind, index: number): Float64Array {
    return answerIn(this.sorted, `${kind} ${index}`, () =>
      answerIn(this.tiles, index, () => this.search(index * TILE_BYTES))[kind].sort(),
    );
  }

  private search(start: number): Tile {
    const { code, origin } = this;
    const end = code.ranges[code.ranges.length - 1].end;
    const found: Record<ReferenceKind, number[]> = { call: [], jump: [], taken: [] };
    const bytes = code.read(start, Math.min(TILE_BYTES, end - start) + OVERLAP_BYTES);
    this.instructions.findReferences(bytes, start, (kind, site, target) => {
      if (target >= origin && target < end && site < start + TILE_BYTES)
        found[kind].push((target - origin) * TILE_BYTES + site - start);
    });
    return {
      call: new Float64Array(found.call),
      jump: new Float64Array(found.jump),
      taken: new Float64Array(found.taken),
    };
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
    const pointers: number[] = [];
    for (const source of sources) {
      for (let offset = 0; offset < source.size; offset += TILE_BYTES) {
        const bytes = readRange(source, offset, Math.min(TILE_BYTES, source.size - offset));
        const view = viewOf(bytes);
        for (let at = 0; at + 8 <= bytes.length; at += 8) {
          const word = view.getUint32(at + 4, true) * 2 ** 32 + view.getUint32(at, true);
          if (word >= start && word < end) pointers.push(word);
        }
      }
    }
    return new Float64Array(pointers).sort();
  }
}

export const tileOf = (address: number): number => Math.floor(address / TILE_BYTES);
