<script lang="ts">
  import type { SampleFilter, TreeNode, TreeRef } from '../../shared/contract.ts';
  import TreeExplorer from '../flame/TreeExplorer.svelte';
  import { WIDTHS, type Column } from '../table/column.ts';
  import { savedName, savedPlace } from '../table/saved.ts';
  import { getTrace } from '../trace/trace.svelte.ts';
  import Name from '../ui/Name.svelte';
  import Place from '../ui/Place.svelte';
  import Share from '../ui/Share.svelte';
  import { SELF_HINT, TOTAL_HINT } from './hints.ts';
  import TransformBar from './TransformBar.svelte';

  interface Props {
    mode: 'heaviest' | 'time';
    filter: SampleFilter;
    whole: number;
  }
  const { mode, filter, whole }: Props = $props();
  const trace = getTrace();
  const { format } = $derived(trace.samples);

  function drawn(tree: TreeRef): void {
    if (tree.kind !== 'samples') return;
    const { kind: _, bottomUp: __, inTimeOrder: ___, ...shown } = tree;
    trace.samples.drawn = shown;
  }
  $effect(() => () => (trace.samples.drawn = undefined));

  function columns(bottomUp: boolean): Column<TreeNode>[] {
    const own = { text: ({ self }: TreeNode) => (self === 0 ? '' : format(self)) };
    return [
      {
        title: bottomUp ? 'Function, then its callers' : 'Function',
        width: WIDTHS.name,
        cell: name,
        saved: savedName,
      },
      { title: 'Source', width: WIDTHS.place, cell: place, saved: savedPlace },
      ...(bottomUp
        ? []
        : [
            {
              title: 'Self',
              hint: SELF_HINT,
              width: WIDTHS.bytes,
              figures: true,
              cell: own,
              saved: ({ self }: TreeNode) => ({ self }),
            },
          ]),
      {
        ...(bottomUp ? { title: 'Self', hint: SELF_HINT } : { title: 'Total', hint: TOTAL_HINT }),
        width: WIDTHS.weight,
        figures: true,
        cell: total,
        saved: ({ total }) => ({ [bottomUp ? 'self' : 'total']: total }),
      },
    ];
  }
</script>

{#snippet name(node: TreeNode)}<Name of={node} />{/snippet}
{#snippet place(node: TreeNode)}<Place of={node} />{/snippet}
{#snippet total(node: TreeNode)}<Share part={node.total} {whole} {format} />{/snippet}

<TreeExplorer
  label="Call tree"
  screen="profile-{mode}"
  graph={mode}
  tree={(bottomUp) => ({
    kind: 'samples',
    bottomUp: bottomUp && mode !== 'time',
    inTimeOrder: mode === 'time',
    ...filter,
  })}
  {columns}
  weight={format}
  defaultColouring="module"
  ondrawn={drawn}
>
  {#snippet actions(node)}
    <TransformBar target={node} onneighbours={(target) => trace.showFunction(target)} />
  {/snippet}
</TreeExplorer>
