<!-- What is being done to a snapshot, or why nothing is, and what the user can do about it. -->
<script lang="ts">
  import type { TabActivity } from '../../shared/desktop/commands.ts';
  import type { Remedy } from '../../shared/input/problems.ts';
  import RemedyButton from '../trace/RemedyButton.svelte';
  import Notice from '../ui/Notice.svelte';
  import { asSentence } from '../ui/sentence.ts';

  interface Props {
    activity: TabActivity;
    partlyUsable?: boolean;
    resumeTitle?: string;
    oncancel: () => unknown;
    onresume: () => unknown;
    onlocate: (remedy: Remedy) => unknown;
    ondetach?: () => unknown;
  }
  const {
    activity,
    partlyUsable,
    resumeTitle = 'Resume',
    oncancel,
    onresume,
    onlocate,
    ondetach,
  }: Props = $props();
</script>

{#if activity.kind === 'analysing'}
  {const { phase, detail, fraction } = $derived(activity.progress)}
  <div class="analysing">
    <div class="fill">
      <p class="clip"><strong role="status">{phase}…</strong> <span class="muted">{detail}</span></p>
      <div class="track" role="progressbar" aria-label={phase} aria-valuemax={1} aria-valuenow={fraction}>
        <div class={{ endless: fraction === null }} style:width="{100 * (fraction ?? 0.25)}%"></div>
      </div>
    </div>
    <button class="control" onclick={oncancel}>Cancel</button>
  </div>
{:else if activity.kind === 'cancelled'}
  <Notice>
    The analysis was cancelled.{partlyUsable ? ' What was finished can still be used.' : ''}
    {#snippet actions()}
      <button class="control" onclick={onresume}>{resumeTitle}</button>
    {/snippet}
  </Notice>
{:else if activity.kind === 'failed'}
  <Notice tone="error">
    {asSentence(activity.problem.message)}
    {#snippet actions()}
      <RemedyButton problem={activity.problem} {onlocate} />
      {#if activity.problem.remedy === 'locate-eventlog' && ondetach}
        <button class="control" onclick={ondetach}>Go on without it</button>
      {/if}
      <button class="control" onclick={onresume}>Reopen</button>
    {/snippet}
  </Notice>
{/if}

<style>
  .analysing {
    display: flex;
    align-items: center;
    gap: 16px;
    font-variant-numeric: tabular-nums;
  }
  .track {
    margin-top: 6px;
    overflow: hidden;
    border-radius: 2px;
    background: var(--accent-wash);
  }
  .track div {
    height: 4px;
    border-radius: 2px;
    background: var(--accent-fill);
  }
  .endless {
    /* In steps, since without a GPU each frame takes time from the analysis. */
    animation: slide 2s steps(16) infinite;
  }
  @keyframes slide {
    from {
      translate: -100%;
    }
    to {
      translate: 400%;
    }
  }
</style>
