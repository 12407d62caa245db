// The pointers between blocks. Tracing is conservative: any aligned word that points into a block counts.
import type { ReportProgress } from '../../../shared/input/ingest.ts';
import { IntList } from '../../models/columns.ts';
import type { Memory } from '../../target/memory.ts';
import { union } from '../../target/ranges.ts';
import { PAGE } from '../../target/residency.ts';
import type { Target } from '../../target/target.ts';
import { HEADER } from './arenas.ts';
import { UNTYPED } from './block-types.ts';
import { type Blocks, NO_BLOCK, SIZE_FIELD } from './blocks.ts';
import { Candidates } from './candidates.ts';
import type { RttiTypes } from './rtti.ts';

const PAGES_PER_REPORT = 256;
/** `new T[n]` puts the count first. */
const LAST_VTABLE_SLOT = 1;
export const NEARBY_EDGES = 4;
/** A smaller block that starts with text may well be a record that starts with a name. */
const MIN_TEXT_BYTES = 256;

/** It looks like a buffer of text. */
export const STARTS_AS_TEXT = 1;
/** Some pointer in it has no edge. */
export const HAS_REPEATS = 2;

/** Whether all eight bytes of a word are printable ASCII. No address is. */
function isText(memory: Memory, address: number): boolean {
  const isPrintable = (half: number): boolean =>
    ((half | (half << 1)) & 0x40404040) === 0x40404040 && (half & 0x80808080) === 0;
  return isPrintable(memory.u32(address)) && isPrintable(memory.u32(address + 4));
}

export interface BlockGraph {
  /** As in `Graph`, over blocks. Neighbouring pointers into one block, as a vector has, are one edge. */
  firstEdge: Int32Array;
  edgeTarget: Int32Array;
  /** Where in its block the first such pointer is, in words. The complement, if it is not to its target's start. */
  edgeSlot: Int32Array;
  /** By block: one of `BlockTypes`, or `UNTYPED`. */
  type: Int32Array;
  /** By block: the flags above. */
  traits: Uint8Array;
}

export const slotOf = (edgeSlot: number): number => edgeSlot ^ (edgeSlot >> 31);

/** Whole pages are nearly always a program's own arena, which the first object in it must not name. */
const isSlab = (size: number): boolean => size >= PAGE && size % PAGE <= HEADER;

/** One pass in the order of the addresses, so the dump is read from start to end. */
class GraphReader {
  private readonly memory: Memory;
  private readonly blocks: Blocks;
  private readonly rtti: RttiTypes;
  private readonly firstEdge: Int32Array;
  private readonly type: Int32Array;
  private readonly traits: Uint8Array;
  private readonly targets: IntList;
  private readonly slots: IntList;
  private readonly words: Candidates;
  /** The one whose edges are being added. */
  private block = 0;

  constructor({ memory, images }: Target, blocks: Blocks, rtti: RttiTypes) {
    const { count, segments } = blocks;
    [this.memory, this.blocks, this.rtti] = [memory, blocks, rtti];
    [this.firstEdge, this.traits] = [new Int32Array(count + 1), new Uint8Array(count).fill(0)];
    this.type = new Int32Array(count).fill(UNTYPED);
    [this.targets, this.slots] = [new IntList(2 * count), new IntList(2 * count)];
    // Vtables are in the images.
    const ranges = union([...images, ...segments]);
    this.words = new Candidates(memory, { start: ranges.at(0)?.start ?? 0, end: ranges.at(-1)?.end ?? 0 });
  }

  read(onProgress: ReportProgress): BlockGraph {
    const { blocks, firstEdge, type, traits, words } = this;
    let pages = 0;
    for (const { start, end } of blocks.segments) {
      for (let from = start; this.block < blocks.count && blocks.address[this.block] < end;) {
        if (pages++ % PAGES_PER_REPORT === 0)
          onProgress({ phase: 'Tracing malloc’s blocks', fraction: this.block / blocks.count });
        from = Math.max(from, blocks.address[this.block]);
        const next = words.read(from, end);
        blocks.prefetch(words.value, words.count);
        this.addWords(from);
        this.finishBefore(next);
        if (next + 8 > end) while (blocks.address[this.block] < end) this.finish();
        from = next;
      }
    }
    return { firstEdge, edgeTarget: this.targets.toColumn(), edgeSlot: this.slots.toColumn(), type, traits };
  }

  private addWords(from: number): void {
    const { blocks, words } = this;
    for (let at = 0; at < words.count; at++) {
      const source = from + 8 * words.slot[at];
      this.finishBefore(source);
      if (this.block === blocks.count || source < blocks.address[this.block]) continue;
      const slot = ((source - blocks.address[this.block]) / 8) | 0;
      const target = blocks.at(words.value[at]);
      if (target !== NO_BLOCK) this.addEdge(target, blocks.isStart(words.value[at]) ? slot : ~slot);
      else if (slot <= LAST_VTABLE_SLOT && !isSlab(blocks.size[this.block]))
        this.type[this.block] = this.rtti.typeOf(blocks.address[this.block], blocks.endOf(this.block));
    }
  }

  private addEdge(target: number, slot: number): void {
    const { targets, block } = this;
    let earlier = Math.max(this.firstEdge[block], targets.length - NEARBY_EDGES);
    while (earlier < targets.length && targets.values[earlier] !== target) earlier++;
    if (earlier < targets.length || target === block) this.traits[block] |= HAS_REPEATS;
    else {
      targets.push(target);
      this.slots.push(slot);
    }
  }

  private finishBefore(limit: number): void {
    const { address, size, count } = this.blocks;
    while (this.block < count && address[this.block] + size[this.block] - SIZE_FIELD <= limit) this.finish();
  }

  private finish(): void {
    const { blocks, block } = this;
    if (blocks.size[block] >= MIN_TEXT_BYTES && isText(this.memory, blocks.address[block]))
      this.traits[block] |= STARTS_AS_TEXT;
    this.firstEdge[++this.block] = this.targets.length;
  }
}

export const readBlockGraph = (
  target: Target,
  blocks: Blocks,
  rtti: RttiTypes,
  onProgress: ReportProgress,
): BlockGraph => new GraphReader(target, blocks, rtti).read(onProgress);
