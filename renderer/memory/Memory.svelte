<script lang="ts">
  import Banner from '../findings/Banner.svelte';
  import NeedsStage from '../trace/NeedsStage.svelte';
  import { getTrace } from '../trace/trace.svelte.ts';
  import Kept from '../ui/Kept.svelte';
  import SearchBox from '../ui/SearchBox.svelte';
  import Segmented from '../ui/Segmented.svelte';
  import Census from './Census.svelte';
  import { GROUPINGS } from './groupings.ts';
  import Retained from './Retained.svelte';
  import RetainerSets from './RetainerSets.svelte';

  const { navigation } = getTrace();
  const mode = $derived(navigation.memoryMode);
  const filters = $state({ type: '', source: '', module: '', sets: '' });
</script>

<div class="toolbar">
  <Segmented
    label="Memory view"
    options={[['retained', 'Retained'], ...GROUPINGS, ['sets', 'Retainer sets']]}
    bind:value={navigation.memoryMode}
  />
  <span class="push"></span>
  {#each [...GROUPINGS.map(([by]) => by), 'sets' as const] as list (list)}
    {#if mode === list}<SearchBox label="Filter by name or file" bind:value={filters[list]} />{/if}
  {/each}
</div>
<Kept shown={mode === 'retained'}>
  <Banner />
  <NeedsStage stage="dominators"><Retained /></NeedsStage>
</Kept>
{#each GROUPINGS as [by, label] (by)}
  <Kept shown={mode === by}><Census {by} {label} bind:text={filters[by]} /></Kept>
{/each}
<Kept shown={mode === 'sets'}>
  <NeedsStage stage="sets"><RetainerSets text={filters.sets} /></NeedsStage>
</Kept>
