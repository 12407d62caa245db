import type { StackEnd, Thread } from '../../../../shared/contract.ts';
import { C_LIBRARY } from './c-library-names.ts';
import { hostName, type WalkedProcess } from './crash/origin.ts';
import type { ProcessDump } from './dump.ts';
import type { Image } from './image.ts';
import type { NativeStack } from './native-stacks.ts';
import type { SymbolicatedFrames } from './symbolicate.ts';

const REASONS: Record<Exclude<StackEnd, 'missing-module'>, string | null> = {
  complete: null,
  'no-rule': 'the code of its last frame has no unwind rule that could be used',
  unreadable: 'the memory that holds its next frame is not in the dump',
  guessed: 'some of its frames are guesses, so others may be missing or wrong',
  loop: 'the stack is damaged: its frames form a loop',
  damaged: 'the stack is damaged: its last frame leads to no caller',
  truncated: 'it was deeper than the part that was recorded',
  'not-recorded': 'callers were not recorded',
};

export function endingOf(
  stack: Int32Array,
  end: StackEnd,
  { rawFrames, passesMissingModule }: SymbolicatedFrames,
  system: ProcessDump['system'],
): Pick<Thread, 'end' | 'cutReason'> {
  const raw = passesMissingModule
    ? stack.find((candidate) => rawFrames[candidate].image?.elf === null)
    : undefined;
  return endingPast(raw === undefined ? undefined : rawFrames[raw].image, end, system);
}

/** Past a module without its file, frame pointers can skip frames even where they reach the end. */
export function endingPast(
  image: Image | undefined,
  end: StackEnd,
  system: ProcessDump['system'],
): Pick<Thread, 'end' | 'cutReason'> {
  if (!image && end !== 'missing-module') return { end, cutReason: REASONS[end] };
  return {
    end: 'missing-module',
    cutReason:
      system === 'Linux' ? `${image?.name} was not found` : `the unwind tables of ${system} are not read`,
  };
}

/** Below `main` is only the C library's start-up code, so a stack that gets there lacks nothing without that library. */
export function endedAtMain(process: WalkedProcess, stack: NativeStack): NativeStack {
  const { rawFrames, passesMissingModule } = process.symbolicated;
  if (!passesMissingModule) return stack;
  const caller = stack.rawFrames.findIndex((raw) => rawFrames[raw].image?.elf === null);
  if (caller < 1 || !C_LIBRARY.test(rawFrames[stack.rawFrames[caller]].image?.name ?? '')) return stack;
  const own = stack.rawFrames.subarray(0, caller);
  const isSure = own.every((raw) => rawFrames[raw].method !== 'scan');
  if (!isSure || hostName(process, own[caller - 1]) !== 'main') return stack;
  return {
    ...stack,
    rawFrames: own,
    end: 'complete',
    stackPointers: () => stack.stackPointers().slice(0, caller),
  };
}
