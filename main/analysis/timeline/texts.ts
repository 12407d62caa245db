import { firstIndex } from '../../../shared/util/binary-search.ts';
import { IntList } from '../../models/columns.ts';
import type { StoredTimeline } from '../../models/timeline.ts';

const BATCH_BYTES = 2 ** 16;
const BATCH_TEXTS = 2 ** 16;

/** The first text that belongs to this event or a later one. */
function firstText(timeline: StoredTimeline, event: number): number {
  const [{ texts }] = timeline.rows('timeline');
  return firstIndex(texts, (text) => timeline.cell('timelineTextEvent', text) >= event);
}

const startOf = (timeline: StoredTimeline, text: number): number =>
  text > 0 ? timeline.cell('timelineTextEnd', text - 1) : 0;

function bytesBetween(timeline: StoredTimeline, from: number, to: number): Buffer {
  const words = timeline.slice('timelineTextWords', Math.floor(from / 4), Math.ceil(to / 4));
  return Buffer.from(words.buffer, words.byteOffset + (from % 4), to - from);
}

export function textOf(timeline: StoredTimeline, event: number): string | null {
  const text = firstText(timeline, event);
  if (text === timeline.rows('timeline')[0].texts || timeline.cell('timelineTextEvent', text) !== event)
    return null;
  return bytesBetween(timeline, startOf(timeline, text), startOf(timeline, text + 1)).toString();
}

/** Finds the texts that ascending offsets lie in, reading their table a piece at a time. */
class TextCursor {
  /** Of the bytes of all its texts. */
  readonly start: number;
  readonly limit: number;
  /** Of the text that it was moved to. */
  end = 0;
  event = 0;
  private readonly timeline: StoredTimeline;
  private readonly last: number;
  private ends: Float64Array = new Float64Array(0);
  private events: Int32Array = new Int32Array(0);
  private at = 0;

  constructor(timeline: StoredTimeline, first: number, last: number) {
    this.timeline = timeline;
    this.last = last;
    this.start = startOf(timeline, first);
    this.limit = startOf(timeline, last);
  }

  moveTo(offset: number): void {
    if (this.ends.length === 0 || this.ends[this.ends.length - 1] <= offset) this.load(offset);
    while (this.ends[this.at] <= offset) this.at++;
    this.end = this.ends[this.at];
    this.event = this.events[this.at];
  }

  private load(offset: number): void {
    const { timeline, last } = this;
    const from = firstIndex(last, (text) => timeline.cell('timelineTextEnd', text) > offset);
    const to = Math.min(last, from - (from % BATCH_TEXTS) + BATCH_TEXTS);
    this.ends = timeline.slice('timelineTextEnd', from, to);
    this.events = timeline.slice('timelineTextEvent', from, to);
    this.at = 0;
  }
}

/** Looks for a text, in any case, without making strings of the millions that it looks in. */
export class TextFinder {
  private readonly timeline: StoredTimeline;
  private readonly wanted: string;
  /** Its UTF-8 in both cases. Each byte may be either. */
  private readonly lower: Uint8Array;
  private readonly upper: Uint8Array;
  /** By the byte under a place's end: how far the next place that could match is. */
  private readonly skips: Int32Array;
  private readonly isAscii: boolean;

  constructor(timeline: StoredTimeline, wanted: string) {
    const cased = (change: (letter: string) => string): Buffer =>
      Buffer.from(
        Array.from(wanted, (letter) =>
          Buffer.byteLength(change(letter)) === Buffer.byteLength(letter) ? change(letter) : letter,
        ).join(''),
      );
    this.timeline = timeline;
    this.wanted = wanted.toLowerCase();
    this.lower = cased((letter) => letter.toLowerCase());
    this.upper = cased((letter) => letter.toUpperCase());
    const { length } = this.lower;
    this.isAscii = length === wanted.length;
    this.skips = new Int32Array(256).fill(length);
    for (let at = 0; at < length - 1; at++)
      this.skips[this.lower[at]] = this.skips[this.upper[at]] = length - 1 - at;
  }

  /** Those of some events that have the text, in order. Only a match needs to know where the texts end. */
  find(from: number, to: number): Int32Array {
    const { timeline } = this;
    const { length } = this.lower;
    const found = new IntList();
    const texts = new TextCursor(timeline, firstText(timeline, from), firstText(timeline, to));
    for (let base = texts.start; base + length <= texts.limit; base += BATCH_BYTES - (base % BATCH_BYTES)) {
      const end = Math.min(texts.limit, base - (base % BATCH_BYTES) + BATCH_BYTES + length - 1);
      const bytes = bytesBetween(timeline, base, end);
      for (let at = this.indexIn(bytes, 0); at >= 0;) {
        texts.moveTo(base + at);
        const isMatch = base + at + length <= texts.end && this.isOfOneCase(bytes, at);
        if (isMatch && (found.length === 0 || found.values[found.length - 1] !== texts.event))
          found.push(texts.event);
        at = this.indexIn(bytes, isMatch ? (texts.end - base) | 0 : at + 1);
      }
    }
    return found.toColumn();
  }

  /** Horspool's search. */
  private indexIn(bytes: Buffer, start: number): number {
    const { lower, upper, skips } = this;
    const last = lower.length - 1;
    for (let place = start; place + last < bytes.length; place += skips[bytes[place + last]]) {
      let at = last;
      while (at >= 0 && (bytes[place + at] === lower[at] || bytes[place + at] === upper[at])) at--;
      if (at < 0) return place;
    }
    return -1;
  }

  /** Bytes from a letter's two cases can spell a third letter. */
  private isOfOneCase(bytes: Buffer, at: number): boolean {
    return this.isAscii || bytes.toString('utf8', at, at + this.lower.length).toLowerCase() === this.wanted;
  }
}
