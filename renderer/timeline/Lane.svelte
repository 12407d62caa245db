<!-- One row of the chart: a title, and a canvas that is asked for and drawn only while it is in view. -->
<script lang="ts" generics="Data">
  import type { Snippet } from 'svelte';
  import { MediaQuery } from 'svelte/reactivity';
  import { devicePixelRatio } from 'svelte/reactivity/window';
  import type { TimeWindow } from '../../shared/contract.ts';
  import { Answer } from '../ui/answer.svelte.ts';
  import Tooltip from '../ui/Tooltip.svelte';
  import type { Hit, Point, Surface } from './lane.ts';
  import { timeAt } from './scale.ts';
  import Swatch from './Swatch.svelte';
  import type { Viewport } from './viewport.svelte.ts';

  interface Props {
    title: string;
    viewport: Viewport;
    /** In pixels. */
    least: number;
    /** Its share of the room that is left over. */
    grow?: number;
    ask: (view: TimeWindow) => Promise<Data> | undefined;
    paint: (surface: Surface, data: Data) => void;
    hit: (point: Point, data: Data) => Hit | null;
    legend?: Snippet;
  }
  const { title, viewport, least, grow = 0, ask, paint, hit, legend }: Props = $props();

  const dark = new MediaQuery('prefers-color-scheme: dark');
  let canvas = $state<HTMLCanvasElement>();
  let isNear = $state(false);
  let height = $state(0);
  let pointer = $state.raw<MouseEvent | null>(null);

  const answer = new Answer(() => (isNear && viewport.width > 0 ? ask(viewport.view) : undefined), {
    showsOutdated: true,
  });
  const hovered = $derived(pointer && hitAt(pointer));
  const theme = $derived.by(() => {
    void dark.current;
    if (!canvas) return null;
    const { fontFamily, color, caretColor, backgroundColor } = getComputedStyle(canvas);
    return { font: `11px ${fontFamily}`, ink: color, muted: caretColor, page: backgroundColor };
  });

  function hitAt({ offsetX: x, offsetY: y }: MouseEvent): Hit | null {
    const { view } = viewport;
    return answer.value === undefined
      ? null
      : hit({ view, height, x, y, time: timeAt(view, x) }, answer.value);
  }

  function selectHit(event: MouseEvent): void {
    const range = hitAt(event)?.range;
    if (range) viewport.select(range.start, range.end);
  }

  function watchNearness(lane: HTMLElement): () => void {
    const observer = new IntersectionObserver(
      (changes) => (isNear = changes.at(-1)?.isIntersecting ?? false),
    );
    observer.observe(lane);
    return () => observer.disconnect();
  }

  $effect(() => {
    const context = canvas?.getContext('2d');
    if (!canvas || !context || !theme) return;
    const { view } = viewport;
    const ratio = devicePixelRatio.current ?? 1;
    const [wide, tall] = [Math.round(view.width * ratio), Math.round(height * ratio)];
    if (canvas.width !== wide || canvas.height !== tall) Object.assign(canvas, { width: wide, height: tall });
    context.reset();
    context.scale(ratio, ratio);
    context.font = theme.font;
    context.textBaseline = 'middle';
    if (answer.value !== undefined && height > 0) paint({ ...theme, context, view, height }, answer.value);
  });
</script>

<div class="lane" style:flex="{grow} 0 {least}px" {@attach watchNearness}>
  <div class="title">
    <p class="clip" {title}>{title}</p>
    {@render legend?.()}
  </div>
  <div class="plot" role="img" aria-label={title} aria-busy={answer.loading} bind:clientHeight={height}>
    {#if answer.error !== null}
      <p class="clip failure" role="alert">{answer.error}</p>
    {:else if isNear}
      <canvas
        bind:this={canvas}
        class={{ pointing: hovered?.choose }}
        onmousemove={(event) => (pointer = event.buttons === 0 ? event : null)}
        onmouseleave={() => (pointer = null)}
        onwheel={() => (pointer = null)}
        onclick={(event) => hitAt(event)?.choose?.()}
        ondblclick={selectHit}
      ></canvas>
    {/if}
  </div>
</div>
{#if pointer && hovered}
  <Tooltip x={pointer.clientX} y={pointer.clientY}>
    <p class="heading"><strong>{hovered.title}</strong></p>
    {#each hovered.lines as { text, fill }, index (index)}
      <p>
        {#if fill}<Swatch {fill} />{/if}{text}
      </p>
    {/each}
  </Tooltip>
{/if}

<style>
  .lane {
    display: flex;
    min-height: 0;
    border-bottom: 1px solid var(--line);
  }
  .title {
    flex: none;
    width: var(--title-width);
    padding: 3px 8px 0 14px;
    overflow: hidden;
    font-size: 12px;
  }
  .plot {
    position: relative;
    flex: 1;
    min-width: 0;
  }
  canvas {
    position: absolute;
    width: 100%;
    height: 100%;
    background: var(--page);
    caret-color: var(--muted);
    cursor: crosshair;
  }
  .pointing {
    cursor: pointer;
  }
  .failure {
    color: var(--error);
  }
  .heading {
    max-height: 8lh;
    overflow: hidden;
  }
</style>
