// What the findings, the command line and the window all say of a crash.
import type { Crash } from '../contract/threads.ts';

/** Starts the detail in which a frame has the message of a panic that was recovered. */
export const PANICS_WITH = 'panics with: ';

/** A sentence, if the cause puts the callers of the blamed frame in doubt. */
export function callersDoubt({ cause }: Pick<Crash, 'cause'>): string | null {
  return cause === 'stack-smashing'
    ? 'The frames outside the function with that guard may be false, since its return address may be overwritten too.'
    : null;
}

/** For these signals the kernel gives the address of the instruction, and not of any data. */
export const isAtInstruction = ({ signal }: Pick<Crash, 'signal'>): boolean =>
  signal === 'SIGFPE' || signal === 'SIGILL';
