// What Go writes before the goroutines when a program dies.
import { PANICS_WITH } from '../../../../shared/text/crashes.ts';
import type { FrameRecord } from '../../../models/stacks.ts';
import { ASLEEP, fatalCause, NIL, panicCause } from '../../../runtimes/go/causes.ts';
import { describeNamedSignal } from '../../common/process/signals.ts';
import { type DumpedCrash, type DumpedThread, type FramePool, isOwn } from '../dump.ts';
import { type Goroutine, isWritingDump } from './goroutines.ts';

/** A terminal echoes the key that sends SIGQUIT. */
const START = /^(?:\^\\)?(panic|fatal error|SIG[A-Z]+): (.*)$/;
/** What `net/http` logs when it has recovered from a handler's panic. */
const SERVING = /\bhttp2?: panic serving \S*: (.*)$/;
const RECOVERED = 'recovered';
const NIL_MESSAGE = 'runtime error: invalid memory address or nil pointer dereference';
const FAULT = /^\[signal (SIG[A-Z]+)\b.* code=(0x[\da-f]+) addr=(0x[\da-f]+)/;
const SIGNAL = /^PC=0x[\da-f]+ m=(\d+) sigcode=(\d+)(?: addr=(0x[\da-f]+))?/;
const MAX_MESSAGE_LINES = 50;
/** Other goroutines go on logging while one dies, but not for long. */
const MAX_LINES_TO_STACK = 200;
/** These messages are the runtime's own. Others may quote data. */
const CONSTANT =
  /^(?:concurrent map [a-z ]+|sync: R?[uU]nlock of unlocked \w+|all goroutines are asleep - deadlock!|(?:runtime: )?out of memory|fault|unexpected signal during runtime execution)$/;
const AT_WORK = /^(?:running|syscall|copystack)/;

export interface Failure {
  /** `panic`, `fatal error`, `RECOVERED` or a signal. */
  kind: string;
  lines: string[];
  signal: { name: string; code: number; address: bigint | null } | null;
  m: string | null;
  /** Lines since it began. */
  age: number;
}

/** What is known of a failure after one more line that is not a goroutine's. */
export function withLine(failure: Failure | null, line: string, isIndented: boolean): Failure | null {
  const served = SERVING.exec(line)?.[1];
  // A program that is dying may log one more, and its death matters more.
  if (served !== undefined && (!failure || isRecovered(failure)))
    return { kind: RECOVERED, lines: [served], signal: null, m: null, age: 0 };
  const [, kind = null, text = ''] = START.exec(line) ?? [];
  const follows = failure?.kind === 'panic' && failure.age < MAX_MESSAGE_LINES;
  // A deferred function may panic again.
  const isNested = follows && kind === 'panic' && (isIndented || failure.lines[0].endsWith('[recovered]'));
  if (kind && !isNested) return { kind, lines: [text], signal: null, m: null, age: 0 };
  if (!failure || ++failure.age > MAX_LINES_TO_STACK) return null;
  const [fault, signal] = [FAULT.exec(line), SIGNAL.exec(line)];
  if (fault) failure.signal = { name: fault[1], code: Number(fault[2]), address: BigInt(fault[3]) };
  else if (signal) {
    const [code, address] = [Number(BigInt.asIntN(32, BigInt(signal[2]))), signal.at(3)];
    failure.signal = { name: failure.kind, code, address: address ? BigInt(address) : null };
    failure.m = signal[1];
  } else if (isNested) failure.lines.push(`then: ${text}`);
  else if (follows && isIndented) failure.lines.push(line);
  return failure;
}

const isRaiser = ({ fullName }: FrameRecord): boolean => /^(?:runtime\.go)?panic$/.test(fullName);

export const isRecovered = (failure: Failure | null): boolean => failure?.kind === RECOVERED;

export const isAllAsleep = (failure: Failure | null): boolean =>
  failure?.kind === 'fatal error' && ASLEEP.test(failure.lines[0]);

function causeOf({ kind, lines, signal }: Failure): Omit<DumpedCrash, 'thread' | 'frame'> | null {
  const message = lines.join('\n');
  const taken = signal && describeNamedSignal(signal.name, signal.code, signal.address);
  const common = { signal: taken?.signal ?? kind, faultAddress: taken?.faultAddress, message };
  if (kind === 'panic')
    return { ...common, ...(taken?.cause === 'null-pointer' ? NIL : panicCause(message)) };
  if (kind === 'fatal error') return { ...common, ...fatalCause(message, CONSTANT.test(message)) };
  // SIGQUIT is how a dump is asked for.
  if (!taken || kind === 'SIGQUIT') return null;
  const { cause, meaning, faultAddress } = taken;
  return signal.code === 0
    ? { signal: kind, cause: 'outside', meaning: 'another process sent the signal' }
    : { signal: kind, cause, meaning, faultAddress };
}

/** The goroutine at fault comes first, if any is. Any thread can notice that all are asleep. */
function blamed(failure: Failure, goroutines: Goroutine[]): number {
  if (isAllAsleep(failure)) return goroutines.findIndex(({ id }) => id === '1');
  const [{ state, m, calls }] = goroutines;
  const isElsewhere = failure.m !== null && m !== null && m !== failure.m;
  return AT_WORK.test(state ?? '') && !isElsewhere && calls.length > 0 ? 0 : -1;
}

/** The thread with what the log says of its panic, if this is the stack that a server logged with it. */
export function withRecovery(failure: Failure | null, thread: DumpedThread, pool: FramePool): DumpedThread {
  const raiser = isRecovered(failure) ? thread.frames.findIndex(isRaiser) : -1;
  if (!failure || raiser < 0) return thread;
  const [message, frame] = [failure.lines[0], thread.frames[raiser]];
  const { causeText } = message === NIL_MESSAGE ? NIL : panicCause(message);
  const told = pool.withDetails(
    `${frame.fullName} ${frame.location?.file} ${frame.location?.line}`,
    [PANICS_WITH + message],
    () => frame,
  );
  return {
    ...thread,
    frames: thread.frames.with(raiser, told),
    recovered: { causeText: causeText ?? 'a panic' },
  };
}

export function crashOf(
  failure: Failure,
  goroutines: Goroutine[],
  threads: DumpedThread[],
): DumpedCrash | null {
  const cause = causeOf(failure);
  // A program that has recovered may log the same words.
  if (!cause || isWritingDump(goroutines[0])) return null;
  const thread = cause.cause === 'outside' ? -1 : blamed(failure, goroutines);
  const frames = thread < 0 ? [] : threads[thread].frames;
  // The first panic is the fault.
  const raiser = frames.findLastIndex(isRaiser);
  const outer = frames.slice(raiser + 1);
  return {
    ...cause,
    faultAddress: cause.faultAddress ?? null,
    thread: thread < 0 ? null : thread,
    frame: outer.find(isOwn) ?? outer.at(0),
  };
}
