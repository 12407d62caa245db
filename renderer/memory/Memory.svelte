<script lang="ts">
  import { NO_BLOCKS, SAMPLED_LINES } from '../../shared/text/memory.ts';
  import Banner from '../findings/Banner.svelte';
  import NeedsStage from '../trace/NeedsStage.svelte';
  import { getTrace } from '../trace/trace.svelte.ts';
  import Kept from '../ui/Kept.svelte';
  import SearchBox from '../ui/SearchBox.svelte';
  import Segmented from '../ui/Segmented.svelte';
  import AreaPicker from './AreaPicker.svelte';
  import Census from './Census.svelte';
  import { GROUPINGS } from './groupings.ts';
  import Retained from './Retained.svelte';
  import RetainerSets from './RetainerSets.svelte';

  const trace = getTrace();
  const { navigation } = trace;
  const info = $derived(trace.info.value);
  const mode = $derived(navigation.memoryMode);
  const filters = $state({ type: '', source: '', module: '', sets: '' });
  // A core does not record where malloc was called.
  const groupings = $derived(GROUPINGS.filter(([by]) => by !== 'source' || !info?.isNative || mode === by));
</script>

{#if info?.heap && info.isNative && trace.graphBytes === 0}
  <p class="placeholder">{NO_BLOCKS}</p>
{:else}
  <div class="toolbar">
    <Segmented
      label="Memory view"
      options={[['retained', 'Retained'], ...groupings, ['sets', 'Retainer sets']]}
      bind:value={navigation.memoryMode}
    />
    <span class="push"></span>
    {#each [...GROUPINGS.map(([by]) => by), 'sets' as const] as list (list)}
      {#if mode === list}<SearchBox label="Filter by name or file" bind:value={filters[list]} />{/if}
    {/each}
  </div>
  {#if info && groupings.some(([by]) => by === mode)}<AreaPicker {info} />{/if}
  {#if mode === 'source' && info?.linesAreSampled}
    <div class="toolbar"><p class="muted clip" title={SAMPLED_LINES}>{SAMPLED_LINES}</p></div>
  {/if}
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
{/if}
