<!-- Draws the boxes that it is handed, and fills the height that it is given. It asks nothing of the app round it. -->
<script lang="ts">
  import { tick, untrack } from 'svelte';
  import { MediaQuery } from 'svelte/reactivity';
  import { devicePixelRatio } from 'svelte/reactivity/window';
  import type { FlameBox, Viewport } from '../../shared/contract.ts';
  import { formatDuration } from '../../shared/text/format.ts';
  import { boxColours, type Colouring } from './colours.ts';
  import FlameTooltip from './FlameTooltip.svelte';
  import { afterKey, afterWheel, KEYS_HINT } from './gestures.ts';
  import { boxAt, type Frame, frameOf, joinRuns, placeBoxes, ROW_HEIGHT } from './layout.ts';
  import { cleared, paintFlame } from './paint.ts';
  import { panned, WHOLE } from './viewport.ts';

  /** Room to scroll into while deeper rows are fetched. */
  const SPARE_ROWS = 30;
  /** A press that moves less than this is a click. */
  const DRAG_PX = 4;

  interface Props {
    label: string;
    boxes: FlameBox[];
    /** Needed only if the boxes are a slice of the graph. Otherwise the first is the top one. */
    frame?: Frame;
    viewport?: Viewport;
    /** Null leaves it where it is. */
    scrolledRows?: number | null;
    /** The weight of the whole tree, however far it is zoomed. */
    whole: number;
    weight: (total: number) => string;
    colouring: Colouring;
    selected: number | null;
    /** While there is a search. Other boxes fade. */
    isMatch?: (box: FlameBox) => boolean;
    /** Such boxes get a folded corner. */
    hasNote?: (box: FlameBox) => boolean;
    onselect: (box: FlameBox) => void;
    onzoom: (box: FlameBox) => void;
    onmenu?: (box: FlameBox, at: MouseEvent) => void;
    /** Told what can be seen, so that boxes can be fetched as they are needed. */
    onview?: (view: { width: number; firstRow: number; lastRow: number }) => void;
  }
  let {
    label,
    boxes,
    frame: givenFrame,
    viewport = $bindable(WHOLE),
    scrolledRows = $bindable(null),
    ...props
  }: Props = $props();
  const { whole, colouring, selected, isMatch, hasNote, onselect, onzoom, onmenu, onview } = $derived(props);

  const dark = new MediaQuery('prefers-color-scheme: dark');
  let scroller: HTMLElement | null = null;
  let canvas: HTMLCanvasElement;
  let width = $state(0);
  let height = $state(0);
  let scrollTop = $state(0);
  /** Rows that must have room although their boxes may not be here yet. */
  let heldRows = $state(0);
  let pointer = $state.raw<MouseEvent | null>(null);
  let press: { x: number; y: number; viewport: Viewport; scrollTop: number } | null = null;
  let isDragging = $state(false);

  const isShown = $derived(height > 0);
  const frame = $derived(givenFrame ?? frameOf(boxes));
  const rows = $derived(Math.max(heldRows, frame.rows + (frame.goesDeeper ? SPARE_ROWS : 0)));
  const weight = $derived(frame.startTime === null ? props.weight : formatDuration);
  const fill = $derived(boxColours(colouring, dark.current));
  const placed = $derived(
    placeBoxes(boxes, frame, { width, height, scrollTop, rowHeight: ROW_HEIGHT, viewport: { ...viewport } }),
  );
  const shapes = $derived(frame.grain > 0 ? joinRuns(placed) : placed);
  const hovered = $derived(pointer && !isDragging ? boxUnder(pointer) : undefined);
  const pageStyle = $derived.by(() => {
    void [dark.current, width];
    const { fontFamily, color: ink, accentColor: accent } = getComputedStyle(canvas);
    return { fontFamily, ink, accent };
  });

  /** Makes room for some rows first, since their boxes may not be here yet. */
  async function scroll(neededRows: number, topAfter: (top: number) => number): Promise<void> {
    heldRows = neededRows;
    await tick();
    // The view may have been left meanwhile.
    if (scroller) scroller.scrollTop = topAfter(scroller.scrollTop);
  }

  /** Scrolls as little as will show a row. */
  export function showRow(row: number): Promise<void> {
    return scroll(row + 1, (top) =>
      Math.min(Math.max(row - 1, 0) * ROW_HEIGHT, Math.max(top, (row + 2) * ROW_HEIGHT - height)),
    );
  }

  /** Unless the graph fits, or a row is in its upper two thirds, scrolls an earlier one towards the top until it is. */
  export async function showRowFrom(first: number, row: number): Promise<void> {
    const lowest = Math.max(1, Math.floor((height / ROW_HEIGHT) * (2 / 3)));
    const fits = !frame.goesDeeper && frame.rows * ROW_HEIGHT <= height;
    if (fits || row < lowest) return;
    const top = Math.max(first - 1, row - lowest + 1) * ROW_HEIGHT;
    await scroll(Math.ceil((top + height) / ROW_HEIGHT), () => top);
  }

  /** Being hidden, and being shown again, both scroll it to the top before `height` changes. */
  function scrolled(element: HTMLElement): void {
    if (!isShown || element.clientHeight === 0) return;
    scrollTop = element.scrollTop;
    scrolledRows = scrollTop / ROW_HEIGHT;
  }

  function boxUnder({ clientX, clientY }: MouseEvent): FlameBox | undefined {
    const { left, top } = canvas.getBoundingClientRect();
    return boxAt(placed, clientX - left, clientY - top);
  }

  function withBox(event: MouseEvent, action: (box: FlameBox) => void): void {
    const box = boxUnder(event);
    if (box && !isDragging) action(box);
  }

  function moveTo(next: Viewport | null, event: Event): void {
    if (!next) return;
    viewport = next;
    event.preventDefault();
  }

  function down({ clientX: x, clientY: y, button, pointerId }: PointerEvent): void {
    if (button !== 0) return;
    press = { x, y, viewport: { ...viewport }, scrollTop };
    canvas.setPointerCapture(pointerId);
  }

  function move(event: PointerEvent): void {
    pointer = event;
    const [across, along] = press ? [press.x - event.clientX, press.y - event.clientY] : [0, 0];
    isDragging = press !== null && (isDragging || Math.hypot(across, along) > DRAG_PX);
    if (!press || !isDragging) return;
    viewport = panned(press.viewport, across / width);
    if (scroller) scroller.scrollTop = press.scrollTop + along;
  }

  $effect.pre(() => {
    if (scrolledRows !== null) scrollTop = scrolledRows * ROW_HEIGHT;
  });

  $effect(() => {
    const context = cleared(canvas, width, height, devicePixelRatio.current ?? 1);
    const isFaded = (box: FlameBox): boolean => isMatch?.(box) === false;
    if (context) paintFlame(context, shapes, { ...pageStyle, fill, weight, selected, isFaded, hasNote });
  });

  $effect(() => {
    const [firstRow, lastRow] = [scrollTop, scrollTop + height].map((y) => Math.floor(y / ROW_HEIGHT));
    onview?.({ width, firstRow, lastRow });
  });

  $effect(() => {
    if (!frame.goesDeeper) heldRows = 0;
  });

  // A graph that was hidden or left has lost its rows, and with them the browser's own record of its place.
  $effect(() => {
    const top = scrollTop;
    if (isShown && scroller && Math.abs(scroller.scrollTop - top) >= 1)
      untrack(() => void scroll(Math.ceil((top + height) / ROW_HEIGHT), () => top));
  });
