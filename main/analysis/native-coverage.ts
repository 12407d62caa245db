// What the findings cover of the waits of native threads.
import { plural } from '../../shared/text/format.ts';
import { activityOf, type NativeActivity } from '../../shared/text/native-states.ts';
import type { ThreadRecord } from '../models/stacks.ts';
import type { ThreadCoverage } from './findings/runtime-rules.ts';
import { isInNativeCode } from './unknown-waits.ts';

const OWNED: NativeActivity[] = ['mutex', 'rwlock', 'lock', 'gil'];
const OWNERLESS: NativeActivity[] = ['condition', 'semaphore', 'barrier', 'futex'];

export function nativeCoverage(threads: ThreadRecord[]): ThreadCoverage {
  const busy = threads.filter((thread) => isInNativeCode(thread) && !thread.idle && !thread.crashed);
  const natives = busy.filter(({ kind }) => kind === 'native');
  if (!threads.some((thread) => activityOf(thread) !== null)) {
    const unread = 'This file does not say what a thread in native code waits for, so it may be deadlocked.';
    return { examined: null, locks: busy.length > 0 ? unread : null };
  }
  const waitingIn = (activities: NativeActivity[]): ThreadRecord[] =>
    natives.filter((thread) => activities.some((activity) => activity === activityOf(thread)));
  const unowned = waitingIn(OWNED).filter(
    ({ lockWait }) =>
      (lockWait?.holder ?? null) === null &&
      lockWait?.native?.noHolder !== 'gone' &&
      !lockWait?.native?.isTimed,
  ).length;
  const ownerless = waitingIn(OWNERLESS).length;
  const unread = natives.filter(
    (thread) => activityOf(thread) === null || (activityOf(thread) === 'join' && !thread.lockWait),
  ).length;
  const running = waitingIn(['running', 'system-call']).length;
  const wait = (count: number): string => plural(count, 'native thread waits', 'native threads wait');
  const sentences = [
    unowned > 0 && `${wait(unowned)} for a lock whose holder is not known, and may be deadlocked.`,
    ownerless > 0 &&
      `${wait(ownerless)} on a condition, semaphore, barrier or futex, and nothing says who is to end such a wait.`,
    unread > 0 && `For ${plural(unread, 'native thread')}, what is awaited, if anything, could not be read.`,
    running > 0 && 'Spin locks and file locks are not read.',
  ];
  return {
    // With a waiter whose lock has no known owner, "nothing stands out" would promise too much.
    examined:
      busy.length > 0 && unowned + unread === 0 ? 'the waits for `pthread` mutexes and write locks' : null,
    locks: sentences.filter(Boolean).join(' ') || null,
  };
}
