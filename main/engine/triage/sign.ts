// What a dump is grouped by, and how frames enter into that.
import type { TriageGroup } from '../../../shared/contract/triage.ts';
import { baseName } from '../../../shared/text/format.ts';
import { type FrameRecord, NO_STACK, type ThreadDump } from '../../models/stacks.ts';

/** A run of equal frames. */
export interface Call {
  frame: FrameRecord;
  repeat: number;
}

export interface Sign extends Pick<TriageGroup, 'kind' | 'title' | 'caveat'> {
  /** Dumps of one program are a group if these and their titles are equal. */
  marks: unknown[];
  /** The stacks to show, each from one of its frames if that is given. */
  shown: { thread: number; from?: FrameRecord }[];
}

/** Innermost first. */
export function callsOf({ stacks, frames, threads }: ThreadDump, thread: number): Call[] {
  const calls: Call[] = [];
  for (let entry = threads[thread].stack; entry !== NO_STACK; entry = stacks.parent[entry])
    calls.push({ frame: frames[stacks.frame[entry]], repeat: stacks.repeat[entry] });
  return calls;
}

/** The address of such a frame differs from run to run. */
const isOutsideModules = ({ kind, module }: FrameRecord): boolean => kind === 'native' && module === null;

export const isProgram = (frame: FrameRecord): boolean =>
  frame.category !== 'runtime' && !isOutsideModules(frame);

/** An offset means something only in one build. */
function buildOf({ modules }: ThreadDump, { module }: FrameRecord): string | null {
  return modules.find(({ name }) => name === module)?.buildId ?? module;
}

/** The same wherever in a function the frame is. One without a name goes by its module and offset. */
export function functionMark(dump: ThreadDump, frame: FrameRecord): string {
  if (isOutsideModules(frame)) return '';
  // The short name leaves out what the compiler adds to the parts and copies of a function.
  return frame.function === null ? `${buildOf(dump, frame)} ${frame.fullName}` : frame.name;
}

/** The frame's line or, without one, its instruction. */
export function placeMark(dump: ThreadDump, frame: FrameRecord): string {
  const { location, kind, address } = frame;
  if (location) return `${frame.name} ${baseName(location.file)}:${location.line}`;
  return kind === 'native' && !isOutsideModules(frame)
    ? `${buildOf(dump, frame)} ${address}`
    : functionMark(dump, frame);
}

const MAX_LISTED = 3;
const AND = new Intl.ListFormat('en-GB');

export function listOf(texts: string[]): string {
  const others = texts.length - MAX_LISTED;
  return AND.format(others > 1 ? [...texts.slice(0, MAX_LISTED), `${others} more`] : texts);
}

/** One item for each mark, in the order of the marks. */
export function distinct<Item>(items: Item[], markOf: (item: Item) => string): Map<string, Item> {
  const alike = [...Map.groupBy(items, markOf)].sort(([a], [b]) => (a < b ? -1 : 1));
  return new Map(alike.map(([mark, [first]]) => [mark, first]));
}

export const MIXED_WITH_LIBC =
  'The program’s frames cannot be told from the C library’s, so a group may not be one fault.';
const INNERMOST_CALLS = 6;

/** For a stack in which no frame can be singled out. */
export function innermostMark(dump: ThreadDump, calls: Call[]): string {
  return [...distinct(calls.slice(0, INNERMOST_CALLS), ({ frame }) => placeMark(dump, frame)).keys()].join();
}
