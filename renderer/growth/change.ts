import type { TreeNode } from '../../shared/contract.ts';

/** `+1.5 kB`, `−200`; `format` is given the size of the change. */
export function signed(change: number, format: (amount: number) => string): string {
  return `${change === 0 ? '' : change > 0 ? '+' : '−'}${format(Math.abs(change))}`;
}

/** What to say of a node's weight. In a comparison the width is that of both sides, so the change is said. */
export function weightText({ change, total }: TreeNode, weight: (total: number) => string): string {
  if (!change) return weight(total);
  return change.after === change.before ? 'unchanged' : signed(change.after - change.before, weight);
}