</script>

<!-- svelte-ignore a11y_no_noninteractive_tabindex, a11y_no_noninteractive_element_interactions -->
<div
  class="scroller"
  role="application"
  aria-roledescription="flame graph"
  aria-label="Flame graph. {KEYS_HINT}"
  tabindex="0"
  bind:this={scroller}
  bind:clientHeight={height}
  onscroll={({ currentTarget }) => scrolled(currentTarget)}
  onkeydown={(event) => moveTo(afterKey(viewport, event), event)}
  onwheel={(event) => moveTo(afterWheel(viewport, event, canvas.getBoundingClientRect()), event)}
>
  <div class="rows" style:height="{rows * ROW_HEIGHT}px" bind:clientWidth={width}>
    <div class="seen" role="img" aria-label={label}>
      <canvas
        bind:this={canvas}
        class={{ pointing: hovered, dragging: isDragging }}
        style:height="{height}px"
        onpointerdown={down}
        onpointermove={move}
        onlostpointercapture={() => (press = null)}
        onpointerleave={() => (pointer = null)}
        onclick={(event) => withBox(event, onselect)}
        oncontextmenu={(event) => withBox(event, (box) => onmenu?.(box, event))}
        ondblclick={(event) => withBox(event, onzoom)}
      ></canvas>
    </div>
  </div>
</div>
{#if pointer && hovered}
  <FlameTooltip
    node={hovered}
    {whole}
    {weight}
    time={frame.startTime === null ? null : frame.startTime + hovered.start}
    hasNote={hasNote?.(hovered) ?? false}
    x={pointer.clientX}
    y={pointer.clientY}
  />
{/if}

<style>
  .scroller {
    flex: 1;
    min-height: 0;
    padding: 0 3px 0 14px;
    overflow: hidden auto;
    scrollbar-gutter: stable;
    user-select: none;
  }
  .rows {
    min-height: 100%;
    overflow: clip;
  }
  .seen {
    position: sticky;
    top: 0;
  }
  canvas {
    display: block;
    width: 100%;
    accent-color: var(--accent);
  }
  .pointing {
    cursor: pointer;
  }
  .dragging {
    cursor: grabbing;
  }
</style>
