import type { EventFilter, Page, Range } from '../../../shared/contract.ts';
import { firstIndex } from '../../../shared/util/binary-search.ts';
import type { StoredTimeline } from '../../models/timeline.ts';
import type { Indexes } from './pixels.ts';
import { TextFinder } from './texts.ts';

/** As long as a stored chunk, so that no column is copied. */
const BLOCK = 2 ** 16;

/** Sets or clears `marks[event - from]`. */
type Pass = (from: number, marks: Uint8Array) => void;

function threadPass(timeline: StoredTimeline, ids: number[]): Pass {
  const wanted = new Set(ids);
  const low = ids.reduce((a, b) => Math.min(a, b));
  const high = ids.reduce((a, b) => Math.max(a, b));
  return (from, marks) => {
    const threads = timeline.slice('eventThread', from, from + marks.length);
    for (let at = 0; at < marks.length; at++) {
      const id = threads[at];
      if (id >= low && id <= high && (low === high || wanted.has(id))) marks[at] = 1;
    }
  };
}

/** Each of these marks the events that have the text in one of its places. */
function textPasses(timeline: StoredTimeline, text: string, events: Indexes): Pass[] {
  const id = /^thread (\d+)$/i.exec(text)?.[1];
  if (id !== undefined) return [threadPass(timeline, [Number(id)])];
  const has = (name: string): boolean => name.toLowerCase().includes(text.toLowerCase());
  const passes = [ownTextPass(timeline, text, events)];
  const threads = timeline.rows('timelineThreads').flatMap(({ id, label }) => (has(label) ? id : []));
  if (threads.length > 0) passes.push(threadPass(timeline, threads));
  const isNamed = Uint8Array.from(timeline.rows('eventKinds'), ({ name, count }) =>
    Number(count > 0 && has(name)),
  );
  if (isNamed.includes(1))
    passes.push((from, marks) => {
      const kinds = timeline.slice('eventKind', from, from + marks.length);
      for (let at = 0; at < marks.length; at++) marks[at] |= isNamed[kinds[at]];
    });
  return passes;
}

function ownTextPass(timeline: StoredTimeline, text: string, events: Indexes): Pass {
  const found = new TextFinder(timeline, text).find(...events);
  return (from, marks) => {
    let at = firstIndex(found.length, (index) => found[index] >= from);
    for (; at < found.length && found[at] < from + marks.length; at++) marks[found[at] - from] = 1;
  };
}

function narrowingPasses(timeline: StoredTimeline, { kinds, track }: EventFilter): Pass[] {
  const passes: Pass[] = [];
  if (kinds) {
    const isWanted = Uint8Array.from(timeline.rows('eventKinds'), (_, kind) => Number(kinds.includes(kind)));
    passes.push((from, marks) => {
      const own = timeline.slice('eventKind', from, from + marks.length);
      for (let at = 0; at < marks.length; at++) marks[at] &= isWanted[own[at]];
    });
  }
  if (track !== undefined)
    passes.push((from, marks) => {
      const tracks = timeline.slice('eventTrack', from, from + marks.length);
      for (let at = 0; at < marks.length; at++) if (tracks[at] !== track) marks[at] = 0;
    });
  return passes;
}

/** Counts four marks at a time. The block's bytes past the marks must be 0. */
function countMarks(words: Int32Array): number {
  let count = 0;
  for (let at = 0; at < words.length; at++) count += Math.imul(words[at], 0x01010101) >>> 24;
  return count;
}

/** The events that a filter lets through. Their count in each block says where a page lies. */
export class EventSearch {
  private readonly from: number;
  private readonly to: number;
  private readonly hasText: boolean;
  private readonly passes: Pass[];
  private readonly marks = new Uint8Array(BLOCK);
  private readonly blocks: { from: number; to: number; count: number }[] = [];

  constructor(timeline: StoredTimeline, filter: EventFilter) {
    const [{ events }] = timeline.rows('timeline');
    const { range, text = '' } = filter;
    const timeOf = (event: number): number => timeline.cell('eventTime', event);
    this.from = range ? firstIndex(events, (event) => timeOf(event) >= range.start) : 0;
    this.to = range ? firstIndex(events, (event) => timeOf(event) > range.end) : events;
    this.hasText = text.trim() !== '';
    this.passes = [
      ...(this.hasText ? textPasses(timeline, text.trim(), [this.from, this.to]) : []),
      ...narrowingPasses(timeline, filter),
    ];
    const words = new Int32Array(this.marks.buffer);
    for (let from = this.from; from < this.to;) {
      const to = Math.min(this.to, from - (from % BLOCK) + BLOCK);
      if (this.passes.length > 0) this.mark(from, to);
      this.blocks.push({ from, to, count: this.passes.length > 0 ? countMarks(words) : to - from });
      from = to;
    }
  }

  page({ offset, limit }: Range): Page<number> {
    const rows: number[] = [];
    let total = 0;
    for (const { from, to, count } of this.blocks) {
      if (count > 0 && total + count > offset && rows.length < limit) {
        const marks = this.mark(from, to);
        for (let at = 0, rank = total; at < marks.length && rows.length < limit; at++)
          if (marks[at] === 1 && rank++ >= offset) rows.push(from + at);
      }
      total += count;
    }
    return { total, rows };
  }

  private mark(from: number, to: number): Uint8Array {
    const marks = this.marks.fill(0).subarray(0, to - from);
    if (!this.hasText) marks.fill(1);
    for (const pass of this.passes) pass(from, marks);
    return marks;
  }
}
