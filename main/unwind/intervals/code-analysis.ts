// What has been worked out from one module's machine code. It is plain data, so that it can be kept.
import type { AddressRange } from '../../target/module.ts';
import type { Rule } from '../rule.ts';

/** Instructions that have one rule. */
export interface RuleInterval extends AddressRange {
  rule: Rule | null;
  /** Of the function, or of the part of one, that they are in. */
  functionStart: number;
  /** Where calls of the function go, or NaN if that is not known. */
  entry: number;
}

/** The answers so far. None depends on what else was asked. */
export type CodeAnalysis = {
  intervals: Map<number, RuleInterval | null>;
  calls: Map<number, number | null>;
  tailCalls: Map<number, ReadonlySet<number>>;
  references: Map<string, Float64Array>;
};

export const newCodeAnalysis = (): CodeAnalysis => ({
  intervals: new Map(),
  calls: new Map(),
  tailCalls: new Map(),
  references: new Map(),
});

export const answerCount = (analysis: CodeAnalysis): number =>
  Object.values(analysis).reduce((sum, { size }) => sum + size, 0);

export function answerIn<Key, T>(answers: Map<Key, T>, key: Key, find: (key: Key) => T): T {
  let answer = answers.get(key);
  if (answer === undefined) answers.set(key, (answer = find(key)));
  return answer;
}
