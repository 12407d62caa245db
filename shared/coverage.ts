import type { Coverage, NotExamined } from './contract.ts';

export const SUBJECT_TITLES: Record<NotExamined['subject'], string> = {
  locks: 'Locks',
  heap: 'Heap',
  'native-memory': 'Native memory',
  unreachable: 'Unreachable objects',
  samples: 'Samples',
};

/** What is said in place of findings when there are none. */
export function quietText({ examined }: Coverage): string {
  if (examined.length === 0) return 'There are no findings, but neither memory nor locks were examined.';
  return `Nothing stands out in ${new Intl.ListFormat('en-GB', { type: 'disjunction' }).format(examined)}.`;
}
