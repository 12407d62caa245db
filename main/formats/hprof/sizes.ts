// A dump has no shallow sizes. They follow from an object's fields and the way that its JVM lays them out.
import { type JavaClass, lineageOf } from './classes.ts';
import { STACK_CHUNK } from './names.ts';
import { BYTE, bytesOfType, INT, LONG, REFERENCE } from './sub-records.ts';

const WORD_BYTES = 8;
/** The fields that HotSpot adds to a stack chunk, and leaves out of a dump. */
const HIDDEN_IN_CHUNK = [REFERENCE, LONG, INT, BYTE, BYTE];

export interface ObjectLayout {
  referenceBytes: number;
  headerBytes: number;
  /** Where an array's elements start, if they are no wider than its length. */
  arrayHeaderBytes: number;
  alignment: number;
  /** Since Java 15, a field may fill a gap among those of its superclasses. */
  fillsGaps: boolean;
}

const roundUp = (bytes: number, unit: number): number => Math.ceil(bytes / unit) * unit;

/** Where the last field ends, if each goes into the smallest gap that it fits, aligned to its own size. */
function endOfPacked(start: number, fields: number[]): number {
  let end = start;
  const gaps: { from: number; to: number }[] = [];
  for (const bytes of fields) {
    const gap = gaps
      .filter(({ from, to }) => roundUp(from, bytes) + bytes <= to)
      .sort((a, b) => a.to - a.from - (b.to - b.from))
      .at(0);
    const from = gap?.from ?? end;
    const at = roundUp(from, bytes);
    if (at > from) gaps.push({ from, to: at });
    if (gap) gap.from = at + bytes;
    else end = at + bytes;
  }
  return end;
}

export class Sizes {
  readonly layout: ObjectLayout;

  constructor(layout: ObjectLayout) {
    this.layout = layout;
  }

  /** Of a stack chunk, without its stack. */
  ofInstance(own: JavaClass): number {
    const { headerBytes, referenceBytes, alignment, fillsGaps } = this.layout;
    const outermostFirst = lineageOf(own)
      .map(({ name, dump }) => [
        ...dump.fields.map(({ type }) => type),
        ...(name === STACK_CHUNK ? HIDDEN_IN_CHUNK : []),
      ])
      .reverse();
    const end = fillsGaps
      ? endOfPacked(
          headerBytes,
          outermostFirst.flatMap((types) => this.inPlacingOrder(types)),
        )
      : outermostFirst.reduce(
          (start, types) => roundUp(start + this.ofFields(types), referenceBytes),
          headerBytes,
        );
    return roundUp(end, alignment);
  }

  /** After its fields come the stack, and a bitmap with a bit for each slot of it that could hold a reference. */
  ofStackChunk(instanceBytes: number, stackWords: number): number {
    const { referenceBytes, alignment } = this.layout;
    const stackBytes = stackWords * WORD_BYTES;
    const bitmapBytes = roundUp(stackBytes / referenceBytes / 8, WORD_BYTES);
    return roundUp(instanceBytes + stackBytes + bitmapBytes, alignment);
  }

  /** Padding before wide elements changes nothing, as the whole is rounded up to their width. */
  ofArray(type: number, length: number): number {
    const { arrayHeaderBytes, referenceBytes, alignment } = this.layout;
    return roundUp(arrayHeaderBytes + length * bytesOfType(type, referenceBytes), alignment);
  }

  /** Only its static fields, as in Eclipse MAT. */
  ofClass({ dump }: JavaClass): number {
    return roundUp(this.ofFields(dump.statics.map(({ type }) => type)), this.layout.alignment);
  }

  private ofFields(types: number[]): number {
    return types.reduce((sum, type) => sum + bytesOfType(type, this.layout.referenceBytes), 0);
  }

  /** Their sizes: primitives, widest first, then references. */
  private inPlacingOrder(types: number[]): number[] {
    const widths = types.map((type) => bytesOfType(type, 0)).sort((a, b) => b - a);
    return widths.map((bytes) => bytes || this.layout.referenceBytes);
  }
}
