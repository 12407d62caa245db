<!-- The views of a comparison whose two sides are both analysed. -->
<script lang="ts">
  import { UNRELATED_HEAPS } from '../../shared/text/change-claims.ts';
  import type { GrowthGrouping } from '../../shared/contract.ts';
  import { formatBytes } from '../../shared/text/format.ts';
  import { graphName } from '../../shared/text/memory.ts';
  import { GROUPINGS } from '../memory/groupings.ts';
  import NewObjects from '../memory/NewObjects.svelte';
  import { getTrace } from '../trace/trace.svelte.ts';
  import { Answer } from '../ui/answer.svelte.ts';
  import Answered from '../ui/Answered.svelte';
  import Kept from '../ui/Kept.svelte';
  import Notice from '../ui/Notice.svelte';
  import SearchBox from '../ui/SearchBox.svelte';
  import Segmented from '../ui/Segmented.svelte';
  import Change from './Change.svelte';
  import Claims from './Claims.svelte';
  import GrowthTable from './GrowthTable.svelte';
  import GrowthTree from './GrowthTree.svelte';
  import MemoryChange from './MemoryChange.svelte';

  const LISTS: [GrowthGrouping, string][] = [...GROUPINGS, ['holder', 'Holders']];

  const NEW_OBJECTS: ['new', string] = ['new', 'New objects'];

  const trace = getTrace();
  const { navigation } = trace;
  const info = $derived(trace.info.value);
  const answer = new Answer(() => trace.source.baseline());
  const findings = new Answer(() =>
    (answer.value?.objects || answer.value?.memory) && !answer.value.isUnrelated && trace.has('paths')
      ? trace.source.growthFindings()
      : undefined,
  );
  const lists = $derived(
    LISTS.filter(([by]) => by !== 'source' || !info?.isNative || navigation.growthMode === by),
  );
  let text = $state('');

  // The mode may be left from another baseline, or from a comparison of profiles.
  $effect(() => {
    const { growthMode } = navigation;
    const isGone = growthMode === 'function' || (growthMode === 'new' && answer.value?.canMatchIds === false);
    if (isGone) navigation.growthMode = 'tree';
  });
</script>

<Answered {answer}>
  {#snippet children(baseline)}
    {#if !baseline || (!baseline.objects && !baseline.memory)}
      <div class="strip"><Notice tone="error">The earlier snapshot has no heap to compare with.</Notice></div>
    {:else if baseline.isUnrelated}
      <div class="strip"><Notice tone="error">These cannot be compared: {UNRELATED_HEAPS}</Notice></div>
    {:else}
      {const whole = $derived(graphName(baseline, info ?? baseline))}
      {#if baseline.memory && info?.memory}<MemoryChange before={baseline.memory} after={info.memory} />{/if}
      <div class="toolbar">
        <Segmented
          label="Growth view"
          options={[['tree', 'Flame graph'], ...lists, ...(baseline.canMatchIds ? [NEW_OBJECTS] : [])]}
          bind:value={navigation.growthMode}
        />
        <span class="push"></span>
        {#if navigation.growthMode !== 'tree'}<SearchBox
            label="Filter by name or file"
            bind:value={text}
          />{/if}
      </div>
      <div class="strip">
        <p>
          {whole[0].toUpperCase() + whole.slice(1)} went from {formatBytes(baseline.bytes)} to {formatBytes(
            trace.graphBytes,
          )}:
          <strong><Change before={baseline.bytes} after={trace.graphBytes} /></strong>.
          <span class="muted">Warm colours have grown and cool ones have shrunk.</span>
        </p>
        <Claims claims={findings.value ?? []} />
        {#each baseline.warnings as warning, index (index)}<Notice>
            In the earlier snapshot: {warning}
          </Notice>{/each}
      </div>
      <Kept shown={navigation.growthMode === 'tree'}><GrowthTree /></Kept>
      {#each LISTS as [by, label] (by)}
        <Kept shown={navigation.growthMode === by}>
          <GrowthTable {by} label="Growth of {label.toLowerCase()}" {text} />
        </Kept>
      {/each}
      {#if baseline.canMatchIds}<Kept shown={navigation.growthMode === 'new'}>
          <NewObjects {text} />
        </Kept>{/if}
    {/if}
  {/snippet}
</Answered>
