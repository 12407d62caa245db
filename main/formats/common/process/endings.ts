import type { StackEnd, Thread } from '../../../../shared/contract.ts';
import type { ProcessDump } from './dump.ts';
import type { Image } from './image.ts';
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
