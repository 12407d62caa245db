// The threads of a cycle may all stand at one line of a wrapper. Their stacks then differ further out.
import type { SourceLocation } from '../../../shared/source/location.ts';
import { stackPlace, type StackPlace } from '../stack-places.ts';
import { type Evidence, framesOf } from './evidence.ts';
import { threadPlace } from './thread-places.ts';

const keyOf = (location: SourceLocation | null | undefined): string =>
  location ? `${location.file}:${location.line}` : '';

/** For each thread, the innermost line that not all of them have. Null unless they share their place and each has one. */
export function distinctPlaces(evidence: Evidence, members: number[]): StackPlace[] | null {
  const { threads, stacks, frames } = evidence;
  const own = new Set(members.map((thread) => keyOf(threadPlace(evidence, thread)?.frame.location)));
  if (members.length < 2 || own.size > 1) return null;
  const lines = members.map(
    (thread) =>
      new Set(
        [...framesOf(evidence, thread)].map(({ location, handler }) => keyOf(location ?? handler?.location)),
      ),
  );
  const isShared = (line: SourceLocation): boolean => lines.every((some) => some.has(keyOf(line)));
  const places = members
    .flatMap((thread) => stackPlace(stacks, frames, threads[thread].stack, isShared) ?? [])
    .filter(({ frame }) => frame.location && frame.category !== 'runtime');
  return places.length === members.length ? places : null;
}

/** Whether the shared place is only a handler around other functions, in which the threads wait. */
export function isWrapper(shared: StackPlace | null, distinct: StackPlace[]): boolean {
  return (
    shared?.role === 'handler' && distinct.every(({ inner }) => inner && inner.name !== shared.frame.name)
  );
}
