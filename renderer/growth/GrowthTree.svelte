<script lang="ts">
  import type { TreeNode } from '../../shared/contract.ts';
  import { formatBytes } from '../../shared/text/format.ts';
  import TreeExplorer from '../flame/TreeExplorer.svelte';
  import { WIDTHS, type Column } from '../table/column.ts';
  import { savedName, savedPlace } from '../table/saved.ts';
  import Name from '../ui/Name.svelte';
  import Place from '../ui/Place.svelte';
  import Change from './Change.svelte';
  import { changeColumns } from './change-columns.ts';

  function columns(bottomUp: boolean): Column<TreeNode>[] {
    return [
      {
        title: bottomUp ? 'Type, then its holders' : 'Held by',
        width: WIDTHS.name,
        cell: name,
        saved: savedName,
      },
      { title: 'Source', width: WIDTHS.place, cell: place, saved: savedPlace },
      ...changeColumns(WIDTHS.bytes, formatBytes, difference),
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
