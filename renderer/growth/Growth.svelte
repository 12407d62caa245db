<script lang="ts">
  import type { ComparisonState } from '../../shared/desktop/commands.ts';
  import ComparedProfiles from '../profile/ComparedProfiles.svelte';
  import Activity from '../shell/Activity.svelte';
  import { tabTitle } from '../shell/tab-title.ts';
  import NeedsStage from '../trace/NeedsStage.svelte';
  import { getTrace } from '../trace/trace.svelte.ts';
  import { Answer } from '../ui/answer.svelte.ts';
  import Answered from '../ui/Answered.svelte';
  import Notice from '../ui/Notice.svelte';
  import Compared from './Compared.svelte';

  interface Props {
    comparison: ComparisonState;
  }
  const { comparison }: Props = $props();
  const trace = getTrace();
  const { commands, tab } = $derived(trace);
  const isReady = $derived(comparison.activity.kind === 'done');
  const earlier = new Answer(() => (isReady ? trace.source.baselineProfiles() : undefined));
</script>

<div class="toolbar">
  <p class="clip" title="From {comparison.file}&#10;to {tab.file}">
    <span class="muted">Since</span>
    <strong>{tabTitle(comparison.file, [tab])}</strong>
  </p>
  <button
    class="control push"
    title="Take this one as the earlier one"
    onclick={() => commands.swapComparison(tab.id)}
  >
    Swap
  </button>
  <button class="control" onclick={() => commands.stopComparing(tab.id)}>Stop comparing</button>
</div>
{#if isReady}
  {#if trace.info.value?.hasHeap}
    <NeedsStage stage="dominators"><Compared /></NeedsStage>
  {:else}
    <Answered answer={earlier}>
      {#snippet children(profiles)}
        {#if profiles.length > 0 && trace.samples.profile}
          <ComparedProfiles after={trace.samples.profile} earlier={profiles} />
        {:else}
          <div class="strip">
            <Notice tone="error">The earlier file has no samples to compare with.</Notice>
          </div>
        {/if}
      {/snippet}
    </Answered>
  {/if}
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
