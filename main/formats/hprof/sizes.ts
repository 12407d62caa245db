// A dump has no sizes. These are Eclipse MAT's estimates, so that the figures of the two agree.
import { type JavaClass, lineageOf } from './classes.ts';
import { bytesOfType, type Declared, REFERENCE } from './sub-records.ts';

const ALIGNMENT = 8;

const roundUp = (bytes: number, unit: number): number => Math.ceil(bytes / unit) * unit;

export class Sizes {
  private readonly referenceBytes: number;
  private readonly headerBytes: number;
  private readonly primitiveArrayHeaderBytes: number;

  constructor(idSize: number, hasCompressedReferences: boolean) {
    this.referenceBytes = hasCompressedReferences ? 4 : idSize;
    this.headerBytes = idSize + this.referenceBytes;
    this.primitiveArrayHeaderBytes = roundUp(this.headerBytes + 4, this.referenceBytes);
  }

  ofInstance(own: JavaClass): number {
    const bytes = lineageOf(own).reduceRight(
      (inherited, { dump }) => roundUp(inherited + this.ofFields(dump.fields), this.referenceBytes),
      this.headerBytes,
    );
    return roundUp(bytes, ALIGNMENT);
  }

  ofArray(type: number, length: number): number {
    const header = type === REFERENCE ? this.headerBytes + 4 : this.primitiveArrayHeaderBytes;
    return roundUp(header + length * bytesOfType(type, this.referenceBytes), ALIGNMENT);
  }

  ofClass({ dump }: JavaClass): number {
    return roundUp(this.ofFields(dump.statics), ALIGNMENT);
  }

  private ofFields(fields: Declared[]): number {
    return fields.reduce((sum, { type }) => sum + bytesOfType(type, this.referenceBytes), 0);
  }
}
