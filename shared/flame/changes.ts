import type { TreeNode } from '../contract.ts';
import { signed } from '../text/format.ts';

/** What to say of a node's weight. In a comparison the width is that of both sides, so the change is said. */
export function weightText({ change, total }: TreeNode, weight: (total: number) => string): string {
  if (!change) return weight(total);
  return change.after === change.before ? 'unchanged' : signed(change.after - change.before, weight);
}

/** From 0 to 1, for the strength of a colour: how much of a box is new or gone. Small changes still show. */
export function changeStrength({ before, after }: NonNullable<TreeNode['change']>): number {
  return after === before ? 0 : Math.sqrt(Math.abs(after - before) / Math.max(before, after));
}
