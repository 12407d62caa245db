// The C++ exception that ended a program, as libstdc++ and libc++abi lay it out. It needs no symbols.
import { runDemangler } from '../../../../debuginfo/demangler.ts';
import type { Memory } from '../../../../target/memory.ts';
import { rangeAt } from '../../../../target/module.ts';
import type { Target } from '../../../../target/target.ts';
import { threadMemories } from '../../../../target/thread-memory.ts';
import { getterResult } from './getter.ts';
import { isAbort } from './origin.ts';
import { type Diagnosis, messageAt, type Scene, wordsIn } from './scene.ts';

/** From the unwinder's header, which ends the runtime's header and is followed by the thrown object. */
const FIELD = { type: -80, next: -48, handlers: -40, catchBlock: -16, catcher: 24, object: 32 };
/** By the upper half of the header's first word: `GNUC`, `CLNG`. `primary` is in a header made for a rethrow. */
const RUNTIMES: Record<number, { start: number; primary: number } | undefined> = {
  0x474e5543: { start: -80, primary: -80 },
  0x434c4e47: { start: -96, primary: -88 },
};
/** `C++`, then 1 for a rethrow of an `exception_ptr`. */
const LANGUAGE = 0x432b2b00;
const MAX_BASES = 200;
const WHAT_SLOT = 16;

const CXX_RUNTIME = /^lib(?:stdc|c)\+\+/;
const PURE_VIRTUAL = /^(?:__cxxabiv1::)?__cxa_pure_virtual$/;
const TERMINATES = /^(?:std::(?:__)?terminate|__cxxabiv1::__terminate|__clang_call_terminate)$/;
/** The runtime calls `terminate` from these when an exception can go no further. */
const GIVES_UP =
  /^(?:__cxxabiv1::)?(?:__cxa_(?:re)?throw|__cxa_call_terminate|__gxx_personality_v0|__clang_call_terminate)$|rethrow_exception$/;

interface Thrown {
  header: number;
  object: number;
  /** The one that was being handled when this was thrown. */
  outer: number;
}

/** Only one that a handler has taken, as `terminate` does. */
function thrownAt(memory: Memory, header: number): Thrown | null {
  if (header % 8 !== 0 || !memory.has(header + FIELD.type, FIELD.object - FIELD.type)) return null;
  const [runtime, form] = [RUNTIMES[memory.u32(header + 4)], memory.u32(header) - LANGUAGE];
  if (!runtime || (form !== 0 && form !== 1) || memory.i32(header + FIELD.handlers) === 0) return null;
  const object = form === 0 ? header + FIELD.object : memory.word(header + runtime.primary);
  return { header, object, outer: memory.word(header + FIELD.next) - runtime.start };
}

/** The innermost of those that some words point to, if that is one. */
function innermostIn(
  memory: Memory,
  words: number[],
  offsets: number[],
  counts: (thrown: Thrown) => boolean,
): Thrown | null {
  const headers = new Set(words.flatMap((word) => offsets.map((offset) => word + offset)));
  const found = [...headers].flatMap((header) => thrownAt(memory, header) ?? []).filter(counts);
  const innermost = found.filter(({ header }) => !found.some(({ outer }) => outer === header));
  return innermost.length === 1 ? innermost[0] : null;
}

/** The unwinder notes the frame that will catch it, so there is none if that was never written. */
const hasNoCatcher = (memory: Memory, { header }: Thrown): boolean =>
  memory.word(header + FIELD.catcher) === 0;

/** libstdc++'s `terminate` catches it, to print its text. Null if the runtime is part of the program. */
function isCaughtByRuntime({ images, memory }: Target, { header }: Thrown): boolean | null {
  const runtimes = images.filter(({ name }) => CXX_RUNTIME.test(name));
  return runtimes.length === 0
    ? null
    : rangeAt(runtimes, memory.word(header + FIELD.catchBlock)) !== undefined;
}

/**
 * The thread's storage points to it. A library that was opened later keeps that elsewhere, so the stack is searched
 * next. That can also lead to exceptions that the program is done with, which look the same.
 */
function currentException({ target, thread, frames }: Scene): Thrown | null {
  const { memory } = target;
  const [{ locals }] = threadMemories({ ...target, threads: [thread] });
  const fromStart = Object.values(RUNTIMES).map((runtime) => -(runtime?.start ?? 0));
  const stored = locals && innermostIn(memory, wordsIn(memory, locals), fromStart, () => true);
  if (stored) return stored;
  const stacks = new Set(frames.filter(({ category }) => category === 'runtime').map(({ stack }) => stack));
  return innermostIn(
    memory,
    [...stacks].flatMap((stack) => wordsIn(memory, stack)),
    [0, -FIELD.object, ...fromStart],
    (thrown) => hasNoCatcher(memory, thrown) || isCaughtByRuntime(target, thrown) === true,
  );
}

