<script lang="ts">
  import type { TreeNode } from '../../shared/contract.ts';
  import { formatBytes } from '../../shared/format.ts';
  import TreeExplorer from '../flame/TreeExplorer.svelte';
  import { WIDTHS, type Column } from '../table/column.ts';
  import { savedName, savedPlace } from '../table/saved.ts';
  import Name from '../ui/Name.svelte';
  import Place from '../ui/Place.svelte';
  import Change from './Change.svelte';

  const SIZE = { width: WIDTHS.bytes, figures: true };

  function columns(bottomUp: boolean): Column<TreeNode>[] {
    return [
      {
        title: bottomUp ? 'Type, then its holders' : 'Held by',
        width: WIDTHS.name,
        cell: name,
        saved: savedName,
      },
      { title: 'Source', width: WIDTHS.place, cell: place, saved: savedPlace },
      {
        title: 'Before',
        ...SIZE,
        cell: { text: ({ change }) => formatBytes(change?.before ?? 0) },
        saved: ({ change }) => ({ before: change?.before ?? 0 }),
      },
      {
        title: 'After',
        ...SIZE,
        cell: { text: ({ change }) => formatBytes(change?.after ?? 0) },
        saved: ({ change }) => ({ after: change?.after ?? 0 }),
      },
      {
        title: 'Change',
        ...SIZE,
        cell: difference,
        saved: ({ change }) => ({ change: change ? change.after - change.before : 0 }),
      },
    ];
  }
</script>

{#snippet name(node: TreeNode)}<Name of={node} />{/snippet}
{#snippet place(node: TreeNode)}<Place of={node} />{/snippet}
{#snippet difference({ change }: TreeNode)}{#if change}<Change {...change} />{/if}{/snippet}

<TreeExplorer
  label="Growth of retained memory"
  screen="growth-tree"
  graph="growth"
  tree={(bottomUp) => ({ kind: 'growth', bottomUp })}
  {columns}
  weight={formatBytes}
  defaultColouring="change"
/>
