import { InputError, type Problem, type Remedy } from '../../shared/input/problems.ts';
import { OutputEnded, say } from './print/output.ts';

export const FAILED = 1;
export const WRONG_CALL = 2;
/** The condition of `--fail-on` or `--fail-above` holds. */
export const BREACHED = 3;

/** An option that turns out to be wrong only once the files are read. */
export class WrongCall extends Error {}

/** Adds the options that do what the window offers as a button. */
export function problemText({ message, remedy }: Problem, exeOption = '--exe'): string {
  const advice: Record<Remedy, string> = {
    'locate-executable': `Use ${exeOption} FILE.`,
    'locate-eventlog': 'Give --eventlog the log of this run, or leave it out.',
    'locate-libraries': 'Use --sysroot DIR or --debug-dir DIR.',
    'next-dump': 'Use --dump N for another.',
    'first-dump': 'Use --dump N for another.',
  };
  return remedy ? `${message} ${advice[remedy]}` : message;
}

/** Gives the one message for a failure, about `subject`, and sets the exit status. */
export function fail(subject: string, error: unknown, exeOption = '--exe'): void {
  if (error instanceof OutputEnded) return;
  if (error instanceof WrongCall) {
    process.exitCode = WRONG_CALL;
    return say([`error: ${error.message}`]);
  }
  say([`${subject}: ${causeOf(error, exeOption)}`]);
  if (process.env.STILLFRAME_DEBUG) console.error(error);
  process.exitCode = FAILED;
}

function causeOf(error: unknown, exeOption: string): string {
  if (error instanceof InputError) return problemText(error, exeOption);
  if (error instanceof Error && 'syscall' in error) return `${error.message}.`;
  return `Stillframe itself failed (${String(error)}). Please report it, with what STILLFRAME_DEBUG=1 prints.`;
}
