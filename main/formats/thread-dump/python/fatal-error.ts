// The line with which faulthandler, or the interpreter itself, reports a crash.
import type { FrameRecord } from '../../../models/stacks.ts';
import { describeNamedSignal } from '../../common/process/signals.ts';
import { type DumpedCrash, type DumpedThread, isOwn } from '../dump.ts';

/** A test runner’s dots may come before it. */
export const FATAL = /^(?:\S+\.py )?[.sxFE]*(?:Fatal Python error|Windows fatal exception): (.*)$/;

const SIGNALS: [RegExp, string][] = [
  [/^Segmentation fault$/, 'SIGSEGV'],
  [/^Bus error$/, 'SIGBUS'],
  [/^Illegal instruction$/, 'SIGILL'],
  [/^Floating.point exception$/, 'SIGFPE'],
];
const IN_NATIVE_CODE =
  'Look at the native code that this line calls, such as an extension module. A core dump of the process shows its frames.';
/** The standard library's calls in which a thread only sleeps, by their file and name. */
const WAITS =
  /[\\/](?:selectors\.py select|threading\.py (?:wait|join|_wait_for_tstate_lock|_shutdown)|socket\.py (?:accept|readinto|create_connection)|ssl\.py read|subprocess\.py (?:_try_wait|_wait)|connection\.py _recv|popen_fork\.py poll|thread\.py _worker)$/;

type Cause = Omit<DumpedCrash, 'thread' | 'frame'>;

/** faulthandler writes the same for `abort()` and for `kill -ABRT`. Only native frames tell them apart for sure. */
function abortCause(frames: FrameRecord[]): Cause {
  const signal = 'SIGABRT';
  if (frames.some(({ kind, name }) => kind === 'native' && name === 'abort'))
    return { signal, cause: 'abort', meaning: 'it aborted' };
  const call = frames.find(({ kind }) => kind !== 'native');
  if (call && !isOwn(call) && WAITS.test(`${call.location?.file} ${call.name}`))
    return {
      signal,
      cause: 'outside',
      isCauseGuess: true,
      meaning: 'another process probably sent the signal, since the thread that took it was waiting',
    };
  return {
    signal,
    cause: 'abort',
    isCauseGuess: true,
    meaning: 'it aborted, or another process sent the signal',
    remedy:
      'Read what the program wrote just before: a failed check usually leaves a message. If there is none, look for what sent the signal, such as a watchdog, and read the stacks as those of a hang.',
  };
}

function causeOf(message: string, frames: FrameRecord[]): Cause {
  const fault = describeNamedSignal(SIGNALS.find(([words]) => words.test(message))?.[1] ?? '', 0, null);
  if (fault)
    return { signal: fault.signal, cause: fault.cause, meaning: fault.meaning, remedy: IN_NATIVE_CODE };
  if (message === 'Aborted') return abortCause(frames);
  if (message === 'access violation')
    return {
      signal: 'EXCEPTION_ACCESS_VIOLATION',
      cause: 'bad-address',
      meaning: 'it used an invalid address',
      remedy: IN_NATIVE_CODE,
    };
  return {
    signal: 'fatal error',
    cause: 'abort',
    causeText: 'a fatal error',
    meaning: 'the interpreter reported a fatal error',
    message,
    remedy: 'Read the message, and what the program wrote before it.',
  };
}

/** `current` is the thread that took the signal, or -1. */
export function crashOf(message: string, threads: DumpedThread[], current: number): DumpedCrash | null {
  // Windows reports exceptions that are then handled, too.
  if (message.startsWith('code 0x')) return null;
  const frames = current < 0 ? [] : threads[current].frames;
  const frame = frames.find((own) => own.kind !== 'native' || isOwn(own));
  const cause = causeOf(message, frames);
  return {
    ...cause,
    thread: current < 0 ? null : current,
    frame: cause.cause === 'outside' ? undefined : frame,
  };
}
