<script lang="ts">
  import type { TreeNode } from '../../shared/contract.ts';
  import { formatBytes, formatCount } from '../../shared/text/format.ts';
  import TreeExplorer from '../flame/TreeExplorer.svelte';
  import { WIDTHS, type Column } from '../table/column.ts';
  import { savedName, savedPlace } from '../table/saved.ts';
  import { getTrace } from '../trace/trace.svelte.ts';
  import Name from '../ui/Name.svelte';
  import Place from '../ui/Place.svelte';
  import Share from '../ui/Share.svelte';
  import { OWN_HINT, RETAINED_HINT } from './hints.ts';

  const HELD_OBJECTS = {
    title: 'Objects held',
    hint: 'How many objects of the top row’s type this row’s size stands for',
  };

  const trace = getTrace();

  function columns(bottomUp: boolean): Column<TreeNode>[] {
    const objects = { text: ({ count }: TreeNode) => (count > 0 ? formatCount(count) : '') };
    const own = { text: ({ self }: TreeNode) => formatBytes(self) };
    const common: Column<TreeNode>[] = [
      {
        title: bottomUp ? 'Type, then its holders' : 'Held by',
        width: WIDTHS.name,
        cell: name,
        saved: savedName,
      },
      { title: 'Source', width: WIDTHS.place, cell: place, saved: savedPlace },
      {
        ...(bottomUp ? HELD_OBJECTS : { title: 'Objects' }),
        width: WIDTHS.count,
        figures: true,
        cell: objects,
        saved: ({ count }) => ({ count }),
      },
    ];
    if (bottomUp)
      return [
        ...common,
        {
          title: 'Size',
          width: WIDTHS.share,
          figures: true,
          cell: total,
          saved: ({ total }) => ({ bytes: total }),
        },
      ];
    return [
      ...common,
      {
        title: 'Own',
        hint: OWN_HINT,
        width: WIDTHS.bytes,
        figures: true,
        cell: own,
        saved: ({ self }) => ({ bytes: self }),
      },
      {
        title: 'Retained',
        hint: RETAINED_HINT,
        width: WIDTHS.share,
        figures: true,
        cell: total,
        saved: ({ total }) => ({ retained: total }),
      },
    ];
  }
</script>

{#snippet name(node: TreeNode)}<Name of={node} />{/snippet}
{#snippet place(node: TreeNode)}<Place of={node} />{/snippet}
{#snippet total(node: TreeNode)}<Share
    part={node.total}
    whole={trace.graphBytes}
    format={formatBytes}
  />{/snippet}

<TreeExplorer
  label="Retained memory"
  screen="retained"
  graph="retained"
  tree={(bottomUp) => ({ kind: 'retained', bottomUp })}
  {columns}
  weight={formatBytes}
  defaultColouring="kind"
  wanted={trace.wanted.retained}
/>
