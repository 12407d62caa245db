<script lang="ts">
  import type { Grouping } from '../../shared/contract.ts';
  import NeedsStage from '../trace/NeedsStage.svelte';
  import { getTrace } from '../trace/trace.svelte.ts';
  import Kept from '../ui/Kept.svelte';
  import SearchBox from '../ui/SearchBox.svelte';
  import Segmented from '../ui/Segmented.svelte';
  import Census from './Census.svelte';
  import Retained from './Retained.svelte';

  const GROUPINGS: [Grouping, string][] = [
    ['type', 'Types'],
    ['source', 'Allocation sites'],
    ['module', 'Modules'],
  ];

  const trace = getTrace();
  const filters = $state<Record<Grouping, string>>({ type: '', source: '', module: '' });
</script>

<div class="toolbar">
  <Segmented
    label="Memory view"
    options={[['retained', 'Retained'], ...GROUPINGS]}
    bind:value={trace.memoryMode}
  />
  <span class="push"></span>
  {#each GROUPINGS as [by] (by)}
    {#if trace.memoryMode === by}<SearchBox label="Filter by name or file" bind:value={filters[by]} />{/if}
  {/each}
</div>
<Kept shown={trace.memoryMode === 'retained'}>
  <NeedsStage stage="dominators"><Retained /></NeedsStage>
</Kept>
{#each GROUPINGS as [by, label] (by)}
  <Kept shown={trace.memoryMode === by}><Census {by} {label} bind:text={filters[by]} /></Kept>
{/each}