const mangledName = (memory: Memory, type: number): string =>
  memory.cString(memory.word(type + 8)).replace(/^\*/, '');

/** The demangler takes a type only as part of a function's name. */
function typeName(mangled: string): string | null {
  if (!/^[\w$.]+$/.test(mangled)) return null;
  return /^f\((.+)\)$/.exec(runDemangler(`_Z1f${mangled}`))?.[1] ?? null;
}

/** The address of an object's `std::exception`. `unknown` if a record of its bases cannot be read. */
function standardPart(memory: Memory, type: number, object: number): number | 'none' | 'unknown' {
  const parts = [{ type, object }];
  for (let at = 0; at < parts.length; at++) {
    const { type, object } = parts[at];
    if (mangledName(memory, type) === 'St9exception') return object;
    const kind = mangledName(memory, memory.word(memory.word(type) - 8));
    const count = kind.includes('__vmi_class') ? memory.u32(type + 20) : 0;
    if (!kind.includes('_type_info') || parts.length + count > MAX_BASES) return 'unknown';
    if (kind.includes('__si_class')) parts.push({ type: memory.word(type + 16), object });
    for (let base = type + 24; base < type + 24 + count * 16; base += 16) {
      const flags = memory.i32(base + 8);
      // A virtual base's offset is in the vtable.
      const offset = flags & 1 ? memory.i32(memory.word(object) + (flags >> 8)) : flags >> 8;
      parts.push({ type: memory.word(base), object: object + offset });
    }
  }
  return 'none';
}

function whatOf(
  { target }: Scene,
  type: number,
  object: number,
): Pick<Diagnosis, 'message' | 'whyNoMessage'> {
  const { memory } = target;
  const unreadable = { whyNoMessage: 'Its text cannot be read from the dump and the files that were found.' };
  const part = standardPart(memory, type, object);
  if (part === 'none') return { whyNoMessage: 'It is not a std::exception, so it has no what().' };
  if (part === 'unknown') return unreadable;
  const what = memory.word(memory.word(part) + WHAT_SLOT);
  if (!memory.has(what)) return unreadable;
  const text = getterResult(target, what, part);
  if (text === null)
    return { whyNoMessage: 'Its what() is overridden by code that cannot be run on a dump.' };
  const message = messageAt(memory, text);
  return message === null ? unreadable : { message };
}

/** A program may abort in a `catch` block. */
function isCaughtByProgram({ frames, target }: Scene, thrown: Thrown): boolean {
  const caller = frames.at(frames.findIndex(({ name }) => isAbort(name)) + 1);
  return (!!caller?.function && caller.category !== 'runtime') || isCaughtByRuntime(target, thrown) === false;
}

/** It comes before any exception, since the call can be made while one is being handled. */
export function diagnosePureCall({ frames }: Scene): Diagnosis | null {
  const stub = frames.findIndex(({ name }) => PURE_VIRTUAL.test(name));
  if (stub < 0) return null;
  // A search of the stack can turn up a leftover.
  if (frames.slice(0, stub + 1).some(({ method }) => method === 'scan')) return null;
  return { cause: 'pure-virtual', meaning: 'it called a pure virtual function', reporting: stub + 1 };
}

export function diagnoseException(scene: Scene): Diagnosis | null {
  const { frames, target } = scene;
  const { memory } = target;
  const terminate = frames.findLastIndex(({ name }) => TERMINATES.test(name));
  const thrown = currentException(scene);
  const reporting = terminate + 1;
  if (!thrown)
    return terminate < 0 ? null : { cause: 'abort', meaning: 'it called std::terminate', reporting };
  const callers = frames.slice(Math.max(terminate, 0));
  const next = callers.find(({ name, category }) => GIVES_UP.test(name) || category !== 'runtime');
  const isUncaught = hasNoCatcher(memory, thrown) || GIVES_UP.test(next?.name ?? '');
  if (!isUncaught && terminate < 0 && isCaughtByProgram(scene, thrown)) return null;
  const type = memory.word(thrown.object - FIELD.object + FIELD.type);
  return {
    cause: 'exception',
    isCauseGuess: !isUncaught,
    meaning: isUncaught
      ? 'a C++ exception was not caught'
      : 'it aborted while a C++ exception was being handled',
    exceptionType: typeName(mangledName(memory, type)),
    ...whatOf(scene, type, thrown.object),
    reporting,
  };
}
