<script lang="ts">
  import type { ThreadFilter, TraceInfo } from '../../shared/contract.ts';
  import { formatCount } from '../../shared/text/format.ts';
  import NativeWarnings from '../trace/NativeWarnings.svelte';
  import { getTrace } from '../trace/trace.svelte.ts';
  import Kept from '../ui/Kept.svelte';
  import SearchBox from '../ui/SearchBox.svelte';
  import Segmented from '../ui/Segmented.svelte';
  import MergedStacks from './MergedStacks.svelte';
  import Stacks from './Stacks.svelte';

  interface Props {
    info: TraceInfo;
  }
  const { info }: Props = $props();
  const { navigation } = getTrace();

  const filter: ThreadFilter = $derived({
    state: navigation.threadState || undefined,
    text: navigation.threadText.trim() || undefined,
  });
</script>

<div class="toolbar">
  <Segmented
    label="Threads view"
    options={[
      ['stacks', 'Stacks'],
      ['merged', 'Flame graph'],
    ]}
    bind:value={navigation.threadsMode}
  />
  <select class="control clip push" aria-label="State" bind:value={navigation.threadState}>
    <option value="">All states</option>
    {#each info.states as { state, stateText, count } (state)}
      <option value={state}>{stateText} ({formatCount(count)})</option>
    {/each}
  </select>
  <SearchBox label="Filter by label or id" bind:value={navigation.threadText} />
</div>
<Kept shown={navigation.threadsMode === 'stacks'}><Stacks {filter} /></Kept>
<Kept shown={navigation.threadsMode === 'merged'}><MergedStacks {filter} /></Kept>
<NativeWarnings />
