<script lang="ts">
  import { untrack } from 'svelte';
  import { MediaQuery } from 'svelte/reactivity';
  import { devicePixelRatio } from 'svelte/reactivity/window';
  import type { FlameBox } from '../../shared/contract.ts';
  import { boxColour, type Colouring } from './colours.ts';
  import FlameTooltip from './FlameTooltip.svelte';
  import { boxAt, placeBoxes, ROW_HEIGHT } from './layout.ts';
  import { paintFlame } from './paint.ts';

  interface Props {
    label: string;
    boxes: FlameBox[];
    /** The weight of the whole tree, however far it is zoomed. */
    whole: number;
    weight: (total: number) => string;
    colouring: Colouring;
    selected: number | null;
    matches: ReadonlySet<number> | null;
    onselect: (box: FlameBox) => void;
    onzoom: (box: FlameBox) => void;
  }
  const { label, boxes, whole, weight, colouring, selected, matches, onselect, onzoom }: Props = $props();

  const dark = new MediaQuery('prefers-color-scheme: dark');
  let canvas: HTMLCanvasElement;
  let marker = $state<HTMLElement>();
  let width = $state(0);
  let pointer = $state.raw<MouseEvent | null>(null);

  const placed = $derived(placeBoxes(boxes, width));
  const height = $derived(placed.reduce((lowest, { y }) => Math.max(lowest, y + ROW_HEIGHT), 0));
  const selectedY = $derived(placed.find(({ box }) => box.node === selected)?.y);
  const hovered = $derived(pointer && boxUnder(pointer));

  function boxUnder({ clientX, clientY }: MouseEvent): FlameBox | undefined {
    const { left, top } = canvas.getBoundingClientRect();
    return boxAt(placed, clientX - left, clientY - top);
  }

  function withBox(event: MouseEvent, action: (box: FlameBox) => void): void {
    const box = boxUnder(event);
    if (box) action(box);
  }

  $effect(() => {
    const ratio = devicePixelRatio.current ?? 1;
    const isDark = dark.current;
    canvas.width = Math.round(width * ratio);
    canvas.height = Math.round(height * ratio);
    const context = canvas.getContext('2d');
    if (!context) return;
    context.scale(ratio, ratio);
    const { fontFamily, color: ink, accentColor: accent } = getComputedStyle(canvas);
    const fill = (box: FlameBox): string => boxColour(box, colouring, isDark);
    paintFlame(context, placed, { fontFamily, ink, accent, fill, weight, selected, matches });
  });

  $effect(() => {
    if (selectedY !== undefined) untrack(() => marker?.scrollIntoView({ block: 'nearest' }));
  });
</script>

<div class="graph" role="img" aria-label={label} bind:clientWidth={width}>
  <canvas
    bind:this={canvas}
    class={{ pointing: hovered }}
    style:height="{height}px"
    onmousemove={(event) => (pointer = event)}
    onmouseleave={() => (pointer = null)}
    onwheel={() => (pointer = null)}
    onclick={(event) => withBox(event, onselect)}
    ondblclick={(event) => withBox(event, onzoom)}
  ></canvas>
  <div class="marker" bind:this={marker} style:top="{selectedY ?? 0}px" style:height="{ROW_HEIGHT}px"></div>
</div>
{#if pointer && hovered}
  <FlameTooltip node={hovered} {whole} {weight} x={pointer.clientX} y={pointer.clientY} />
{/if}

<style>
  .graph {
    position: relative;
    user-select: none;
  }
  canvas {
    display: block;
    width: 100%;
    accent-color: var(--accent);
  }
  .pointing {
    cursor: pointer;
  }
  .marker {
    position: absolute;
    scroll-margin: 22px;
  }
</style>
