import type { ByteSource } from '../../io/input-file.ts';
import { jsonKind } from '../common/profile/json-kind.ts';

export const TITLE = /^.{0,80}Time\sand\sAllocation\sProfiling\sReport/m;
const STARTS = {
  text: TITLE,
  sets: /^\s*Retainer\s(?:Profiling:\s\d|sets\screated)/,
};

/** GHC gives three formats the one extension. */
export function profKind(head: Buffer, file: ByteSource): 'json' | keyof typeof STARTS | undefined {
  if (jsonKind(file) === 'ghc-prof') return 'json';
  const text = head.toString();
  return (['text', 'sets'] as const).find((kind) => STARTS[kind].test(text));
}
