// What a flame graph is of, in words: the same in the Share dialog and on what it saves.
import type { Profile, Transform, TreeRef } from '../contract.ts';
import { formatDuration, plural } from '../text/format.ts';

const TRANSFORM_TITLES: Record<Transform['kind'], string> = {
  focus: 'Focus',
  callers: 'Up to',
  merge: 'Merge',
  drop: 'Drop',
  'collapse-recursion': 'Recursion',
  'collapse-module': 'Collapse',
};

export function transformText({ kind, name }: Transform): string {
  return `${TRANSFORM_TITLES[kind]}: ${name}`;
}

export const isComparison = ({ kind }: TreeRef): boolean => kind === 'growth' || kind === 'sample-changes';

/** `Retained memory`, `cpu-clock`, `Changes in alloc_space`. */
export function graphTitle(tree: TreeRef, profiles: Profile[]): string {
  if (tree.kind === 'stacks') return 'Threads';
  if (tree.kind === 'retained') return 'Retained memory';
  if (tree.kind === 'growth') return 'Growth of retained memory';
  const name = profiles.at(tree.profile)?.name ?? 'Samples';
  return tree.kind === 'samples' ? name : `Changes in ${name}`;
}

/** What sets it apart from the plain graph of that title, a phrase each. */
export function graphChoices(tree: TreeRef): string[] {
  const { threads, range } = tree.kind === 'samples' ? tree : {};
  const choices = [
    tree.bottomUp && 'bottom-up',
    tree.kind === 'stacks' && Object.values(tree.filter).some(Boolean) && 'some threads',
    tree.kind === 'sample-changes' && tree.normalised && 'normalised',
    threads && plural(threads.length, 'thread'),
    range && `${formatDuration(range.start)} to ${formatDuration(range.end)}`,
    'profile' in tree && tree.foldsInlined && 'inlined frames folded',
    'profile' in tree && tree.hidesLibrary && 'libraries hidden',
    ...('transforms' in tree ? (tree.transforms ?? []).map(transformText) : []),
  ];
  return choices.flatMap((choice) => choice || []);
}
