import type { TreeNode } from '../../shared/contract.ts';
import { signed } from '../../shared/format.ts';

/** What to say of a node's weight. In a comparison the width is that of both sides, so the change is said. */
export function weightText({ change, total }: TreeNode, weight: (total: number) => string): string {
  if (!change) return weight(total);
  return change.after === change.before ? 'unchanged' : signed(change.after - change.before, weight);
}
