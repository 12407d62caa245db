<!-- A flame graph above the tree table of the same data, with one selection between them. -->
<script lang="ts">
  import { type Snippet, untrack } from 'svelte';
  import type { TreeNode, TreeRef } from '../../shared/contract.ts';
  import type { Column } from '../table/column.ts';
  import type { Entry } from '../table/row-tree.svelte.ts';
  import Table from '../table/Table.svelte';
  import type { Screen } from '../trace/navigation.svelte.ts';
  import { getTrace } from '../trace/trace.svelte.ts';
  import type { GraphName, GraphState } from '../trace/view-state.ts';
  import { Answer } from '../ui/answer.svelte.ts';
  import Failure from '../ui/Failure.svelte';
  import Loading from '../ui/Loading.svelte';
  import Notice from '../ui/Notice.svelte';
  import Split from '../ui/Split.svelte';
  import type { Colouring } from './colours.ts';
  import GraphToolbar from './GraphToolbar.svelte';
  import { openingOf } from './heaviest.ts';
  import { ROW_HEIGHT } from './layout.ts';
  import { hasTrunk, isInTimeOrder, zoomedTree } from './slices.svelte.ts';
  import { pathOf, startsWith, TreeState } from './tree-state.svelte.ts';
  import TreeGraph from './TreeGraph.svelte';
  import TreeSearch from './TreeSearch.svelte';
  import { showing, WHOLE } from './viewport.ts';

  /** A match that is narrower than this share of the view is zoomed in on. */
  const LEAST_MATCH_SHARE = 1 / 200;
  /** The toolbar, minimap and ruler above the boxes, and a margin below. */
  const SURROUND_PX = 118;

  interface Props {
    label: string;
    screen: Screen;
    /** Where its zoom, search and selection are kept. */
    graph: GraphName;
    tree: (bottomUp: boolean) => TreeRef;
    columns: (bottomUp: boolean) => Column<TreeNode>[];
    weight: (total: number) => string;
    defaultColouring: Colouring;
    /** A node of the top-down tree to go to. */
    wanted?: { key: number };
    /** Told of each tree once its graph and its table are on the screen. */
    ondrawn?: (tree: TreeRef) => void;
    /** Goes between the graph and the table. */
    actions?: Snippet<[TreeNode | null]>;
  }
  const {
    label,
    screen,
    graph: name,
    tree,
    columns,
    weight,
    defaultColouring,
    wanted,
    ondrawn,
    actions,
  }: Props = $props();
  const trace = getTrace();
  const { source } = trace;

  const graph: GraphState = $derived(trace.navigation.graphs[name]);
  let drawn: TreeGraph | undefined = $state();

  const zoomed = zoomedTree(source, () => {
    const ref = tree(graph.bottomUp);
    return { tree: ref, path: graph.zoom, foldsTrunk: hasTrunk(ref) && !graph.showsTrunk };
  });
  const treeText = $derived(zoomed.value && JSON.stringify([zoomed.value.tree, zoomed.value.trunk]));
  const shown = $derived(
    treeText ? new TreeState(source, ...(JSON.parse(treeText) as [TreeRef, TreeNode[]])) : null,
  );
  const selected = $derived(shown?.selected?.node ?? null);
  const found = new Answer(() =>
    shown && graph.search.trim() ? source.searchTree({ tree: shown.tree, text: graph.search }) : undefined,
  );

  $effect(() => {
    const current = shown;
    return () => current?.close();
  });

  $effect(() => {
    const ref = shown?.tree;
    if (trace.navigation.screen !== screen || !ref) return;
    trace.showGraph(
      ref.kind === 'samples' ? { ...ref, inTimeOrder: false } : ref,
      $state.snapshot(graph.zoom),
    );
  });

  /** A shallow graph leaves its room to the table. It never shrinks again, so that zooming does not move the table. */
  let mostRows = $state(0);
  const firstMaxPx = $derived(
    mostRows > 0 && mostRows < Infinity ? SURROUND_PX + mostRows * ROW_HEIGHT : undefined,
  );

  /** The old table stays until the new one is opened, which would otherwise be drawn again for each level. */
  let listed: TreeState | null = $state.raw(null);
  $effect(() => {
    if (shown?.isOpened) listed = shown;
  });
  $effect(() => {
    if (listed) ondrawn?.(listed.tree);
  });

  /** The old table still shows its selection, so keys that are pressed meanwhile go by that. */
  const selectedOrLast = $derived.by(() => shown?.selected ?? listed?.selected ?? null);

  /** Until then the saved path may be of a tree that is still coming, and the table would hold the graph up. */
  const isDrawn = $derived(!zoomed.loading && drawn?.isSettled());

  /** Another one is a view that has been restored. That stays where it was scrolled to, wherever its selection is. */
  let followed: GraphState | undefined;

  // Follows the saved selection when the tree changes, or when a view is restored.
  $effect(() => {
    if (!isDrawn) return;
    const [current, path] = [shown, $state.snapshot(graph.selected)];
    untrack(() => {
      const mayScroll = path !== null && (graph === followed || graph.scrolledRows === null);
      followed = graph;
      const isThere = current?.selected && String(pathOf(current.trail)) === String(path);
      if (!current || isThere) return;
      const isFirst = path === null && !graph.scrolledRows;
      void current.selectPath(path).then((done) => {
        if (!done || !current.selected) return;
        if (current.isFolded(current.trail)) graph.showsTrunk = true;
        else if (mayScroll) drawn?.show(current.selected);
        else if (isFirst && 'profile' in current.tree) drawn?.showFrom(...openingOf(current.trail));
      });
    });
  });

  $effect(() => {
    const node = wanted?.key;
    if (node !== undefined) untrack(() => void goTo(node));
  });

  $effect(() => {
    const named = shown?.selected;
    if (named) untrack(() => trace.select(screen, { subject: named.subject, named }));
  });

  async function goTo(focus: number): Promise<void> {
    const { trail } = await source.flame({ tree: tree(false), focus, minShare: 1, maxDepth: 0 });
    Object.assign(graph, {
      bottomUp: false,
      zoom: [],
      viewport: WHOLE,
      scrolledRows: null,
      selected: pathOf(trail),
    });
  }

  function zoomTo(path: string[]): void {
    Object.assign(graph, { zoom: path, viewport: WHOLE });
    drawn?.show({ depth: 0 });
  }

  /** Saves the user's choice, and zooms out if it would otherwise be off the graph. */
  function keep(state: TreeState): void {
    trace.choose();
    graph.selected = pathOf(state.trail);
    if (state.isFolded(state.trail)) graph.showsTrunk = true;
    if (!startsWith(graph.selected, pathOf(zoomed.value?.trail ?? []))) zoomTo([]);
  }

  async function bringIntoView(state: TreeState, leastShare: number): Promise<void> {
    const node = state.selected;
    if (!node) return;
    const { trunk, trail } = zoomed.value ?? {};
    const focus = (graph.zoom.length === 0 ? trunk : trail)?.at(-1)?.node ?? 0;
    const span = await source.flameSpan({ tree: state.tree, focus, node: node.node });
    if (state !== shown || state.selected !== node) return;
    if (span) graph.viewport = showing(graph.viewport, span, leastShare);
    drawn?.show(node);
  }

  async function selectNode(state: TreeState, node: number, isMatch = false): Promise<void> {
    if (!(await state.selectNode(node))) return;
    keep(state);
    if (isMatch) await bringIntoView(state, LEAST_MATCH_SHARE);
  }

  function selectRow(state: TreeState, entry: Entry<TreeNode>): void {
    state.selectEntry(entry);
    keep(state);
    void bringIntoView(state, 0);
  }

  async function zoomInOrOut(state: TreeState, { node }: TreeNode): Promise<void> {
    if (!isInTimeOrder(state.tree))
      zoomTo(node === zoomed.value?.focus ? [] : pathOf(await state.trailTo(node)));
    else graph.viewport = (await source.flameSpan({ tree: state.tree, focus: 0, node })) ?? WHOLE;
  }
