<!-- A flame graph that fetches the boxes in view. Until new ones come, it moves those that it has. -->
<script lang="ts">
  import { untrack } from 'svelte';
  import type { FlameBox, SliceQuery, TreeNode, Viewport } from '../../shared/contract.ts';
  import { matcher } from '../../shared/text/names.ts';
  import { copyItems } from '../table/row-menu.ts';
  import { getTrace } from '../trace/trace.svelte.ts';
  import Failure from '../ui/Failure.svelte';
  import { getHost } from '../ui/host.ts';
  import type { Colouring } from './colours.ts';
  import FlameGraph from './FlameGraph.svelte';
  import Minimap from './Minimap.svelte';
  import { isInTimeOrder, sameTree, sliceOf, type Zoomed } from './slices.svelte.ts';
  import TimeRuler from './TimeRuler.svelte';
  import { surroundings, WHOLE } from './viewport.ts';

  /** Rows are fetched in blocks of this many, with one to spare above and below. */
  const ROW_BLOCK = 4;
  const MINIMAP = { ...WHOLE, minShare: 1 / 250, firstRow: 0, lastRow: 25 };

  interface Props {
    label: string;
    zoomed: Zoomed;
    viewport: Viewport;
    scrolledRows: number | null;
    weight: (total: number) => string;
    colouring: Colouring;
    selected: number | null;
    search?: string;
    hasMinimap?: boolean;
    /** Another tree is on its way, so more boxes of this one are not worth fetching. */
    isLeaving?: boolean;
    onselect: (box: FlameBox) => void;
    /** Not called in time order, where the viewport closes in on the box. */
    onzoom: (box: FlameBox) => void;
    /** Told how many rows the boxes in view have. Infinity if there are more below. */
    onrows?: (rows: number) => void;
  }
  let {
    zoomed,
    viewport = $bindable(),
    scrolledRows = $bindable(),
    colouring,
    search,
    hasMinimap,
    isLeaving,
    onselect,
    onzoom,
    onrows,
    ...props
  }: Props = $props();
  const trace = getTrace();
  const host = getHost();

  let graph: FlameGraph | undefined = $state();
  let seen = $state.raw({ width: 0, firstRow: 0, lastRow: 0 });
  // A failure's notice takes room from the graph, which must not count as a new question.
  const view: typeof seen = $derived.by(() => (isLeaving || hasFailed ? untrack(() => seen) : seen));
  const { tree, focus } = $derived(zoomed);

  const slice = sliceOf(trace.source, () => {
    if (view.width === 0) return null;
    const { scale, ...around } = surroundings(viewport);
    // In time order every column has a box in every row, so they are made wider.
    const narrowestPx = isInTimeOrder(tree) ? 2 : 1;
    return {
      tree,
      focus,
      ...around,
      minShare: (scale * narrowestPx) / view.width,
      firstRow: (Math.floor(view.firstRow / ROW_BLOCK) - 1) * ROW_BLOCK,
      lastRow: (Math.ceil(view.lastRow / ROW_BLOCK) + 1) * ROW_BLOCK,
    };
  });
  const hasFailed: boolean = $derived(slice.error !== null);
  /** What is on the screen. Other work waits for that, since the browser would put it before the next frame. */
  let painted: SliceQuery | undefined = $state.raw();
  const overview = sliceOf(trace.source, () => (hasMinimap && painted ? { ...painted, ...MINIMAP } : null));

  /** Boxes of the tree before stay on screen while the next one loads. */
  const isCurrent = $derived(slice.value !== undefined && sameTree(slice.value.query.tree, tree));
  const boxes = $derived(labelled(slice.value?.boxes ?? []));
  const times = $derived.by(() => {
    const { startTime = null, extent = 0 } = slice.value?.frame ?? {};
    if (startTime === null || extent === 0) return null;
    return { start: startTime + viewport.from * extent, end: startTime + viewport.to * extent };
  });
  const isMatch = $derived.by(() => {
    if (!search?.trim()) return undefined;
    const matches = matcher(search);
    const found = new Set(boxes.filter(matches));
    return (box: FlameBox) => found.has(box);
  });

  const rowOf = ({ depth }: Pick<TreeNode, 'depth'>): number =>
    Math.max(0, depth - (zoomed.trail.length - 1));

  export function show(node: Pick<TreeNode, 'depth'>): void {
    void graph?.showRow(rowOf(node));
  }

  /** If a node is not well in view, puts another at the top, or as near as leaves the first in view. */
  export function showFrom(top: TreeNode, node: TreeNode): void {
    void graph?.showRowFrom(rowOf(top), rowOf(node));
  }

  /** The boxes are on the screen, or are not coming. */
  export function isSettled(): boolean {
    return hasFailed || (painted !== undefined && sameTree(painted.tree, tree));
  }

  /** Bottom-up, a holder's count is of the objects that it holds, so it must not read as a run of holders. */
  function labelled(all: FlameBox[]): FlameBox[] {
    if (!['retained', 'growth'].includes(tree.kind) || !tree.bottomUp) return all;
    return all.map((box) => (box.depth > 1 ? { ...box, count: 1 } : box));
  }

  function zoom(box: FlameBox): void {
    const extent = slice.value?.frame.extent ?? 0;
    if (!isInTimeOrder(tree)) onzoom(box);
    else viewport = { from: box.start / extent, to: Math.min(1, (box.start + box.total) / extent) };
  }

  async function showMenu(box: FlameBox, at: MouseEvent): Promise<void> {
    if (!host || !isCurrent) return;
    at.preventDefault();
    onselect(box);
    const { trail } = await trace.source.flame({ tree, focus: box.node, minShare: 1, maxDepth: 0 });
    host.showMenu(
      [
        { title: 'Zoom to This', choose: () => zoom(box) },
        null,
        ...copyItems(host, trail.length > 1 ? trail.slice(1) : trail),
        null,
        { title: 'Add Note', choose: () => host.addNote() },
      ],
      at,
    );
  }

  $effect(() => {
    const query = slice.value?.query;
    requestAnimationFrame(() => (painted = query));
  });

  $effect(() => {
    const frame = slice.value?.frame;
    if (frame && isCurrent) untrack(() => onrows?.(frame.goesDeeper ? Infinity : frame.rows));
  });
</script>

<div class="fill" aria-busy={!hasFailed && (slice.loading || !isCurrent)}>
  {#if hasMinimap}
    {#if overview.value}
      <Minimap boxes={overview.value.boxes} frame={overview.value.frame} {colouring} bind:viewport />
    {:else}
      <div class="room"></div>
    {/if}
  {/if}
  {#if times}<TimeRuler range={times} />{/if}
  {#if hasFailed}<div class="strip"><Failure answer={slice} /></div>{/if}
  <FlameGraph
    {...props}
    bind:this={graph}
    bind:viewport
    bind:scrolledRows
    {boxes}
    frame={slice.value?.frame}
    whole={zoomed.trail[0].total}
    {colouring}
    {isMatch}
    hasNote={trace.hasNote}
    onselect={(box) => isCurrent && onselect(box)}
    onzoom={(box) => isCurrent && zoom(box)}
    onmenu={showMenu}
    onview={(now) => (seen = now)}
  />
</div>

<style>
  .room {
    flex: none;
    height: 32px;
  }
</style>
