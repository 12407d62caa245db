<!-- The top of the whole graph, with the part that is in view. -->
<script lang="ts">
  import { MediaQuery } from 'svelte/reactivity';
  import { devicePixelRatio } from 'svelte/reactivity/window';
  import type { FlameBox, Viewport } from '../../shared/contract.ts';
  import { formatDuration, formatShare } from '../../shared/text/format.ts';
  import { boxColours, type Colouring } from './colours.ts';
  import { type Frame, placeBoxes } from './layout.ts';
  import { cleared, paintBoxes } from './paint.ts';
  import RangeStrip from './RangeStrip.svelte';
  import { WHOLE } from './viewport.ts';

  const TALLEST_ROW = 3;

  interface Props {
    boxes: FlameBox[];
    frame: Frame;
    colouring: Colouring;
    viewport: Viewport;
  }
  let { boxes, frame, colouring, viewport = $bindable() }: Props = $props();

  const dark = new MediaQuery('prefers-color-scheme: dark');
  let canvas: HTMLCanvasElement;
  let width = $state(0);
  let height = $state(0);

  function describe(share: number): string {
    return frame.startTime === null
      ? formatShare(share, 1)
      : formatDuration(frame.startTime + share * frame.extent);
  }

  $effect(() => {
    const context = cleared(canvas, width, height, devicePixelRatio.current ?? 1);
    const rowHeight = Math.max(1, Math.min(TALLEST_ROW, Math.floor(height / frame.rows)));
    const placed = placeBoxes(boxes, frame, { width, height, scrollTop: 0, rowHeight, viewport: WHOLE });
    if (context) paintBoxes(context, placed, boxColours(colouring, dark.current), rowHeight);
  });
</script>

<div>
  <RangeStrip label="Minimap" hint="Drag to zoom to a part of the graph." {describe} bind:part={viewport}>
    <canvas aria-hidden="true" bind:this={canvas} bind:clientWidth={width} bind:clientHeight={height}
    ></canvas>
  </RangeStrip>
</div>

<style>
  div {
    display: flex;
    flex: none;
    padding: 0 14px 6px;
  }
  canvas {
    position: absolute;
    width: 100%;
    height: 100%;
  }
</style>
