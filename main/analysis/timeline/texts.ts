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
  const words = timeline.slice('timelineTextWords', Math.floor(from / 4), Math.ceil(to / 4));
  return Buffer.from(words.buffer, words.byteOffset + (from % 4), to - from);
}

export function textOf(timeline: StoredTimeline, event: number): string | null {
  const text = firstText(timeline, event);
  if (text === timeline.rows('timeline')[0].texts || timeline.cell('timelineTextEvent', text) !== event)
    return null;
  return bytesBetween(timeline, startOf(timeline, text), startOf(timeline, text + 1)).toString();
}

/** Finds `wanted`, in any case, in UTF-8 that was read as Latin-1: there a match's index is its byte's. */
export function patternFor(wanted: string): RegExp {
  const escaped = (letter: string): string => Buffer.from(letter).toString('hex').replace(/../g, '\\x$&');
  const choices = Array.from(wanted, (letter) => {
    const cases = [...new Set([letter, letter.toLowerCase(), letter.toUpperCase()])].map(escaped);
    return letter < '\x80' ? `[${cases.join('')}]` : `(?:${cases.join('|')})`;
  });
  return new RegExp(`(?:${choices.join('')})`, 'g');
}

/** Sets `marks[event - from]` for the events whose text has the pattern. */
export function markTexts(timeline: StoredTimeline, pattern: RegExp, from: number, marks: Uint8Array): void {
  const last = firstText(timeline, from + marks.length);
  for (let first = firstText(timeline, from); first < last;) {
    const base = startOf(timeline, first);
    const all = timeline.slice('timelineTextEnd', first, last);
    const ends = all.subarray(0, 1 + firstIndex(all.length, (at) => all[at] > base + BATCH_BYTES));
    const events = timeline.slice('timelineTextEvent', first, first + ends.length);
    const joined = bytesBetween(timeline, base, ends[ends.length - 1]).toString('latin1');
    pattern.lastIndex = 0;
    for (let text = 0, searchedFrom = 0; pattern.test(joined); pattern.lastIndex = searchedFrom) {
      while (ends[text] - base < pattern.lastIndex) text++;
      const start = text > 0 ? ends[text - 1] - base : 0;
      // Only a search from a text's own start shows that the match does not begin in the text before.
      if (searchedFrom < start) searchedFrom = start;
      else {
        marks[events[text] - from] = 1;
        searchedFrom = ends[text] - base;
      }
    }
    first += ends.length;
  }
}
