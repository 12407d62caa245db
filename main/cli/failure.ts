import { InputError, type Problem, type Remedy } from '../../shared/problems.ts';
import { say } from './print/output.ts';

export const FAILED = 1;
export const WRONG_CALL = 2;

/** What the window offers as a button. */
const ADVICE: Record<Remedy, string> = {
  'locate-executable': 'Use --exe FILE.',
  'locate-libraries': 'Use --sysroot DIR or --debug-dir DIR.',
};

export function problemText({ message, remedy }: Problem): string {
  return remedy ? `${message} ${ADVICE[remedy]}` : message;
}

/** Gives the one message for a failure, about `subject`, and sets the exit status. */
export function fail(subject: string, error: unknown): void {
  say([`${subject}: ${causeOf(error)}`]);
  if (process.env.STILLFRAME_DEBUG) console.error(error);
  process.exitCode = FAILED;
}

function causeOf(error: unknown): string {
  if (error instanceof InputError) return problemText(error);
  if (error instanceof Error && 'syscall' in error) return `${error.message}.`;
  return `Stillframe itself failed (${String(error)}). Please report it, with what STILLFRAME_DEBUG=1 prints.`;
}