</script>

<div class="fill" aria-busy={zoomed.loading}>
  {#if zoomed.error !== null}
    <div class="strip"><Failure answer={zoomed} /></div>
  {:else if !zoomed.value || !shown}
    <Loading />
  {:else}
    {const current = $derived(zoomed.value)}
    <Split
      label="Flame graph height"
      id={actions && 'Profile graph height'}
      direction="vertical"
      firstPercent={actions ? 68 : 50}
      {firstMaxPx}
    >
      {#snippet first()}
        <GraphToolbar graph={name} zoomed={current} {defaultColouring} onzoom={zoomTo}>
          <TreeSearch
            bind:text={graph.search}
            {found}
            {weight}
            {selected}
            onselect={(node) => void selectNode(shown, node, true)}
          />
        </GraphToolbar>
        {#if shown.error !== null}<div class="strip"><Notice tone="error">{shown.error}</Notice></div>{/if}
        <TreeGraph
          label="{label}, as a flame graph. The table below has the same data."
          bind:this={drawn}
          bind:viewport={graph.viewport}
          bind:scrolledRows={graph.scrolledRows}
          zoomed={current}
          {weight}
          colouring={graph.colouring ?? defaultColouring}
          {selected}
          search={graph.search}
          hasMinimap
          isLeaving={zoomed.loading}
          onrows={(rows) => (mostRows = Math.max(mostRows, rows))}
          onselect={({ node }) => void selectNode(shown, node)}
          onzoom={(box) => void zoomInOrOut(shown, box)}
        />
      {/snippet}
      {#snippet second()}
        {@render actions?.(selectedOrLast)}
        {#if listed}
          <Table
            {label}
            rows={listed.rows}
            columns={columns(listed.tree.bottomUp)}
            onselect={(_, entry) => listed === shown && selectRow(shown, entry)}
            onactivate={(node) => listed === shown && void zoomInOrOut(shown, node)}
          />
        {/if}
      {/snippet}
    </Split>
  {/if}
</div>
