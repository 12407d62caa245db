import { Inflate } from 'minizlib';
import { InputError } from '../../shared/input/problems.ts';
import { firstIndex } from '../../shared/util/binary-search.ts';
import { type ByteSource, readRange } from '../io/input-file.ts';

const PACKED_STEP_BYTES = 2 ** 16;

/** A zlib stream that is unpacked only as far as it is read. Start-up code, which most stacks end in, comes early. */
export class InflatingSource implements ByteSource {
  readonly size: number;
  private readonly packed: ByteSource;
  private readonly name: string;
  private readonly decoder = new Inflate({});
  private readonly pieces: { start: number; bytes: Buffer }[] = [];
  private taken = 0;
  private unpacked = 0;
  private isDamaged = false;

  constructor(packed: ByteSource, size: number, name: string) {
    this.packed = packed;
    this.size = size;
    this.name = name;
    this.decoder.on('error', () => (this.isDamaged = true));
    this.decoder.on('data', (bytes: Buffer) => {
      this.pieces.push({ start: this.unpacked, bytes });
      this.unpacked += bytes.length;
      this.isDamaged ||= this.unpacked > size;
    });
  }

  readInto(target: Uint8Array, offset: number): void {
    const { pieces } = this;
    this.unpackTo(offset + target.length);
    let index = firstIndex(pieces.length, (at) => pieces[at].start > offset) - 1;
    for (let done = 0; done < target.length; index++)
      done += pieces[index].bytes.copy(target, done, offset + done - pieces[index].start);
  }

  private unpackTo(end: number): void {
    const { packed } = this;
    while (this.unpacked < end && this.taken < packed.size && !this.isDamaged) {
      const step = readRange(packed, this.taken, Math.min(PACKED_STEP_BYTES, packed.size - this.taken));
      this.taken += step.length;
      this.decoder.write(step);
    }
    if (this.isDamaged) throw new InputError(`${this.name} cannot be unpacked.`);
    if (this.unpacked < end) throw new InputError(`${this.name} is cut short.`);
  }
}
