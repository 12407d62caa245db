import type { Named } from '../../../shared/contract.ts';

/** How a runtime's frames are known in a profile of any format. Patterns are tried on a function's full name. */
export interface FrameRules {
  /** Of the runtime or its standard library. A frame whose category is `runtime` need not be recognised again. */
  isRuntime?(frame: Named): boolean;
  /** Of an installed dependency. */
  isPackage?(frame: Named): boolean;
  /** All that runs under these is garbage collection. */
  collector?: RegExp;
  /** All that runs under these takes, awaits or releases a lock, so they must not call the program back. */
  lock?: RegExp;
  /** As the innermost frame: nothing was running. */
  idle?: RegExp;
  /** The same, but only in a profile that also samples threads which are off the CPU. */
  waiting?: RegExp;
  /** How to make its collector run less, as a sentence. */
  collectorAdvice?: string;
}

/** Matches a name that starts with one of some alternatives, up to the end of a word. */
export const functionsNamed = (...alternatives: string[]): RegExp =>
  new RegExp(`^(?:${alternatives.join('|')})(?![\\w$])`);
