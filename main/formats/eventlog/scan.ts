// One pass in file order, which finds where the events are and steps over what is damaged.
import { FileWindow } from '../../io/file-window.ts';
import type { ByteSource } from '../../io/input-file.ts';
import { NONE } from '../../models/timeline.ts';
import { type Header, INCOMPLETE, MAGIC, MAX_EVENT_BYTES, PREFIX_BYTES, u64At } from './header.ts';
import { BINARY_MESSAGE, BLOCK, RUNTIME_NAME, TIME_SAMPLE } from './kinds.ts';

const WINDOW_BYTES = 2 ** 20;
const SEGMENT_BYTES = 2 ** 17;
const END_MARK = 0xffff;
const NO_CAPABILITY = 0xffff;
const BLOCK_PAYLOAD_BYTES = 14;
const MAX_DROPPED_BYTES = 256;
/** Three years. No larger time is real. */
const MAX_TIME = 1e17;

/** Whole events of one capability, which follow each other in the file. */
export interface Segment {
  offset: number;
  length: number;
  capability: number;
  firstTime: number;
  hasSamples: boolean;
  /** How many damaged parts lie before it in the file. */
  lossesBefore: number;
}

export interface Loss {
  offset: number;
  length: number;
  /** The times between which its events lay, if that is known. */
  times: [number, number] | null;
}

export interface Layout {
  segments: Segment[];
  losses: Loss[];
  lastTime: number;
  /** `extra` is a whole log with more bytes after it. */
  ending: 'whole' | 'extra' | 'cut';
}

/** Sees each event that is not the scheduler's or the collector's. `offset` is that of `bytes` in the file. */
export type Notice = (id: number, bytes: Buffer, start: number, end: number, offset: number) => void;

interface Block {
  /** In the file. */
  end: number;
  capability: number;
  endTime: number;
}

const NO_BLOCK: Block = { end: Infinity, capability: NONE, endTime: MAX_TIME };

export class Scan implements Layout {
  readonly segments: Segment[] = [];
  readonly losses: Loss[] = [];
  lastTime = 0;
  ending: Layout['ending'] = 'cut';
  private readonly file: ByteSource;
  private readonly header: Header;
  private readonly notice: Notice;
  private readonly window: FileWindow;
  private block = NO_BLOCK;
  /** Of the last event read in this block, or else the block's own. */
  private time = 0;

  constructor(file: ByteSource, header: Header, notice: Notice) {
    this.file = file;
    this.window = new FileWindow(file, WINDOW_BYTES);
    this.header = header;
    this.notice = notice;
  }

  run(onMove: (offset: number) => void): Layout {
    const { file } = this;
    for (let position = this.header.size; position + 2 <= file.size;) {
      onMove(position);
      if (position >= this.block.end) this.block = NO_BLOCK;
      const at = this.window.load(position, SEGMENT_BYTES + MAX_EVENT_BYTES);
      const id = this.window.view.getUint16(at);
      const block = id === BLOCK ? this.blockAt(position) : null;
      const length = id === BLOCK ? 0 : this.readSegment(at);
      if (block) {
        this.endBlockAt(position);
        [this.block, this.time] = [block, u64At(this.window.view, at + 2)];
        position += this.header.eventEnd(this.window.view, id, at, this.window.filled) - at;
      } else if (length > 0) {
        position += length;
      } else if (id === END_MARK && this.isEndMark(position)) {
        this.endBlockAt(position + 2);
        this.ending = position + 2 === file.size ? 'whole' : 'extra';
        break;
      } else if (this.isCutAt(id, position)) {
        break;
      } else {
        position = this.skipDamage(position);
      }
    }
    if (this.ending === 'cut') this.noticeShortening();
    const { segments, losses, lastTime, ending } = this;
    return { segments, losses, lastTime, ending };
  }

  /** Null unless a believable block marker is there. */
  private blockAt(position: number): Block | null {
    const size = this.header.fixedSize(BLOCK) ?? 0;
    const at = this.window.load(position, PREFIX_BYTES + size);
    const { view } = this.window;
    if (
      size < BLOCK_PAYLOAD_BYTES ||
      at + PREFIX_BYTES + size > this.window.filled ||
      view.getUint16(at) !== BLOCK
    )
      return null;
    const [time, length, endTime] = [u64At(view, at + 2), view.getUint32(at + 10), u64At(view, at + 14)];
    if (length < PREFIX_BYTES + size || time > endTime || endTime > MAX_TIME) return null;
    const capability = view.getUint16(at + 22);
    return { end: position + length, capability: capability === NO_CAPABILITY ? NONE : capability, endTime };
  }

