// The line with which faulthandler, or the interpreter itself, reports a crash.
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

function causeOf(message: string): Omit<DumpedCrash, 'thread' | 'frame'> {
  const fault = describeNamedSignal(SIGNALS.find(([words]) => words.test(message))?.[1] ?? '', 0, null);
  if (fault)
    return { signal: fault.signal, cause: fault.cause, meaning: fault.meaning, remedy: IN_NATIVE_CODE };
  if (message === 'Aborted')
    return { signal: 'SIGABRT', cause: 'abort', meaning: 'it aborted, or another process sent the signal' };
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
  return { ...causeOf(message), thread: current < 0 ? null : current, frame };
}
