import type { Coverage, Finding, NotExamined } from '../contract.ts';
import { plural } from './format.ts';

export const SUBJECT_TITLES: Record<NotExamined['subject'], string> = {
  locks: 'Locks',
  heap: 'Heap',
  'native-memory': 'Native memory',
  unreachable: 'Unreachable objects',
  samples: 'Samples',
};

const KIND_TITLES: Record<Finding['kind'], string> = {
  crash: 'Crash',
  corruption: 'Corruption',
  deadlock: 'Deadlock',
  leak: 'Possible leak',
  waste: 'Waste',
  stack: 'Stack',
  contention: 'Contention',
  gc: 'Collector',
  hot: 'Hot path',
};

const RULE_TITLES: Partial<Record<Finding['rule'], string>> = {
  // One dump cannot tell a leak from a large cache, unless nothing points to the memory any more.
  'unreachable-blocks': 'Leak',
  // Neither proves that threads were in each other's way.
  'lock-time': 'Locks',
  'long-waits': 'Waiting',
};

export const kindTitle = ({ kind, rule }: Pick<Finding, 'kind' | 'rule'>): string =>
  RULE_TITLES[rule] ?? KIND_TITLES[kind];

/** Whoever opens a crash or a hang wants that before where the memory is. */
export const comeBeforeMemory = (findings: Finding[]): boolean =>
  findings.some(({ kind }) => kind === 'crash') ||
  ['deadlock', 'contention'].includes(findings.at(0)?.kind ?? '');

/** What is said in place of findings when there are none. */
export function quietText({ examined }: Coverage): string {
  if (examined.length === 0) return 'There are no findings, but neither memory nor locks were examined.';
  return `Nothing stands out in ${new Intl.ListFormat('en-GB', { type: 'disjunction' }).format(examined)}.`;
}

/** Those that were left out count too. */
export const findingCount = (findings: Finding[]): number =>
  findings.reduce((count, { omitted }) => count + 1 + (omitted ?? 0), 0);

export const omittedText = (omitted: number): string =>
  `${plural(omitted, 'more finding of this kind is', 'more findings of this kind are')} not shown.`;
