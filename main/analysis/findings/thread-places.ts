// How findings speak of threads and of where they are.
import type { Finding, PlaceRole, ThreadClaim } from '../../../shared/contract.ts';
import { plural } from '../../../shared/text/format.ts';
import { code } from '../../../shared/text/names.ts';
import { NO_STATE, placedName, threadName, threadNoun, threadTitle } from '../../../shared/text/threads.ts';
import type { FrameRecord } from '../../models/stacks.ts';
import { stackPlace, type StackPlace } from '../stack-places.ts';
import { at, type Evidence, fact, listed } from './evidence.ts';

export const MAX_NAMED = 3;

const ROLE_LABELS: Record<PlaceRole, string> = {
  innermost: 'stands here',
  resumes: 'stands here or just before',
  handler: 'a handler’s line',
  nearest: 'the nearest frame',
};

export function threadPlace({ threads, stacks, frames }: Evidence, thread: number): StackPlace | null {
  const place = stackPlace(stacks, frames, threads[thread].stack);
  // HotSpot's interpreter gives a thread that waits at `synchronized` the first line within the block.
  const mayBePast = threads[thread].state === 'BLOCKED' && !threads[thread].lockWait;
  return mayBePast && place?.role === 'innermost' ? { ...place, role: 'resumes' } : place;
}

/** Only the frame of that. */
export const placeOfThread = (evidence: Evidence, thread: number): FrameRecord | null =>
  threadPlace(evidence, thread)?.frame ?? null;

const frameName = (frame: FrameRecord): string =>
  `${frame.approximate ? 'what seems to be ' : ''}${code(placedName(frame))}`;

/** "`restock` at Inventory.hs:29". */
export const framePhrase = (frame: FrameRecord): string => frameName(frame) + at(frame.location);

/** " in `restock` at Inventory.hs:29", as far as that is known. */
export function inFrame(frame: FrameRecord | null): string {
  return frame ? ` in ${framePhrase(frame)}` : '';
}

/** The same for a thread, saying what the line is to it. */
export function inPlace(place: StackPlace | null): string {
  if (!place) return '';
  const { frame, role, inner, isGuess } = place;
  const [name, line] = [frameName(frame), at(frame.location)];
  const texts: Record<PlaceRole, string> = {
    innermost: inFrame(frame),
    resumes: ` in ${name} near${line.slice(' at'.length)}`,
    handler: ` under a handler of ${name}${line}`,
    nearest: `${inner ? ` in ${frameName(inner)},` : ''} under ${name}${line}`,
  };
  return texts[role] + (isGuess ? ' (a guess from the stack)' : '');
}

/** A finding's line, from a thread's place. `waits`: the thread is known not to be running. */
export function lineOf(place: StackPlace | null, waits = true): Pick<Finding, 'location' | 'locationLabel'> {
  if (!place?.frame.location) return { location: null };
  const label = ROLE_LABELS[place.role].replace('stands', waits ? 'waits' : 'stands');
  return { location: place.frame.location, locationLabel: place.isGuess ? 'a guess' : label };
}

/** The claim behind `inPlace`, for threads that have one place. */
export function placed({ stacks }: Evidence, threads: number[], place: StackPlace | null): ThreadClaim[] {
  return place ? [{ claim: 'placed', threads, frame: stacks.frame[place.entry], role: place.role }] : [];
}

/** "parked in `restock` at Inventory.java:29", or only the place if no state is known. */
export function stateAndPlace(evidence: Evidence, thread: number): string {
  const [{ stateText }, where] = [evidence.threads[thread], inPlace(threadPlace(evidence, thread))];
  return stateText === NO_STATE && where ? where.trimStart() : stateText + where;
}

/** "Thread “restock” is waiting on an MVar in `restock` at Inventory.hs:29". */
export function describeThread(evidence: Evidence, thread: number): string {
  const record = evidence.threads[thread];
  if (evidence.awaitsTask(thread)) return `${threadName(record)} is idle in a pool, waiting for a task`;
  return `${threadName(record)} is ${stateAndPlace(evidence, thread)}`;
}

export function threadFact(
  evidence: Evidence,
  thread: number,
  before = '',
  after = '',
): Finding['evidence'][number] {
  const text = before + describeThread(evidence, thread) + after;
  return fact(text, evidence.awaitsTask(thread) ? null : placeOfThread(evidence, thread), {
    kind: 'thread',
    thread,
  });
}

/** "thread “a”", for the middle of a sentence. */
export const nameOf = ({ threads }: Evidence, thread: number): string =>
  threadName(threads[thread]).replace(/^./, (first) => first.toLowerCase());

/** "Threads “a” and “b”", or "40 threads". */
export function subjectPhrase({ threads }: Evidence, members: number[]): string {
  const [noun, title] = [threadNoun(threads[members[0]]), threadTitle(threads[members[0]])];
  if (members.length > MAX_NAMED) return plural(members.length, noun);
  const names = members.map((thread) => threadName(threads[thread]).replace(/^\w+ /, ''));
  if (new Set(names).size < names.length) return plural(members.length, noun);
  return `${title}${members.length === 1 ? '' : 's'} ${listed(names)}`;
}

/** Gives a key that is the same for threads in one state at one place. Each stack is walked once. */
export function placeKeys(evidence: Evidence): (thread: number) => string {
  const keys = new Map<number, string>();
  return (thread) => {
    const { stack, stateText } = evidence.threads[thread];
    let key = keys.get(stack);
    if (key === undefined) {
      const place = threadPlace(evidence, thread);
      // Without a line, a frame is too little to call two stacks alike.
      key = place?.frame.location
        ? `${evidence.stacks.frame[place.entry]} ${inPlace(place)}`
        : `stack ${stack}`;
      keys.set(stack, key);
    }
    return `${key} ${stateText}`;
  };
}
