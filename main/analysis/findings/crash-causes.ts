// What is said of each cause of a crash. A message can quote the user's data, so none of this does.
import type { CrashCause } from '../../../shared/contract.ts';
import { code } from '../../../shared/text/names.ts';
import type { CrashRecord } from '../../models/stacks.ts';

const SANITIZE = 'Run the program under AddressSanitizer or Valgrind';

/** `name` completes "The program crashed with". Other causes go by their signal. */
const CAUSES: Partial<Record<CrashCause, { name?: string; isFoundLate?: boolean; remedy: string }>> = {
  assertion: {
    name: 'a failed assertion',
    remedy:
      'Find out why the condition was false: check the values that it uses, and follow the callers to where they came from.',
  },
  exception: {
    name: 'an uncaught exception',
    remedy:
      'Remove the reason for the exception, or catch it before it leaves `main`, a thread’s function or a `noexcept` function.',
  },
  'pure-virtual': {
    name: 'a pure virtual call',
    remedy:
      'Look among the callers for a constructor or destructor of the object: while a base class’s runs, the overrides of derived classes are not used. If there is none, the object may have been destroyed, or another thread may be making or destroying it.',
  },
  panic: {
    name: 'a Rust panic',
    remedy:
      'Check the values at the panic’s place. If the case can happen, handle it there or return an error.',
  },
  'stack-overflow': {
    name: 'a stack overflow',
    remedy:
      'If frames repeat, make the recursion end or turn it into a loop. Otherwise move large local variables to the heap, or give the thread a larger stack.',
  },
  'double-free': {
    name: 'a double free',
    remedy: `The dump does not show the first free. ${SANITIZE} to see both, and give the block one owner.`,
  },
  'heap-corruption': {
    name: 'heap corruption or an invalid pointer',
    isFoundLate: true,
    remedy: `Check any pointer that is freed here. If it is sound, the damage was done earlier, perhaps by other code. ${SANITIZE} to catch the write.`,
  },
  'stack-smashing': {
    name: 'stack smashing',
    isFoundLate: true,
    remedy:
      'Look for a write past the end of a local array of that function, by it or by what it called. AddressSanitizer stops at the write itself.',
  },
  'buffer-overflow': {
    name: 'a failed check for buffer overflow',
    remedy: 'Compare the length that this call writes, or is allowed to write, with the size of its buffer.',
  },
  abort: {
    remedy: 'Read what the program last wrote to its error output: it usually says which check failed.',
  },
  outside: {
    remedy: 'Find out what sent the signal, such as a watchdog. The stacks show what the program was doing.',
  },
};

export const isProbablySent = ({ cause, isCauseGuess }: CrashRecord): boolean =>
  cause === 'outside' && isCauseGuess;

/** The dump does not say whether the program raised the signal or was sent it. */
export const mayBeSent = (crash: CrashRecord): boolean =>
  isProbablySent(crash) || (crash.cause === 'abort' && crash.isCauseGuess && !crash.causeText);

/** Null for a cause that goes by its signal. */
export function causeName({ cause, causeText, exceptionType }: CrashRecord): string | null {
  if (causeText) return causeText;
  return exceptionType ? `an uncaught ${code(exceptionType)}` : (CAUSES[cause]?.name ?? null);
}

export function remedyFor(crash: CrashRecord): string {
  const { cause, isCauseGuess, signal, faultAddress, thread } = crash;
  if (crash.remedy) return crash.remedy;
  if (cause === 'double-free' && isCauseGuess)
    return `Check where the pointer came from, and whether it was freed before. ${SANITIZE} to see an earlier free, or a write that damaged the heap.`;
  // Files from earlier versions have no cause.
  const remedy = CAUSES[cause === 'unknown' && signal === 'SIGABRT' ? 'abort' : cause]?.remedy;
  if (remedy) return remedy;
  if (thread === null)
    return 'Look through the threads for one that is in a crash handler. Missing libraries can hide it.';
  return faultAddress === null
    ? 'Start at the faulting frame, and follow its callers.'
    : 'Check the values that the faulting line uses, and follow its callers to where they came from.';
}

/** The damage may have been done elsewhere than where it was noticed. */
export const isFoundLate = ({ cause }: CrashRecord): boolean => CAUSES[cause]?.isFoundLate ?? false;

/** " in " or ", perhaps noticed in a call from ": the words between what happened and the blamed frame. */
export function blameWords(crash: CrashRecord, isGuess: boolean): string {
  const how = [isGuess && 'perhaps', isFoundLate(crash) && 'noticed'].filter(Boolean).join(' ');
  return `${how && `, ${how}`} in ${crash.through === null ? '' : 'a call from '}`;
}
