/** What the user can do about a problem, so that the window can offer it in place. */
export type Remedy =
  'locate-executable' | 'locate-libraries' | 'next-dump' | 'first-dump' | 'locate-eventlog';

/** Something wrong with, or missing from, an input. */
export interface Problem {
  message: string;
  remedy?: Remedy;
  /** It affects only native stacks, so views of the heap need not mention it. */
  nativeOnly?: boolean;
}

/** An input that cannot be analysed. The message gives the cause and what to do; callers add the file's name. */
export class InputError extends Error {
  override name = 'InputError';
  readonly remedy?: Remedy;

  constructor(message: string, remedy?: Remedy) {
    super(message);
    this.remedy = remedy;
  }
}

/** Damage costs only the rules that it touches. */
export function unlessDamaged<T>(read: () => T): T | null {
  try {
    return read();
  } catch (error) {
    if (error instanceof InputError) return null;
    throw error;
  }
}
