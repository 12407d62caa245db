<!-- A path read from the object up to its root: each line holds the one above it. -->
<script lang="ts">
  import CircleDot from '@lucide/svelte/icons/circle-dot';
  import CornerLeftUp from '@lucide/svelte/icons/corner-left-up';
  import type { PathStep } from '../../shared/contract.ts';
  import { RowTree } from '../table/row-tree.svelte.ts';
  import { savedName, savedPlace } from '../table/saved.ts';
  import Table from '../table/Table.svelte';
  import { getTrace } from '../trace/trace.svelte.ts';
  import Name from '../ui/Name.svelte';
  import Place from '../ui/Place.svelte';
  import Weak from './Weak.svelte';

  const INDENT_PX = 12;
  const WIDEST_INDENT_PX = 84;

  interface Props {
    path: PathStep[];
    onselect: (step: PathStep) => void;
  }
  const { path, onselect }: Props = $props();
  const trace = getTrace();

  interface Holder {
    step: PathStep;
    level: number;
    /** How it refers to the line above. */
    edge?: string;
    weak?: boolean;
  }

  const indent = $derived(Math.min(INDENT_PX, WIDEST_INDENT_PX / path.length));
  const rows = $derived(
    RowTree.of(
      path.toReversed().map((step, level, steps): Holder => {
        const { edge, weak } = steps[level - 1] ?? {};
        return { step, level, edge, weak };
      }),
    ),
  );
</script>

{#snippet name({ step, level, edge, weak }: Holder)}
  {#if level > 0}
    <span class="arrow muted" style:margin-inline-start="{(level - 1) * indent}px">
      {#if level === path.length - 1}<CircleDot size={12} />{:else}<CornerLeftUp size={12} />{/if}
    </span>
  {/if}
  <Name of={step} repeat={step.repeat} note={edge} />
  {#if weak}<Weak />{/if}
{/snippet}
{#snippet place({ step }: Holder)}<Place of={{ location: step.location }} />{/snippet}

<Table
  label="Shortest path to a root"
  chain="Path"
  {rows}
  columns={[
    {
      title: 'Holder',
      width: 'minmax(0, 1fr)',
      cell: name,
      saved: ({ step, edge }) => ({
        ...savedName(step),
        id: step.id,
        repeat: step.repeat,
        field: edge ?? null,
      }),
    },
    {
      title: 'Source',
      width: 'fit-content(40%)',
      figures: true,
      cell: place,
      saved: ({ step }) => savedPlace(step),
    },
  ]}
  maxLines={11}
  onselect={({ step }) => onselect(step)}
  onactivate={({ step }) => trace.inspect({ kind: 'object', object: step.object })}
/>

<style>
  .arrow {
    display: flex;
    margin-inline-end: 5px;
  }
</style>
