// The columns of a tree that compares two files.
import type { Snippet } from 'svelte';
import type { TreeNode } from '../../shared/contract.ts';
import type { Column } from '../table/column.ts';

/** Before, After and Change. `difference` draws the last. */
export function changeColumns(
  width: string,
  format: (amount: number) => string,
  difference: Snippet<[node: TreeNode]>,
): Column<TreeNode>[] {
  const side = (title: string, field: 'before' | 'after'): Column<TreeNode> => ({
    title,
    width,
    figures: true,
    cell: { text: ({ change }) => format(change?.[field] ?? 0) },
    saved: ({ change }) => ({ [field]: change?.[field] ?? 0 }),
  });
  return [
    side('Before', 'before'),
    side('After', 'after'),
    {
      title: 'Change',
      width,
      figures: true,
      cell: difference,
      saved: ({ change }) => ({ change: change ? change.after - change.before : 0 }),
    },
  ];
}
