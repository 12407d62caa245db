import { InputError } from '../../../shared/input/problems.ts';
import { type ByteSource, readHead } from '../../io/input-file.ts';
import { IPE } from './kinds.ts';

export const MAGIC = 'hdrbhetb';
const HEADER_END = 'hetehdredatb';
/** Real ones take about 3 kB. */
const MAX_HEADER_BYTES = 2 ** 20;
const VARIABLE = -1;
const UNDECLARED = -2;
/** An event's type and time. */
export const PREFIX_BYTES = 10;
export const MAX_EVENT_BYTES = PREFIX_BYTES + 2 + 0xffff;
const IPE_STRINGS = 6;

/** What `eventEnd` gives in place of an end. */
const UNKNOWN_TYPE = -1;
export const INCOMPLETE = -2;

export const u64At = (view: DataView, at: number): number =>
  view.getUint32(at) * 2 ** 32 + view.getUint32(at + 4);

const CUT =
  'the eventlog ends inside its header, so it holds no events. ' +
  'If the program was killed, run it with +RTS --eventlog-flush-interval=1; otherwise copy the file again.';

/** These two descriptions follow their lengths, 13 and 10, which are the bytes that a copy in text mode changes. */
const CONVERTED = /\0(?:\r?\n)?Create thread|\0\r\n?Run thread/;

function damagedHeader(bytes: Buffer): InputError {
  return new InputError(
    CONVERTED.test(bytes.toString('latin1'))
      ? 'the eventlog’s line ends were converted, as FTP or Git does to text, and that has damaged it. Copy the file again, as binary.'
      : 'the eventlog’s header is damaged. Copy the file again, as binary.',
  );
}

/** The types of event that a log declares, which say where each event ends. */
export class Header {
  /** Where the events start. */
  readonly size: number;
  private readonly sizes = new Int32Array(2 ** 16).fill(UNDECLARED);

  constructor(file: ByteSource) {
    const bytes = readHead(file, MAX_HEADER_BYTES);
    let at = MAGIC.length;
    const take = (length: number): Buffer => {
      if (at + length <= bytes.length) return bytes.subarray(at, (at += length));
      throw bytes.includes(HEADER_END) ? damagedHeader(bytes) : new InputError(CUT);
    };
    const expect = (found: string, wanted: string): void => {
      if (found !== wanted) throw damagedHeader(bytes);
    };
    const tag = (): string => take(4).toString('latin1');
    let next;
    while ((next = tag()) === 'etb\0') {
      const id = take(2).readUInt16BE();
      this.sizes[id] = Math.max(VARIABLE, take(2).readInt16BE());
      // Its description, and room for extensions.
      for (let part = 0; part < 2; part++) take(take(4).readUInt32BE());
      expect(tag(), 'ete\0');
    }
    expect(next + tag() + tag(), HEADER_END);
    this.size = at;
  }

  /** Null for a type of variable size, or one that is not declared. */
  fixedSize(id: number): number | null {
    return this.sizes[id] < 0 ? null : this.sizes[id];
  }

  payloadStart(id: number, at: number): number {
    return at + (this.sizes[id] === VARIABLE ? PREFIX_BYTES + 2 : PREFIX_BYTES);
  }

  /** Where the event of type `id` that starts at `at` ends, given the bytes up to `limit`. */
  eventEnd(view: DataView, id: number, at: number, limit: number): number {
    const size = this.sizes[id];
    if (size === UNDECLARED) return UNKNOWN_TYPE;
    const start = this.payloadStart(id, at);
    if (start > limit) return INCOMPLETE;
    let end = start + (size === VARIABLE ? view.getUint16(start - 2) : size);
    if (id === IPE && end - 1 <= limit && endsIpe(view, start, end - 1)) end--;
    return end > limit ? INCOMPLETE : end;
  }
}

/** GHC 9.6 and 9.10 state a length that is one byte more than the entry's strings. */
function endsIpe(view: DataView, start: number, end: number): boolean {
  let strings = 0;
  for (let at = start + 8; at < end; at++)
    if (view.getUint8(at) === 0 && ++strings === IPE_STRINGS) return at === end - 1;
  return false;
}

export const isEventlog = (head: Buffer): boolean => head.toString('latin1', 0, MAGIC.length) === MAGIC;
