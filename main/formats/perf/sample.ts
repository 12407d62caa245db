import { type Events, FIELD, type PerfEvent, wordsOf } from './events.ts';
import { CPU_MODE, type RecordWindow } from './records.ts';

/** The bits of `read_format`. */
const READ = { times: 0b11, id: 1 << 2, group: 1 << 3, lost: 1 << 4 };
const BRANCH = { bytes: 24, hasIndex: 1 << 17, hasCounters: 1 << 19 };
const BEFORE_ID = FIELD.ip | FIELD.tid | FIELD.time | FIELD.address;
const ABI_64 = 2;

/** The fields of one sample record. It is filled again for each, and points into the record's window. */
export class Sample {
  view: DataView = new DataView(new ArrayBuffer(0));
  event!: PerfEvent;
  mode = 0;
  pid = 0;
  tid = 0;
  time = 0;
  period = 0;
  /** These are offsets into `view`, or 0 for a field that is not there. */
  ip = 0;
  chain = 0;
  registers = 0;
  stack = 0;
  chainLength = 0;
  /** How much of the stack was copied, and whether that is all that there was room for. */
  stackBytes = 0;
  isStackFull = false;
  /** The registers are those of a 32-bit program. */
  isNarrow = false;
  /** How many counters of a group were read along with it. */
  counterCount = 0;
  private counters = 0;
  private counterBytes = 0;
  private at = 0;
  private end = 0;
  private readonly events: Events;

  constructor(events: Events) {
    this.events = events;
  }

  /** False if it is of no known event, or its fields do not fit in it. */
  read({ view, misc, start, end }: RecordWindow): boolean {
    this.view = view;
    this.end = end;
    const layout = this.events.all.at(0)?.fields ?? 0;
    const idAt = layout & FIELD.identifier ? start : start + 8 * wordsOf(layout & BEFORE_ID);
    const event = this.events.withId(layout & (FIELD.identifier | FIELD.id) ? this.word(idAt) : 0);
    if (!event) return false;
    const { fields } = event;
    this.event = event;
    this.mode = misc & CPU_MODE.mask;
    this.at = fields & FIELD.identifier ? start + 8 : start;
    this.ip = fields & FIELD.ip ? this.skip(8) : 0;
    const ids = fields & FIELD.tid ? this.skip(8) : end;
    this.pid = ids + 8 <= end ? view.getInt32(ids, true) : -1;
    this.tid = ids + 8 <= end ? view.getInt32(ids + 4, true) : -1;
    this.time = fields & FIELD.time ? this.take() : 0;
    this.skip(8 * wordsOf(fields & (FIELD.address | FIELD.id | FIELD.streamId | FIELD.cpu)));
    this.period = fields & FIELD.period ? this.take() : event.period;
    this.counterCount = 0;
    if (fields & FIELD.read) this.readCounters(event.readFormat);
    this.chainLength = fields & FIELD.callchain ? this.take() : 0;
    this.chain = this.skip(this.chainLength * 8);
    if (fields & FIELD.raw) this.skip(4 + (this.at + 4 <= end ? view.getUint32(this.at, true) : 0));
    if (fields & FIELD.branches) this.skipBranches(event.branchFormat);
    const abi = fields & FIELD.registers ? this.take() : 0;
    this.registers = abi === 0 ? 0 : this.skip(event.registers.length * 8);
    this.isNarrow = abi !== 0 && abi !== ABI_64;
    const room = fields & FIELD.stack ? this.take() : 0;
    this.stack = this.skip(room);
    this.stackBytes = room === 0 ? 0 : this.take();
    this.isStackFull = this.stackBytes === room;
    return this.at <= end && this.stackBytes <= room;
  }

  counterValue(index: number): number {
    return this.word(this.counters + index * this.counterBytes);
  }

  counterId(index: number): number {
    return this.word(this.counters + index * this.counterBytes + 8);
  }

  /** Exact below 2^53. Past the record's end it is 0, and `read` fails. */
  word(at: number): number {
    return at + 8 <= this.end
      ? this.view.getUint32(at + 4, true) * 2 ** 32 + this.view.getUint32(at, true)
      : 0;
  }

  private take(): number {
    return this.word(this.skip(8));
  }

  /** Gives the offset of what it skips. */
  private skip(length: number): number {
    const { at } = this;
    this.at = length > this.end - at ? this.end + 1 : (at + length) | 0;
    return at;
  }

  private readCounters(format: number): void {
    const count = format & READ.group ? this.take() : 1;
    this.skip(8 * wordsOf(format & READ.times));
    this.counterBytes = 8 + 8 * wordsOf(format & (READ.id | READ.lost));
    this.counters = this.skip(count * this.counterBytes);
    if (format & READ.group && format & READ.id) this.counterCount = count;
  }

  private skipBranches(format: number): void {
    const count = this.take();
    if (format & BRANCH.hasIndex) this.skip(8);
    this.skip(count * (BRANCH.bytes + (format & BRANCH.hasCounters ? 8 : 0)));
  }
}
