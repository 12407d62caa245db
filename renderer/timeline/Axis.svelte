<!-- The time axis. It holds the keyboard's focus for the whole chart, and the marks of notes. -->
<script lang="ts">
  import MessageSquare from '@lucide/svelte/icons/message-square';
  import { getTrace } from '../trace/trace.svelte.ts';
  import { pressKey } from './keys.ts';
  import { clamp, lengthOf, multiplesIn, roundStep, xOf } from './scale.ts';
  import { describeRange, formatRange, formatTime } from './time-text.ts';
  import type { Viewport } from './viewport.svelte.ts';

  const TICK_GAP_PX = 90;

  interface Props {
    viewport: Viewport;
  }
  const { viewport }: Props = $props();
  const { navigation, notes } = getTrace();

  const id = $props.id();
  const { view, duration } = $derived(viewport);
  const step = $derived(roundStep(TICK_GAP_PX * viewport.grain));
  const ticks = $derived(
    multiplesIn(view, step).filter((time) => xOf(view, time) < view.width - TICK_GAP_PX / 2),
  );
  const cursor = $derived(viewport.cursor ?? view.start);
  const selected = $derived(navigation.range ? `; selected ${describeRange(navigation.range)}` : '');
  const xInView = (time: number): number => clamp(xOf(view, time), 0, view.width);
</script>

<div class="axis" bind:clientWidth={viewport.width}>
  <div
    class="ticks"
    role="slider"
    tabindex="0"
    aria-label="Time"
    aria-describedby={id}
    aria-valuemin={0}
    aria-valuemax={duration}
    aria-valuenow={cursor}
    aria-valuetext="{viewport.timeText(cursor)}; showing {formatRange(view)}{selected}"
    onkeydown={(event) => pressKey(event, viewport, navigation) && event.preventDefault()}
  >
    {#each ticks as time, index (index)}
      <span class="tick" style:translate="{Math.round(xOf(view, time))}px">
        {formatTime(time, step, view.end)}
      </span>
    {/each}
    {#if viewport.isZoomed}
      <div
        class="place"
        style:left="min({(100 * view.start) / duration}%, 100% - 6px)"
        style:width="{(100 * lengthOf(view)) / duration}%"
      ></div>
    {/if}
  </div>
  <p {id} hidden>
    Arrows move, with Shift they select. Plus and minus zoom, A and D pan, Enter zooms to the selection,
    Escape clears it.
  </p>
  {#each notes.ranges.filter(({ start, end }) => start <= view.end && end >= view.start) as note (note.id)}
    <button
      class="note"
      aria-label="Note on {formatRange(note)}"
      title={note.text}
      style:left="min({xInView(note.start)}px, 100% - 16px)"
      style:width="{xInView(note.end) - xInView(note.start)}px"
      onclick={() => notes.show(note.id)}
    >
      <MessageSquare size={11} fill="currentColor" />
    </button>
  {/each}
</div>

<style>
  .axis {
    position: relative;
    height: 100%;
    margin-inline-start: var(--title-width);
    overflow: hidden;
  }
  .ticks {
    height: 100%;
    cursor: grab;
  }
  .tick {
    top: 5px;
    bottom: 0;
  }
  .place {
    position: absolute;
    min-width: 6px;
    height: 3px;
    border-radius: 2px;
    background: var(--bar);
  }
  .note {
    position: absolute;
    bottom: 0;
    display: flex;
    align-items: center;
    min-width: 16px;
    height: 14px;
    padding-inline-start: 2px;
    border-bottom: 2px solid;
    border-radius: 3px 3px 0 0;
    background: color-mix(in srgb, var(--mark) 55%, transparent);
    color: var(--warning);
  }
</style>
