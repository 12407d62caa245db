<!-- A flame graph above the tree table of the same data, with one selection between them. -->
<script lang="ts">
  import { untrack } from 'svelte';
  import type { FlameBox, TreeNode, TreeRef } from '../../shared/contract.ts';
  import type { Column } from '../table/column.ts';
  import Table from '../table/Table.svelte';
  import type { Screen } from '../trace/navigation.svelte.ts';
  import { getTrace } from '../trace/trace.svelte.ts';
  import { Answer } from '../ui/answer.svelte.ts';
  import Answered from '../ui/Answered.svelte';
  import Notice from '../ui/Notice.svelte';
  import Split from '../ui/Split.svelte';
  import Breadcrumbs from './Breadcrumbs.svelte';
  import type { Colouring } from './colours.ts';
  import FlameGraph from './FlameGraph.svelte';
  import { TreeState } from './tree-state.svelte.ts';
  import TreeSearch from './TreeSearch.svelte';

  /** About a pixel on a wide screen. */
  const MIN_SHARE = 1 / 1500;
  const MAX_DEPTH = 100;

  interface Props {
    label: string;
    screen: Screen;
    tree: (bottomUp: boolean) => TreeRef;
    columns: (bottomUp: boolean) => Column<TreeNode>[];
    weight: (total: number) => string;
    defaultColouring: Colouring;
    /** A node of the top-down tree to go to. */
    wanted?: { key: number };
  }
  const { label, screen, tree, columns, weight, defaultColouring, wanted }: Props = $props();
  const trace = getTrace();

  let bottomUp = $state(false);
  let colouring = $derived(defaultColouring);
  let text = $state('');

  const shown = $derived(new TreeState(trace.source, tree(bottomUp)));
  const selected = $derived(shown.selected?.node ?? null);
  const flame = new Answer(() =>
    trace.source.flame({ tree: shown.tree, focus: shown.focus, minShare: MIN_SHARE, maxDepth: MAX_DEPTH }),
  );
  const whole = $derived(flame.value?.trail[0].total ?? 0);
  const found = new Answer(() => (text ? trace.source.searchTree({ tree: shown.tree, text }) : undefined));
  const matches = $derived(found.value ? new Set(found.value.nodes) : null);

  $effect(() => {
    const started = shown;
    untrack(() => void started.selectHeaviest());
  });

  $effect(() => {
    const node = wanted?.key;
    if (node === undefined) return;
    untrack(() => {
      bottomUp = false;
      void shown.selectNode(node);
    });
  });

  $effect(() => {
    const named = shown.selected;
    untrack(() => trace.select(screen, named && { subject: named.subject, named }));
  });

  /** Bottom-up, a holder's count is of the objects that it holds, so it must not read as a run of holders. */
  function labelled(boxes: FlameBox[]): FlameBox[] {
    if (!['retained', 'growth'].includes(shown.tree.kind) || !bottomUp) return boxes;
    return boxes.map((box) => (box.depth > 1 ? { ...box, count: 1 } : box));
  }

  function zoom({ node }: TreeNode): void {
    // Boxes of the previous tree stay on screen while the next one loads.
    if (!flame.loading) shown.focus = node;
  }

  function zoomInOrOut(node: TreeNode): void {
    shown.focus = node.node === shown.focus ? 0 : node.node;
  }
</script>

<Split label="Flame graph height" direction="vertical" firstPercent={48}>
  {#snippet first()}
    <div class="toolbar">
      <Breadcrumbs trail={flame.value?.trail ?? []} onzoom={zoom} />
      <TreeSearch bind:text {found} {weight} {selected} onselect={(node) => void shown.selectNode(node)} />
      <select class="control" aria-label="Direction" bind:value={bottomUp}>
        <option value={false}>Top-down</option>
        <option value={true}>Bottom-up</option>
      </select>
      <select class="control" aria-label="Colours" bind:value={colouring}>
        {#if defaultColouring === 'change'}<option value="change">Colour by change</option>{/if}
        <option value="kind">Colour by kind</option>
        <option value="module">Colour by module</option>
      </select>
    </div>
    <Answered answer={flame}>
      {#snippet children({ boxes })}
        <div class="scroller">
          {#if shown.error !== null}<Notice tone="error">{shown.error}</Notice>{/if}
          <FlameGraph
            label="{label}, as a flame graph. The table below has the same data."
            boxes={labelled(boxes)}
            {whole}
            {weight}
            {colouring}
            {selected}
            {matches}
            onselect={({ node }) => void (flame.loading || shown.selectNode(node))}
            onzoom={zoom}
          />
          {#if boxes.some(({ depth, childCount }) => childCount > 0 && depth - boxes[0].depth === MAX_DEPTH)}
            <p class="placeholder">The graph goes deeper. Double-click a box to follow it.</p>
          {/if}
        </div>
      {/snippet}
    </Answered>
  {/snippet}
  {#snippet second()}
    <Table
      {label}
      rows={shown.rows}
      columns={columns(bottomUp)}
      onselect={(_, entry) => shown.selectEntry(entry)}
      onactivate={zoomInOrOut}
    />
  {/snippet}
</Split>

<style>
  .toolbar {
    border: 0;
  }
  select {
    padding: 0 2px;
    border-color: transparent;
    background: var(--page);
    color: var(--muted);
    field-sizing: content;
  }
  select:hover {
    color: var(--text);
  }
  .scroller {
    padding: 0 13px 10px 14px;
    overflow: hidden auto;
  }
</style>
