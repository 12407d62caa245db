<script lang="ts">
  import Minus from '@lucide/svelte/icons/minus';
  import Plus from '@lucide/svelte/icons/plus';
  import type { TimelineOverview } from '../../shared/contract.ts';
  import { SPAN_KINDS } from '../../shared/contract/timeline.ts';
  import { plural } from '../../shared/text/format.ts';
  import { getTrace } from '../trace/trace.svelte.ts';
  import Split from '../ui/Split.svelte';
  import { BandChoice } from './band-choice.svelte.ts';
  import Chart from './Chart.svelte';
  import { SPAN_FILLS, SPAN_TITLES } from './colours.ts';
  import { ZOOM_STEP } from './keys.ts';
  import Lists from './Lists.svelte';
  import Swatch from './Swatch.svelte';
  import { Viewport } from './viewport.svelte.ts';

  interface Props {
    /** Fixed for the life of the component. */
    timeline: TimelineOverview;
  }
  const { timeline }: Props = $props();
  const trace = getTrace();
  const { navigation } = trace;

  // svelte-ignore state_referenced_locally
  const viewport = new Viewport(navigation, timeline.duration);
  const choice = new BandChoice(trace);
</script>

<div class="toolbar">
  <button
    class="control"
    aria-label="Zoom in"
    title="Zoom in (+, or Ctrl+wheel)"
    onclick={() => viewport.zoom(1 / ZOOM_STEP)}
  >
    <Plus size={13} />
  </button>
  <button
    class="control"
    aria-label="Zoom out"
    title="Zoom out (−, or Ctrl+wheel)"
    onclick={() => viewport.zoom(ZOOM_STEP)}
  >
    <Minus size={13} />
  </button>
  <button class="control" disabled={!viewport.isZoomed} onclick={() => viewport.show(null)}>Whole run</button>
  {#if navigation.range}
    <button class="control" onclick={() => viewport.zoomToSelection()}>Zoom to selection</button>
  {:else}
    <span class="muted clip">Drag to select</span>
  {/if}
  <span class="push"></span>
  {#if trace.mainWarnings.length > 0}
    <button
      class="badge"
      title={trace.mainWarnings.map(({ message }) => message).join('\n\n')}
      onclick={() => (navigation.view = 'overview')}
    >
      {plural(trace.mainWarnings.length, 'warning')}
    </button>
  {/if}
  {#if timeline.tracks.length > 0 && timeline.pauses > 0}
    {#each SPAN_KINDS as kind (kind)}
      <span class="muted key"><Swatch fill={SPAN_FILLS[kind]} />{SPAN_TITLES[kind]}</span>
    {/each}
  {/if}
</div>
<Split label="Chart height" direction="vertical" firstPercent={57}>
  {#snippet first()}<Chart {timeline} {viewport} {choice} />{/snippet}
  {#snippet second()}<Lists {timeline} {viewport} {choice} />{/snippet}
</Split>

<style>
  .key {
    font-size: 12px;
    white-space: nowrap;
  }
</style>
