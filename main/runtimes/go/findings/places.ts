// How findings speak of goroutines.
import type { Finding } from '../../../../shared/contract.ts';
import { plural } from '../../../../shared/text/format.ts';
import { code } from '../../../../shared/text/names.ts';
import { at, type Evidence, fact, framesOf } from '../../../analysis/findings/evidence.ts';
import type { FrameRecord } from '../../../models/stacks.ts';
import { CREATED_BY, GO_STATEMENT } from '../words.ts';

export const isOnMutex = ({ threads }: Evidence, thread: number): boolean =>
  /^sync\.(?:RW)?Mutex\./.test(threads[thread].state);

export const isAnyRunning = ({ threads }: Evidence): boolean =>
  threads.some(
    ({ kind, idle, crashed, state }) =>
      kind === 'goroutine' && !idle && !crashed && /^(?:running|runnable|preempted)$/.test(state),
  );

/** By goroutine, where that is known: the address of the lock that it waits for, or the object that has the lock. */
export const awaitedLocks = ({ threads, waits, threadWaits }: Evidence): Map<number, string | number> =>
  new Map(
    threadWaits.flatMap(({ thread }, row): [number, string | number][] => {
      const lock = threads[thread].lockWait?.lock.id ?? waits[row].objects.at(0);
      return lock === undefined ? [] : [[thread, lock]];
    }),
  );

export const MUTEX_REMEDY =
  'Look in Threads for a goroutine that is between this `Lock` and its `Unlock`, and move what is slow out of there. If there is none, some path returned without unlocking.';

/** A sentence, if the dump says how long any of them has waited. Go counts from a collection, so that is the least. */
export function waitedText({ threads }: Evidence, members: number[]): string | null {
  const most = members.reduce((longest, one) => Math.max(longest, threads[one].waitedMinutes ?? 0), 0);
  const who = members.length === 1 ? 'It' : 'One of them';
  return most === 0 ? null : `${who} has waited for at least ${plural(most, 'minute')}.`;
}

export const goStatement = (evidence: Evidence, thread: number): FrameRecord | undefined =>
  framesOf(evidence, thread).find(({ type }) => type === GO_STATEMENT);

/** "The `go` statement in `main.serve` at main.go:40". */
const statementPhrase = ({ name, location }: FrameRecord): string =>
  `The \`go\` statement in ${code(name.slice(CREATED_BY.length))}${at(location)}`;

/** A sentence and a fact on where goroutines were started, if that is one place. */
export function origin(evidence: Evidence, threads: number[]): { text: string; facts: Finding['evidence'] } {
  const oneOfEach = new Map(threads.map((thread) => [evidence.threads[thread].stack, thread]));
  const [first, ...others] = new Set(oneOfEach.values().map((thread) => goStatement(evidence, thread)));
  if (!first || others.length > 0) return { text: '', facts: [] };
  const text = `${statementPhrase(first)} started ${threads.length === 1 ? 'it' : 'them'}.`;
  return {
    text,
    facts: [fact(`Started${at(first.location)}`, first, { kind: 'thread', thread: threads[0] })],
  };
}
