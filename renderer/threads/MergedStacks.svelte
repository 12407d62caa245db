<script lang="ts">
  import type { ThreadFilter, TreeNode } from '../../shared/contract.ts';
  import { formatCount, plural } from '../../shared/text/format.ts';
  import TreeExplorer from '../flame/TreeExplorer.svelte';
  import { WIDTHS, type Column } from '../table/column.ts';
  import { savedName, savedPlace } from '../table/saved.ts';
  import { getTrace } from '../trace/trace.svelte.ts';
  import Name from '../ui/Name.svelte';
  import Place from '../ui/Place.svelte';
  import Share from '../ui/Share.svelte';

  interface Props {
    filter: ThreadFilter;
  }
  const { filter }: Props = $props();
  const trace = getTrace();

  function columns(bottomUp: boolean): Column<TreeNode>[] {
    return [
      {
        title: bottomUp ? 'Frame, then its callers' : 'Frame',
        width: WIDTHS.name,
        cell: name,
        saved: savedName,
      },
      { title: 'Source', width: WIDTHS.place, cell: place, saved: savedPlace },
      {
        title: 'Threads',
        width: WIDTHS.share,
        figures: true,
        cell: threads,
        saved: ({ total }) => ({ threads: total }),
      },
    ];
  }
</script>

{#snippet name(node: TreeNode)}<Name of={node} repeat={node.count} />{/snippet}
{#snippet place(node: TreeNode)}<Place of={node} />{/snippet}
{#snippet threads(node: TreeNode)}
  <Share part={node.total} whole={trace.info.value?.threadCount ?? 0} format={formatCount} />
{/snippet}

<TreeExplorer
  label="Merged stacks"
  screen="merged"
  graph="merged"
  tree={(bottomUp) => ({ kind: 'stacks', bottomUp, filter })}
  {columns}
  weight={(total) => plural(total, 'thread')}
  defaultColouring="module"
/>
