// Looks up the mapping that held an address in a process at the time of a sample.
import { RangeIndex, rankAbove } from '../../debuginfo/range-index.ts';
import type { Architecture } from '../../target/architecture.ts';
import type { Code, CodeMap } from '../../unwind/cursor.ts';
import type { Image } from '../common/process/image.ts';
import { mappedSegment } from './images.ts';
import type { KeptCode } from './kept-code.ts';
import type { MappedFile, Mapping, Space } from './processes.ts';

export interface MappedCode extends Code {
  /** Null for generated code. */
  image: Image | null;
  /** Added to a run-time address, it gives the image's own. */
  shift: number;
}

/** A mapping, with the span of time in which it held some addresses. */
interface Answer {
  code: MappedCode | undefined;
  from: number;
  until: number;
}

type CodeOf = (mapping: Mapping, start: number, end: number) => MappedCode;

/** Splits the address space wherever a mapping starts or ends, and caches the last lookup in each piece. */
class SpaceIndex {
  private readonly cuts: Float64Array;
  private readonly answers: (Answer | undefined)[];
  private readonly ranges = new RangeIndex<number>();
  private readonly mappings: Mapping[];
  private readonly codeOf: CodeOf;

  constructor(mappings: Mapping[], codeOf: CodeOf) {
    this.mappings = mappings;
    this.codeOf = codeOf;
    this.cuts = Float64Array.from(new Set(mappings.flatMap(({ start, end }) => [start, end]))).sort();
    this.answers = Array.from(this.cuts, () => undefined);
    mappings.forEach(({ start, end }, index) => this.ranges.add(start, end, index));
  }

  codeAt(address: number, time: number): MappedCode | undefined {
    const { cuts } = this;
    // A scan asks about every word of a stack. Most are small numbers, or point into the stack, which lies last.
    if (!(address >= cuts[0] && address < cuts[cuts.length - 1])) return undefined;
    const piece = rankAbove(cuts, address) - 1;
    const known = this.answers[piece];
    return (known && time >= known.from && time < known.until ? known : this.answer(piece, time)).code;
  }

  private answer(piece: number, time: number): Answer {
    const { mappings, cuts } = this;
    let latest = -1;
    let until = Infinity;
    for (const index of this.ranges.holding(cuts[piece], Infinity)) {
      if (mappings[index].time <= time) latest = Math.max(latest, index);
      else until = Math.min(until, mappings[index].time);
    }
    const code = latest < 0 ? undefined : this.codeOf(mappings[latest], cuts[piece], cuts[piece + 1]);
    return (this.answers[piece] = { code, from: latest < 0 ? 0 : mappings[latest].time, until });
  }
}

/** The mappings of one process at one time. Call `moveTo` before each sample. */
export class ProcessCode implements CodeMap {
  private space: Space | null = null;
  private time = 0;
  private index: SpaceIndex | undefined = undefined;
  private last: MappedCode | undefined = undefined;
  private readonly indexes = new Map<Space, SpaceIndex>();
  private readonly codeOf: CodeOf;

  /** `images` go with `files`. */
  constructor(files: MappedFile[], images: Image[], architecture: Architecture | undefined, kept?: KeptCode) {
    const loaded = new Map(
      files.map((file, index) => [
        file,
        {
          image: images[index],
          own:
            architecture && images[index].code(architecture, kept && (() => kept.open(images[index]))).at(0),
        },
      ]),
    );
    this.codeOf = (mapping, start, end) => {
      const { image = null, own } = (mapping.file && loaded.get(mapping.file)) ?? {};
      const segment = image?.elf && mappedSegment(image.elf, mapping);
      const origin =
        mapping.start - mapping.fileOffset + (segment ? segment.fileOffset - segment.address : 0);
      const [bias, shift] = image ? [origin, image.bias - origin] : [0, 0];
      // All have one shape, which keeps the walk fast.
      const { tables = null, machineCode, loaderEntry } = own ?? {};
      return { start, end, bias, tables, machineCode, loaderEntry, image, shift };
    };
  }

  moveTo(space: Space, time: number): void {
    this.space = space;
    this.index = this.indexOf(space);
    this.time = time;
    this.last = undefined;
  }

  codeAt(address: number): MappedCode | undefined {
    const { last } = this;
    if (last && address >= last.start && address < last.end) return last;
    let code = this.index?.codeAt(address, this.time);
    for (let { space } = this; !code && space?.parent; space = space.parent)
      code = this.indexOf(space.parent).codeAt(address, space.time);
    return code && (this.last = code);
  }

  private indexOf(space: Space): SpaceIndex {
    let index = this.indexes.get(space);
    if (!index) this.indexes.set(space, (index = new SpaceIndex(space.mappings, this.codeOf)));
    return index;
  }
}
