<script lang="ts">
  import type { ComparisonState } from '../../shared/desktop.ts';
  import Activity from '../shell/Activity.svelte';
  import { tabTitle } from '../shell/tab-title.ts';
  import NeedsStage from '../trace/NeedsStage.svelte';
  import { getTrace } from '../trace/trace.svelte.ts';
  import Compared from './Compared.svelte';

  interface Props {
    comparison: ComparisonState;
  }
  const { comparison }: Props = $props();
  const trace = getTrace();
  const { commands, tab } = $derived(trace);
</script>

<div class="toolbar">
  <p class="clip" title="From {comparison.file}&#10;to {tab.file}">
    <span class="muted">Since</span>
    <strong>{tabTitle(comparison.file, [tab])}</strong>
  </p>
  <button
    class="control push"
    title="Take this snapshot as the earlier one"
    onclick={() => commands.swapComparison(tab.id)}
  >
    Swap
  </button>
  <button class="control" onclick={() => commands.stopComparing(tab.id)}>Stop comparing</button>
</div>
{#if comparison.activity.kind === 'done'}
  <NeedsStage stage="dominators"><Compared /></NeedsStage>
{:else}
  <div class="waiting">
    <Activity
      activity={comparison.activity}
      oncancel={() => commands.stopComparing(tab.id)}
      onresume={() => commands.retryComparison(tab.id)}
      onlocate={(remedy) => commands.retryComparison(tab.id, remedy)}
    />
  </div>
{/if}

<style>
  .waiting {
    width: min(560px, 90%);
    margin: 18vh auto 0;
  }
</style>
