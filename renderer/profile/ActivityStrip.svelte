<!-- How the chosen threads' weight is spread over time. Dragging across it selects the trace's time range. -->
<script lang="ts">
  import type { SampleFilter, TimeRange, Viewport } from '../../shared/contract.ts';
  import { formatDuration } from '../../shared/text/format.ts';
  import RangeStrip from '../flame/RangeStrip.svelte';
  import { isWhole, WHOLE } from '../flame/viewport.ts';
  import { getTrace } from '../trace/trace.svelte.ts';
  import { Answer } from '../ui/answer.svelte.ts';

  const COLUMNS = 200;

  interface Props {
    filter: SampleFilter;
    span: TimeRange;
  }
  const { filter, span }: Props = $props();
  const { navigation, samples, source } = getTrace();

  const profile = $derived(filter.profile);
  const threads = $derived(filter.threads?.join());
  const activity = new Answer(() =>
    source.activity({ profile, threads: threads?.split(',').map(Number), width: COLUMNS, ...samples.frames }),
  );
  const outline = $derived.by(() => {
    const weights = [...(activity.value ?? [])];
    const most = Math.max(...weights) || 1;
    return `M0 1${weights.map((weight) => `V${1 - weight / most}h1`).join('')}V1z`;
  });

  const { start, end } = $derived(navigation.range ?? span);
  const timeAt = (share: number): number => Math.round(span.start + share * (span.end - span.start));
  const shareAt = (time: number): number =>
    Math.max(0, Math.min((time - span.start) / (span.end - span.start), 1));

  function select(part: Viewport): void {
    navigation.range = isWhole(part) ? null : { start: timeAt(part.from), end: timeAt(part.to) };
  }
</script>

<div>
  <RangeStrip
    label="Time range"
    hint="Drag to select a time range."
    describe={(share) => formatDuration(timeAt(share))}
    bind:part={() => (navigation.range ? { from: shareAt(start), to: shareAt(end) } : WHOLE), select}
  >
    <svg viewBox="0 0 {COLUMNS} 1" preserveAspectRatio="none" aria-hidden="true"><path d={outline} /></svg>
  </RangeStrip>
  <p class="muted">
    {#if navigation.range}
      {formatDuration(end - start)} from {formatDuration(start)}
      <button class="link" aria-label="Clear the time range" onclick={() => (navigation.range = null)}>
        Clear
      </button>
    {:else}
      All {formatDuration(end - start)}
    {/if}
  </p>
</div>

<style>
  div {
    position: relative;
    display: flex;
    flex: none;
    align-items: center;
    padding: 8px 14px 0;
  }
  svg {
    position: absolute;
    width: 100%;
    height: 100%;
    fill: var(--bar);
    opacity: 0.7;
  }
  /* Over the strip, which is then as wide as the graph below it. */
  p {
    position: absolute;
    right: 22px;
    padding: 0 6px;
    border-radius: 4px;
    background: color-mix(in srgb, var(--page) 88%, transparent);
    font-size: 12px;
    white-space: nowrap;
    pointer-events: none;
  }
  button {
    pointer-events: auto;
  }
</style>
