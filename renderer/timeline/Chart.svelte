<!-- The lanes under one time axis, and the pointer's ways to pan, zoom and select. -->
<script lang="ts">
  import { on } from 'svelte/events';
  import type { TimelineOverview } from '../../shared/contract.ts';
  import { afterWheel } from '../flame/gestures.ts';
  import { getTrace } from '../trace/trace.svelte.ts';
  import Axis from './Axis.svelte';
  import type { BandChoice } from './band-choice.svelte.ts';
  import BandsLane from './BandsLane.svelte';
  import { REACH_PX } from './lane.ts';
  import MarkersLane from './MarkersLane.svelte';
  import PausesLane from './PausesLane.svelte';
  import { clamp, timeAt, xOf } from './scale.ts';
  import SeriesLane from './SeriesLane.svelte';
  import TrackLane from './TrackLane.svelte';
  import type { Viewport } from './viewport.svelte.ts';

  interface Props {
    timeline: TimelineOverview;
    viewport: Viewport;
    choice: BandChoice;
  }
  const { timeline, viewport, choice }: Props = $props();
  const trace = getTrace();
  const { navigation } = trace;

  let chart: HTMLElement;
  let overlay: HTMLElement;
  let hoverX = $state<number | null>(null);
  /** `anchor` is the end of the selection that stays put; a drag without one pans. */
  let drag: { x: number; anchor: number | null; hasMoved: boolean } | null = null;

  const { view } = $derived(viewport);
  const measured = $derived(timeline.series.filter(({ points }) => points > 0));
  const memory = $derived(measured.filter(({ role }) => role === 'heap-size' || role === 'live'));
  const xIn = ({ clientX }: MouseEvent): number => clientX - overlay.getBoundingClientRect().left;
  const xInView = (time: number): number => clamp(xOf(view, time), -1, view.width + 1);

  /** The other end of the selection, if `x` is at one. */
  function endOpposite(x: number): number | undefined {
    const { range } = navigation;
    const isAt = (time: number): boolean => Math.abs(xOf(view, time) - x) <= REACH_PX;
    if (range && isAt(range.end)) return range.start;
    return range && isAt(range.start) ? range.end : undefined;
  }

  function press(event: PointerEvent): void {
    const { target, button, shiftKey } = event;
    const x = xIn(event);
    if (!(target instanceof Element) || target.closest('button') || x < 0 || x > view.width || button > 1)
      return;
    const pans = button === 1 || shiftKey || (viewport.isZoomed && target.closest('[role=slider]') !== null);
    drag = { x, anchor: pans ? null : (endOpposite(x) ?? timeAt(view, x)), hasMoved: false };
    event.preventDefault();
    chart.querySelector<HTMLElement>('[role=slider]')?.focus({ preventScroll: true, focusVisible: false });
  }

  function move(event: PointerEvent): void {
    const x = xIn(event);
    hoverX = x >= 0 && x <= view.width ? x : null;
    if (event.buttons === 0) drag = null;
    if (!drag || (!drag.hasMoved && Math.abs(x - drag.x) < REACH_PX)) return;
    // Only now, since the capture keeps a click from reaching the lane.
    if (!drag.hasMoved) chart.setPointerCapture(event.pointerId);
    if (drag.anchor === null) viewport.pan(drag.x - x);
    else viewport.select(drag.anchor, timeAt(view, clamp(x, 0, view.width)));
    drag = { ...drag, x, hasMoved: true };
  }

  function release(event: PointerEvent): void {
    if (drag?.hasMoved === false) viewport.cursor = timeAt(view, xIn(event));
    drag = null;
  }

  function turn(event: WheelEvent): void {
    const whole = Math.max(viewport.duration, 1);
    const part = afterWheel(
      { from: view.start / whole, to: view.end / whole },
      event,
      overlay.getBoundingClientRect(),
    );
    if (!part) return;
    viewport.show({ start: part.from * whole, end: part.to * whole });
    event.preventDefault();
  }
</script>

<section
  class="fill"
  aria-label="Chart"
  bind:this={chart}
  onpointerdown={press}
  onpointermove={move}
  onpointerup={release}
  onpointerleave={() => (hoverX = null)}
  {@attach (element) => on(element, 'wheel', turn, { passive: false })}
>
  <header><Axis {viewport} /></header>
  <!-- It takes the focus so that the keys can scroll it. -->
  <!-- svelte-ignore a11y_no_noninteractive_tabindex -->
  <div class="fill lanes" role="group" aria-label="Lanes" tabindex="0">
    {#if timeline.markers > 0}<MarkersLane {viewport} />{/if}
    {#if timeline.heapProfile}<BandsLane {viewport} {choice} breakdown={timeline.heapProfile.name} />{/if}
    {#if memory.length > 0}<SeriesLane title="Memory" {viewport} series={memory} grow={1} />{/if}
    {#if timeline.pauses > 0}<PausesLane {viewport} />{/if}
    {#each timeline.tracks as track (track.track)}<TrackLane {viewport} {track} />{/each}
    {#each measured.filter(({ role }) => role === 'other') as series (series.series)}
      <SeriesLane title={series.name} {viewport} series={[series]} />
    {/each}
  </div>
  <div class="overlay" bind:this={overlay} style:width="{view.width}px">
    {#if navigation.range}
      {const [left, right] = $derived([xInView(navigation.range.start), xInView(navigation.range.end)])}
      <div class="range" style:translate="{left}px" style:width="{right - left}px"></div>
    {/if}
    {#if viewport.cursor !== null}<div
        class="cursor"
        style:translate="{xInView(viewport.cursor)}px"
      ></div>{/if}
    {#if hoverX !== null}<div class="hover" style:translate="{hoverX}px"></div>{/if}
  </div>
</section>

<style>
  section {
    --title-width: 124px;
    position: relative;
    user-select: none;
  }
  header {
    flex: none;
    height: 32px;
    overflow: hidden;
    border-bottom: 1px solid var(--line);
    scrollbar-gutter: stable;
  }
  .lanes {
    overflow: hidden auto;
    scrollbar-gutter: stable;
  }
  .overlay {
    position: absolute;
    inset: 0 auto 0 var(--title-width);
    overflow: hidden;
    pointer-events: none;
  }
  .overlay div {
    position: absolute;
    height: 100%;
  }
  .range {
    border-inline: 1px solid var(--accent);
    background: color-mix(in srgb, var(--accent) 13%, transparent);
  }
  .cursor {
    border-left: 1px dashed var(--text);
  }
  .hover {
    border-left: 1px solid var(--muted);
    opacity: 0.5;
  }
</style>
