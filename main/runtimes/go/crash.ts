// A panic or a fatal error that ended the program, as `GOTRACEBACK=crash` dumps it.
import { formatAddress } from '../../../shared/text/format.ts';
import { rangeAt } from '../../target/module.ts';
import type { NativeThread } from '../../target/target.ts';
import type { NativeSide, RuntimeCrash } from '../runtime.ts';
import { ASLEEP, fatalCause, NIL, panicCause } from './causes.ts';
import { KIND } from './descriptors.ts';
import type { Goroutine } from './goroutines.ts';
import { type GoProcess, WORD } from './process.ts';
import { StackWalker } from './stack-walk.ts';

const MAX_MESSAGE_BYTES = 4000;
const MAX_PANICS = 16;
/** The frames that report a failure are among the innermost. */
const MAX_FRAMES = 256;
const MAX_FRAME_BYTES = 512;
const SIGSEGV = 11;
const NULL_PAGE_BYTES = 4096;
const THROWS = /^runtime\.(?:throw|fatal)$/;

interface Call {
  name: string;
  sp: number;
}

/** By the time it dies, the runtime has replaced an error or a `Stringer` by its text. */
function panicText(process: GoProcess, value: number): string | null {
  const { memory, types } = process;
  const [type, data] = [memory.word(value), memory.word(value + WORD)];
  if (type === 0) return null;
  const [kind, size] = [types.kindOf(type), types.sizeOf(type)];
  if (kind === KIND.string) return process.stringAt(data, MAX_MESSAGE_BYTES);
  if (kind >= KIND.int && kind <= KIND.uintptr && size > 0 && size <= WORD && memory.has(data, size)) {
    const bits = Buffer.concat([memory.bytes(data, size)], WORD).readBigUInt64LE();
    return String(kind < KIND.uint ? BigInt.asIntN(size * 8, bits) : bits);
  }
  return `a value of type ${types.nameOf(type) || 'unknown'}`;
}

/** A deferred function may have panicked again. The first panic is the fault. */
function readPanic(process: GoProcess, { address }: Goroutine, calls: Call[]): Omit<RuntimeCrash, 'thread'> {
  const { memory, layout } = process;
  const texts: string[] = [];
  let panic = memory.word(address + layout.g._panic);
  for (let count = 0; panic !== 0 && count < MAX_PANICS; count++) {
    const text = memory.u8(panic + layout.panic.goexit) ? null : panicText(process, panic + layout.panic.arg);
    if (text !== null && text !== texts[0]) texts.unshift(text);
    panic = memory.word(panic + layout.panic.link);
  }
  const message = texts.length > 0 ? texts.join('\nthen: ') : null;
  const raisers = calls.slice(calls.findLastIndex(({ name }) => name === 'runtime.gopanic'));
  const fault = memory.word(address + layout.g.sigcode1);
  const isSignal = raisers.some(({ name }) => name === 'runtime.sigpanic');
  const isNil = isSignal && memory.u32(address + layout.g.sig) === SIGSEGV && fault < NULL_PAGE_BYTES;
  return {
    ...(isNil ? { ...NIL, signal: 'SIGSEGV', faultAddress: formatAddress(fault) } : panicCause(message)),
    message,
    raisedBy: /^runtime\.gopanic$/,
  };
}

/** `throw` hands its text to a closure on its frame: the function, perhaps the current panic, and then the text. */
function thrownText(process: GoProcess, { name, sp }: Call): { text: string; isConstant: boolean } | null {
  const { memory, image } = process;
  let isInClosure = false;
  for (let at = sp; at < sp + MAX_FRAME_BYTES; at += WORD) {
    const [word, length] = [memory.word(at), memory.word(at + WORD)];
    const text = isInClosure && length > 0 && length < MAX_MESSAGE_BYTES && process.stringAt(at, length);
    if (text) return { text, isConstant: rangeAt(image.module?.regions(false) ?? [], word) !== undefined };
    const func = process.functionAt(word);
    isInClosure ||= func?.name === `${name}.func1` && func.entry === word - image.bias;
  }
  return null;
}

function callsOn(
  process: GoProcess,
  native: NativeSide,
  thread: NativeThread,
  goroutine?: Goroutine,
): Call[] {
  const calls = native
    .stackPointersOf(thread)
    .slice(0, MAX_FRAMES)
    .map((sp, at) => ({ name: native.functionOf(thread, at), sp }));
  const own: Call[] = [];
  if (goroutine)
    new StackWalker(process).walk(goroutine, ({ func }, sp) => {
      if (own.length < MAX_FRAMES) own.push({ name: func.name, sp });
    });
  return [...calls, ...own];
}

/** Null if the runtime reported nothing itself, as after a fault in C code. */
export function readCrash(process: GoProcess, native: NativeSide): RuntimeCrash | null {
  const { crashed } = native;
  if (!crashed) return null;
  const goroutines = process.goroutines();
  const index = goroutines.findIndex(({ thread }) => thread === crashed);
  const goroutine = index < 0 ? undefined : goroutines[index];
  const calls = callsOn(process, native, crashed, goroutine);
  if (goroutine && calls.some(({ name }) => name === 'runtime.fatalpanic'))
    return { ...readPanic(process, goroutine, calls), thread: index };
  const thrower = calls.findLast(({ name }) => THROWS.test(name));
  if (!thrower) return null;
  const { text = null, isConstant } = thrownText(process, thrower) ?? {};
  // Any thread can notice that all are asleep. The main goroutine is the one that was meant to end the program.
  const blamed = ASLEEP.test(text ?? '') ? goroutines.findIndex(({ id }) => id === 1) : index;
  return {
    ...fatalCause(text, isConstant),
    message: text,
    thread: blamed < 0 ? null : blamed,
    raisedBy: THROWS,
  };
}
