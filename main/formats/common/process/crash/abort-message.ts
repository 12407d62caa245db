// What glibc printed before it aborted. It keeps a copy in a mapping of its own, which `__abort_msg` points to.
import { PF_W } from '../../../../debuginfo/elf.ts';
import type { Memory } from '../../../../target/memory.ts';
import { PAGE } from '../../../../target/residency.ts';
import type { Target } from '../../../../target/target.ts';
import { isAbort } from './origin.ts';
import { type Diagnosis, messageAt, type Scene, wordsIn } from './scene.ts';

const LIBC = /^libc[.-]/;
const RAISE = /^(?:(?:__GI_)?raise|gsignal)$/;
const MAX_MAPPING_BYTES = 2 ** 20;
/** These print their own text, and keep no copy. */
const ASSERTS =
  /^(?:(?:__GI_)?__assert_(?:perror_)?fail|std::__glibcxx_assert_fail|std::__replacement_assert)$/;

const ASSERTION: Diagnosis = { cause: 'assertion', meaning: 'an assertion failed' };
const CORRUPTION: Diagnosis = {
  cause: 'heap-corruption',
  meaning: 'the allocator found its records damaged, or was given a pointer that is not one of its blocks',
};

/** The first that matches counts. An assertion can quote anything, so only malloc's own come before it. */
const KINDS: [RegExp, Diagnosis][] = [
  [/^Fatal glibc error: malloc|^[^`]*\bmalloc\.c:\d+: (?:sysmalloc|_int_\w+|__libc_\w+): /, CORRUPTION],
  [/^(?!Fatal glibc error).*: Assertion `/s, ASSERTION],
  [
    /^free\(\): double free detected/,
    { cause: 'double-free', meaning: 'it freed a block that was already free' },
  ],
  [
    /^double free or corruption \((?:fasttop|top|!prev)\)/,
    {
      cause: 'double-free',
      isCauseGuess: true,
      meaning: 'it freed a block that was marked as free, as after a double free or heap corruption',
    },
  ],
  [
    /^double free or corruption \(out\)/,
    {
      cause: 'double-free',
      isCauseGuess: true,
      meaning:
        'the block that it freed seemed to end outside the heap, as after a double free, heap corruption or a free of an invalid pointer',
    },
  ],
  [
    /^\*\*\* stack smashing detected/,
    { cause: 'stack-smashing', meaning: 'the guard value in a function’s stack frame had been overwritten' },
  ],
  [
    /^\*\*\* buffer overflow detected/,
    { cause: 'buffer-overflow', meaning: 'a checked call of the C library was given too small a buffer' },
  ],
  [
    /^(?:(?:free|malloc|realloc|malloc_consolidate|munmap_chunk|mremap_chunk|_?int_\w+|tcache_\w+)(?:\(\))?: |corrupted |double free or |invalid fastbin )/,
    CORRUPTION,
  ],
];

/** A mapping that starts with its own size, and has one text that ends its line, then zeros. */
function textOfMapping(memory: Memory, address: number): string | null {
  if (address === 0 || address % PAGE !== 0 || !memory.has(address, PAGE)) return null;
  const size = memory.u32(address);
  if (size === 0 || size % PAGE !== 0 || size > MAX_MAPPING_BYTES) return null;
  const bytes = memory.bytes(address + 4, size - 4);
  const end = bytes.indexOf(0);
  const isText = end > 1 && bytes[end - 1] === 0x0a && bytes.subarray(end).every((byte) => byte === 0);
  return isText ? messageAt(memory, address + 4, end - 1) : null;
}

/** Without the symbol, the C library's variables are searched. A static program has them among its own. */
function readAbortMessage({ images, memory }: Target): string | null {
  const libc = images.find(({ name }) => LIBC.test(name)) ?? images.find(({ record }) => record.isExecutable);
  if (!libc) return null;
  const variable = libc.module?.addressOf('__abort_msg');
  if (variable) return textOfMapping(memory, memory.word(variable));
  const pointers = libc.segments
    .filter(({ flags }) => flags & PF_W)
    .flatMap(({ address, memorySize }) =>
      wordsIn(memory, { start: libc.bias + address, end: libc.bias + address + memorySize }),
    );
  const texts = [...new Set(pointers)].flatMap((pointer) => textOfMapping(memory, pointer) ?? []);
  return texts.length === 1 ? texts[0] : null;
}

export function diagnoseMessage(message: string): Diagnosis {
  const kind = KINDS.find(([pattern]) => pattern.test(message))?.[1];
  return { ...(kind ?? { cause: 'abort', meaning: 'the C library aborted it' }), message };
}

/** Whether the frames show that the C library did not abort of its own accord. */
function wasAskedToAbort(frames: Scene['frames']): boolean {
  const abort = frames.findIndex(({ name }) => isAbort(name));
  const entry = abort >= 0 ? abort : frames.findIndex(({ name }) => RAISE.test(name));
  const caller = entry < 0 ? undefined : frames.at(entry + 1);
  if (!caller?.function) return !!caller && caller.module !== frames[entry].module;
  return (
    caller.category !== 'runtime' || caller.module !== frames[entry].module || caller.name.includes('::')
  );
}

export function diagnoseLibraryAbort({ target, frames }: Scene): Diagnosis | null {
  // A message can be left from an abort that was survived, or be another thread's.
  const message = wasAskedToAbort(frames) ? null : readAbortMessage(target);
  const diagnosis = message === null ? null : diagnoseMessage(message);
  const own = frames.findIndex(({ category }) => category !== 'runtime');
  const isAsserting = frames.slice(0, own < 0 ? undefined : own).some(({ name }) => ASSERTS.test(name));
  // A translated message matches no pattern.
  if (!isAsserting || (diagnosis && diagnosis.cause !== 'abort')) return diagnosis;
  return {
    ...ASSERTION,
    message,
    whyNoMessage: message === null ? 'Its text was not found in the dump.' : null,
  };
}
