import { formatCount } from '../../../shared/text/format.ts';
import { InputError } from '../../../shared/input/problems.ts';
import { Cursor } from '../../io/cursor.ts';
import { type ByteSource, readHead } from '../../io/input-file.ts';
import { linesOf } from '../../io/lines.ts';
import { Legend, MAGIC, type OnEvent, type Records } from './events.ts';
import { fixedRecords } from './fixed-records.ts';
import { OtherEncoding, packedRecords } from './packed-records.ts';

const STREAMED = 0xf0;
const LAST_FIXED_VERSION = 3;
const LAST_VERSION = 5;
const MIN_HEADER_BYTES = 16;

const WALL = 'wall time';
const CPU = 'thread CPU time';

/** A regular trace has its summary first, as text. A streamed one starts with the header of its records. */
export class TraceFile {
  readonly legend = new Legend();
  readonly version: number;
  readonly isStreamed: boolean;
  private readonly file: ByteSource;
  private readonly records: Records;
  private readonly firstRecord: number;

  constructor(file: ByteSource) {
    this.file = file;
    const start = readHead(file, MAGIC.length).toString() === MAGIC ? 0 : this.readSummary();
    const input = new Cursor(file, start);
    if (start + MIN_HEADER_BYTES > file.size || input.bytes(MAGIC.length).toString() !== MAGIC)
      throw new InputError('it is a method trace without its records: it was cut short, or saved as text.');
    const stated = input.u16();
    this.isStreamed = (stated & STREAMED) === STREAMED;
    this.version = this.isStreamed ? stated - STREAMED : stated;
    if (this.version < 1 || this.version > LAST_VERSION)
      throw new InputError(
        `it is a method trace of version ${this.version}. Stillframe reads versions 1 to ${LAST_VERSION}.`,
      );
    this.records =
      this.version > LAST_FIXED_VERSION
        ? packedRecords(input, start, this.version)
        : fixedRecords(input, start, this.version, this.isStreamed);
    this.firstRecord = input.position;
  }

  /** Names an event's times. A streamed trace says only at its end which its one clock is. */
  clocks(): string[] {
    if (this.records.clockCount === 2) return [CPU, WALL];
    const clock = this.legend.options.get('clock');
    return [clock === 'thread-cpu' ? CPU : clock === undefined ? 'time' : WALL];
  }

  /** Goes through every event that can be read, and says why it stopped early, if it did. */
  read(onEvent: OnEvent, onProgress: (fraction: number) => void): string | null {
    const input = new Cursor(this.file, this.firstRecord);
    let count = 0;
    for (; !input.atEnd; count++) {
      const { position } = input;
      if (count % 2 ** 18 === 0) onProgress(position / this.file.size);
      try {
        this.records.readOne(input, this.legend, onEvent);
      } catch (error) {
        if (!(error instanceof InputError) || error instanceof OtherEncoding) throw error;
        return `The trace is cut short or damaged at byte ${formatCount(position)}. What comes before is shown.`;
      }
    }
    // Only here is each record one event.
    const isCounted = !this.isStreamed && this.version <= LAST_FIXED_VERSION;
    const promised = Number(this.legend.options.get('num-method-calls'));
    if (isCounted && count < promised)
      return `The trace is cut short: it has ${formatCount(count)} of its ${formatCount(promised)} events.`;
    return this.legend.hasSummary
      ? null
      : 'The trace ends before its summary, so its last calls may be missing.';
  }

  /** Gives the offset after it. */
  private readSummary(): number {
    for (const { text, end } of linesOf(this.file)) if (!this.legend.addLine(text)) return end;
    return this.file.size;
  }
}
