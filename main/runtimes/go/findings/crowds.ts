// Crowds of goroutines that can still be woken. Thousands at one line are usual in Go, so few are worth a word.
import { type Crowd, HOW_LONG, MIN_IN_ONE_CALL, type Verdict } from '../../../analysis/findings/crowd.ts';
import { awaitsGoroutine, stateText, UNKNOWN_STATE } from '../words.ts';
import { isOnMutex, MUTEX_REMEDY, origin, waitedText } from './places.ts';

const MIN_SENDERS = 100;
const MIN_WAITERS = 200;

export function judgeCrowd({ evidence, threads, waits, object, heap }: Crowd): Verdict | null {
  const { state, idle, lockWait } = evidence.threads[threads[0]];
  if (idle || threads.length < MIN_IN_ONE_CALL) return null;
  const { text, facts } = origin(evidence, threads);
  const waited = waitedText(evidence, threads);
  const verdict = (title: string, remedy: string, doubt = ''): Verdict => ({
    kind: 'contention',
    title,
    cause: [text, doubt, waited ?? HOW_LONG].filter(Boolean).join(' '),
    facts,
    remedy,
  });
  if (isOnMutex(evidence, threads[0]))
    return verdict('wait for a mutex at one place', MUTEX_REMEDY, 'A mutex does not record its holder.');
  if (state === 'chan send' && (waited || threads.length >= MIN_SENDERS))
    return verdict(
      'wait to send at one place',
      'The receiver is slower than the senders, or has stopped. Bound their number, or send in a `select` that also waits for `ctx.Done()`.',
    );
  // A pool shares its channel, and a connection often has a helper or two.
  const isWaiting = state === 'sleep' || (heap ? waits.length > 0 : awaitsGoroutine(state));
  if (threads.length < MIN_WAITERS || object !== null || lockWait || !isWaiting) return null;
  const connections = evidence.threads.filter((one) => one.stateText === stateText('IO wait')).length;
  if (connections * 2 >= threads.length) return null;
  return verdict(
    state === UNKNOWN_STATE ? 'are at one place' : 'wait at one place',
    'If one is started for each request or job, stop it when that ends, with a `context`. Compare two dumps to see whether their number grows.',
    heap || state === 'sleep'
      ? 'They can still be woken.'
      : 'The dump does not show whether they are an idle pool or have leaked.',
  );
}
