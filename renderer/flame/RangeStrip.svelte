<!-- A picture of some whole, on which a part is chosen: by dragging across it, or by moving the part or either end. -->
<script lang="ts">
  import type { Snippet } from 'svelte';
  import type { Viewport } from '../../shared/contract.ts';
  import { isWhole, viewportAt, WHOLE } from './viewport.ts';

  const DRAG_PX = 3;
  /** Of the part's width. */
  const KEY_STEP = 0.05;
  const ENDS = [
    ['from', 'Start'],
    ['to', 'End'],
  ] as const;

  interface Props {
    label: string;
    hint: string;
    part: Viewport;
    /** Says where a share of the whole is. */
    describe: (share: number) => string;
    children: Snippet;
  }
  let { label, hint, part = $bindable(), describe, children }: Props = $props();

  let strip: HTMLElement;
  let press: { x: number; partAt: (share: number) => Viewport } | null = null;

  const between = (one: number, other: number): Viewport =>
    viewportAt(Math.min(one, other), Math.abs(other - one));
  const clamped = (share: number): number => Math.max(0, Math.min(share, 1));

  function shareAt({ clientX }: PointerEvent): number {
    const { left, width } = strip.getBoundingClientRect();
    return clamped((clientX - left) / width);
  }

  function down(event: PointerEvent): void {
    if (event.button !== 0) return;
    const [pressed, { from, to }] = [shareAt(event), part];
    const { end } = (event.target as HTMLElement).dataset;
    const fixed = end === undefined ? pressed : end === 'from' ? to : from;
    const moves = end === undefined && !isWhole(part) && pressed >= from && pressed <= to;
    press = {
      x: event.clientX,
      partAt: (share) => (moves ? viewportAt(from + share - pressed, to - from) : between(fixed, share)),
    };
    strip.setPointerCapture(event.pointerId);
  }

  function move(event: PointerEvent): void {
    if (!press || Math.abs(event.clientX - press.x) < DRAG_PX) return;
    press.x = Infinity;
    part = press.partAt(shareAt(event));
  }

  function nudge(event: KeyboardEvent, end: keyof Viewport): void {
    const step = KEY_STEP * (part.to - part.from);
    const by = { ArrowLeft: -step, ArrowRight: step, PageDown: -5 * step, PageUp: 5 * step }[event.key];
    if (by !== undefined) part = between(clamped(part[end] + by), end === 'from' ? part.to : part.from);
    else if (event.key === 'Escape') part = WHOLE;
    else return;
    event.preventDefault();
  }
</script>

<div
  class={['range-strip', { whole: isWhole(part) }]}
  role="group"
  aria-label={label}
  title="{hint} Double-click for all of it."
  bind:this={strip}
  onpointerdown={down}
  onpointermove={move}
  onlostpointercapture={() => (press = null)}
  ondblclick={() => (part = WHOLE)}
>
  {@render children()}
  <div class="part" style:left="{100 * part.from}%" style:width="{100 * (part.to - part.from)}%"></div>
  {#each ENDS as [end, name] (end)}
    <div
      class="end"
      role="slider"
      tabindex="0"
      aria-label={name}
      aria-valuenow={Math.round(100 * part[end])}
      aria-valuetext={describe(part[end])}
      data-end={end}
      style:left="{100 * part[end]}%"
      onkeydown={(event) => nudge(event, end)}
    ></div>
  {/each}
</div>

<style>
  .range-strip {
    position: relative;
    flex: 1;
    min-width: 0;
    height: 26px;
    overflow: clip;
    border-radius: 4px;
    background: var(--chrome);
    cursor: text;
    user-select: none;
  }
  .part,
  .end {
    position: absolute;
    top: 0;
    bottom: 0;
  }
  .part {
    min-width: 2px;
    box-shadow:
      inset 0 0 0 1px var(--accent),
      0 0 0 100vw color-mix(in srgb, var(--page) 60%, transparent);
    cursor: grab;
  }
  .whole .part {
    display: none;
  }
  .end {
    width: 8px;
    translate: -50%;
    cursor: ew-resize;
  }
</style>
