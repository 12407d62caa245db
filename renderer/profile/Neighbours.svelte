<!-- Who calls one function, and what it calls, wherever it is in the tree. -->
<script lang="ts">
  import { untrack } from 'svelte';
  import type { SampleFilter, TreeNode } from '../../shared/contract.ts';
  import { zoomedTree } from '../flame/slices.svelte.ts';
  import TreeGraph from '../flame/TreeGraph.svelte';
  import { getTrace } from '../trace/trace.svelte.ts';
  import Failure from '../ui/Failure.svelte';
  import TransformBar from './TransformBar.svelte';

  interface Props {
    filter: SampleFilter;
    chosen: { name: string; id: string };
  }
  const { filter, chosen }: Props = $props();
  const trace = getTrace();
  const { navigation } = trace;

  const sides = (['callers', 'callees'] as const).map((side) => ({
    side,
    title: side === 'callers' ? 'Callers' : 'Callees',
    zoomed: zoomedTree(trace.source, () => {
      const transforms = [
        ...(filter.transforms ?? []),
        { kind: side === 'callers' ? side : ('focus' as const), ...chosen },
      ];
      return {
        tree: { kind: 'samples', bottomUp: side === 'callers', ...filter, transforms },
        path: [chosen.id],
      };
    }),
  }));

  const own = $derived(sides[1].zoomed.value?.trail.at(1));
  let selected = $derived<{ side: string; node: TreeNode } | null>(
    own ? { side: 'callees', node: own } : null,
  );

  function select(side: string, node: TreeNode): void {
    trace.choose();
    selected = { side, node };
  }

  $effect(() => {
    const named = selected?.node;
    untrack(() => trace.select('profile-functions', named ? { subject: named.subject, named } : null));
  });
</script>

<TransformBar target={selected?.node ?? null} />
<div class="sides">
  {#each sides as { side, title, zoomed } (side)}
    <section class="fill" aria-label={title}>
      <h2 class="caption" title="Double-click a box to go to that function">{title}</h2>
      {#if zoomed.error !== null}
        <div class="strip"><Failure answer={zoomed} /></div>
      {:else if zoomed.value?.focus === 0}
        <p class="placeholder">None of these samples passes through {chosen.name}.</p>
      {:else if zoomed.value}
        <TreeGraph
          label="{title} of {chosen.name}, as a flame graph. Focus on it to have them as a table."
          bind:viewport={navigation.graphs[side].viewport}
          bind:scrolledRows={navigation.graphs[side].scrolledRows}
          zoomed={zoomed.value}
          weight={trace.samples.format}
          colouring={navigation.graphs.heaviest.colouring ?? 'module'}
          selected={selected?.side === side ? selected.node.node : null}
          onselect={(node) => select(side, node)}
          onzoom={(box) => box.category === 'root' || trace.showFunction(box)}
        />
      {/if}
    </section>
  {/each}
</div>

<style>
  .sides {
    display: flex;
    flex: 1;
    min-height: 0;
  }
  h2 {
    padding: 8px 14px 4px;
  }
  section + section {
    border-left: 1px solid var(--line);
  }
</style>
