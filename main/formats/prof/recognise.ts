import type { ByteSource } from '../../io/input-file.ts';
import { jsonKind } from '../profile/json-kind.ts';

export const TITLE = /^.{0,80}Time and Allocation Profiling Report/m;
const STARTS = {
  text: TITLE,
  sets: /^\s*Retainer (?:Profiling: \d|sets created)/,
};

/** GHC gives three formats the one extension. */
export function profKind(head: Buffer, file: ByteSource): 'json' | keyof typeof STARTS | undefined {
  if (jsonKind(file) === 'ghc-prof') return 'json';
  const text = head.toString('latin1');
  return (['text', 'sets'] as const).find((kind) => STARTS[kind].test(text));
}
