import { firstIndex } from '../../../shared/search.ts';
import type { StoredTimeline } from '../../models/timeline.ts';

const BATCH_BYTES = 2 ** 20;

/** The first text that belongs to this event or a later one. */
function firstText(timeline: StoredTimeline, event: number): number {
  const [{ texts }] = timeline.rows('timeline');
  return firstIndex(texts, (text) => timeline.cell('timelineTextEvent', text) >= event);
}

const startOf = (timeline: StoredTimeline, text: number): number =>
  text > 0 ? timeline.cell('timelineTextEnd', text - 1) : 0;

function bytesBetween(timeline: StoredTimeline, from: number, to: number): Buffer {
  const words = timeline.scan('timelineTextWords', Math.floor(from / 4), Math.ceil(to / 4));
  return Buffer.from(words.buffer, words.byteOffset + (from % 4), to - from);
}

export function textOf(timeline: StoredTimeline, event: number): string | null {
  const text = firstText(timeline, event);
  if (text === timeline.rows('timeline')[0].texts || timeline.cell('timelineTextEvent', text) !== event)
    return null;
  return bytesBetween(timeline, startOf(timeline, text), startOf(timeline, text + 1)).toString();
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

  /** Sets `marks[event - from]` for the events that have the text. */
  mark(from: number, marks: Uint8Array): void {
    const { timeline } = this;
    const last = firstText(timeline, from + marks.length);
    for (let first = firstText(timeline, from); first < last;) {
      const base = startOf(timeline, first);
      const all = timeline.slice('timelineTextEnd', first, last);
      const ends = all.subarray(0, 1 + firstIndex(all.length, (at) => all[at] > base + BATCH_BYTES));
      const events = timeline.slice('timelineTextEvent', first, first + ends.length);
      const bytes = bytesBetween(timeline, base, ends[ends.length - 1]);
      for (let text = 0, start = 0; text < ends.length; text++) {
        const end = (ends[text] - base) | 0;
        if (marks[events[text] - from] === 0 && this.isIn(bytes, start, end)) marks[events[text] - from] = 1;
        start = end;
      }
      first += ends.length;
    }
  }

  /** Horspool's search. */
  private isIn(bytes: Buffer, start: number, end: number): boolean {
    const { lower, upper, skips } = this;
    const last = lower.length - 1;
    for (let place = start; place + last < end; place += skips[bytes[place + last]]) {
      let at = last;
      while (at >= 0 && (bytes[place + at] === lower[at] || bytes[place + at] === upper[at])) at--;
      // The bytes of one letter must all be of one case.
      if (at < 0)
        return this.isAscii || bytes.toString('utf8', start, end).toLowerCase().includes(this.wanted);
    }
    return false;
  }
}