  /** Takes the sound events from `from` on as a segment. Gives its length, which is 0 if the first is not sound. */
  private readSegment(from: number): number {
    const { block } = this;
    const offset = this.window.start;
    const segment: Segment = {
      offset: offset + from,
      length: 0,
      capability: block.capability,
      firstTime: Infinity,
      hasSamples: false,
      lossesBefore: this.losses.length,
    };
    segment.length =
      this.passEvents(segment, from | 0, Math.min(this.window.filled, block.end - offset) | 0) - from;
    if (segment.length > 0) this.segments.push(segment);
    return segment.length;
  }

  private passEvents(segment: Segment, from: number, limit: number): number {
    const { header } = this;
    const { view } = this.window;
    const { endTime } = this.block;
    const stop = Math.min(limit - PREFIX_BYTES + 1, from + SEGMENT_BYTES);
    let at = from;
    while (at < stop) {
      const id = view.getUint16(at);
      const time = u64At(view, at + 2);
      const end = header.eventEnd(view, id, at, limit);
      // A hole of zeros would read as threads created at time 0.
      if (end < 0 || id === BLOCK || time > endTime || (time === 0 && this.time > 0)) break;
      if (id >= RUNTIME_NAME) {
        segment.hasSamples ||= id === TIME_SAMPLE || id === BINARY_MESSAGE;
        this.notice(id, this.window.bytes, header.payloadStart(id, at), end, this.window.start);
      }
      if (time < segment.firstTime) segment.firstTime = time;
      if (time > this.lastTime) this.lastTime = time;
      this.time = time;
      at = end;
    }
    return at;
  }

  /** A block that is shorter than it says has lost bytes. */
  private endBlockAt(position: number): void {
    const { end } = this.block;
    if (this.block !== NO_BLOCK && end > position)
      this.losses.push({ offset: position, length: end - position, times: null });
  }

  /** A copy in text mode drops a few bytes, and then the last block's events swallow the end mark. */
  private noticeShortening(): void {
    const mark = this.file.size - 2;
    const dropped = this.block.end - mark;
    // A block's marker can end in the same two bytes.
    const markerAt = this.file.size - PREFIX_BYTES - (this.header.fixedSize(BLOCK) ?? 0);
    if (dropped <= 0 || dropped > MAX_DROPPED_BYTES || !this.canFollowBlock(mark) || this.blockAt(markerAt))
      return;
    this.endBlockAt(mark);
    this.ending = 'whole';
  }

  /** Damage can look like it, but then blocks follow without a header of their own. */
  private isEndMark(position: number): boolean {
    if (position + 2 === this.file.size) return true;
    const at = this.window.load(position + 2, MAGIC.length);
    const isLogNext = this.window.bytes.toString('latin1', at, at + MAGIC.length) === MAGIC;
    return this.block === NO_BLOCK && (isLogNext || this.findBlock(position) === this.file.size);
  }

  /** Whether the file ends inside this event, and not only because a length is damaged. */
  private isCutAt(id: number, position: number): boolean {
    const { size } = this.file;
    const at = this.window.load(position, MAX_EVENT_BYTES);
    const end = this.header.eventEnd(this.window.view, id, at, this.window.filled);
    return end === INCOMPLETE && this.block.end >= size && this.findBlock(position) === size;
  }

  /** Gives the position to go on from: the end of the block, or else the next block that can be found. */
  private skipDamage(position: number): number {
    const { block, file } = this;
    const isBlockSound = this.canFollowBlock(block.end);
    const resume = isBlockSound ? block.end : this.findBlock(position);
    const times: Loss['times'] = isBlockSound ? [this.time, block.endTime] : null;
    const isAtEndMark = resume === file.size && this.canFollowBlock(resume - 2) && resume - 2 > position;
    const end = isAtEndMark ? resume - 2 : resume;
    this.losses.push({ offset: position, length: end - position, times });
    this.block = NO_BLOCK;
    return end;
  }

  private canFollowBlock(position: number): boolean {
    if (position + 2 === this.file.size)
      return this.window.view.getUint16(this.window.load(position, 2)) === END_MARK;
    return position === this.file.size || (position < this.file.size && this.blockAt(position) !== null);
  }

  /** Other bytes can look like a marker, so one counts only if another follows where it says. */
  private findBlock(from: number): number {
    for (let position = from; position + 2 <= this.file.size; position++) {
      if (this.window.view.getUint16(this.window.load(position, 2)) !== BLOCK) continue;
      const block = this.blockAt(position);
      if (block && this.canFollowBlock(block.end)) return position;
    }
    return this.file.size;
  }
}
