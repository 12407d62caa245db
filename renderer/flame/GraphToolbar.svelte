<script lang="ts">
  import type { Snippet } from 'svelte';
  import type { TreeNode } from '../../shared/contract.ts';
  import { getTrace } from '../trace/trace.svelte.ts';
  import type { GraphName } from '../trace/view-state.ts';
  import Breadcrumbs from './Breadcrumbs.svelte';
  import type { Colouring } from './colours.ts';
  import { hasTrunk, isInTimeOrder, type Zoomed } from './slices.svelte.ts';
  import { pathOf } from './tree-state.svelte.ts';
  import { isWhole, WHOLE } from './viewport.ts';

  interface Props {
    graph: GraphName;
    zoomed: Zoomed;
    defaultColouring: Colouring;
    onzoom: (path: string[]) => void;
    /** The search. */
    children: Snippet;
  }
  const { graph: name, zoomed, defaultColouring, onzoom, children }: Props = $props();
  const { navigation } = getTrace();
  const graph = $derived(navigation.graphs[name]);

  function zoomOut({ depth }: TreeNode): void {
    if (depth < zoomed.trunk.length - 1) graph.showsTrunk = true;
    onzoom(pathOf(zoomed.trail).slice(0, depth));
  }

  function fold(): void {
    Object.assign(graph, { showsTrunk: false, selected: null });
    onzoom([]);
  }

  /** A path of one direction means nothing in the other. */
  function turn(bottomUp: boolean): void {
    Object.assign(graph, { bottomUp, selected: null });
    onzoom([]);
  }
</script>

<div class="toolbar">
  <Breadcrumbs
    trail={zoomed.trail}
    isTrunk={zoomed.trunk.length > 1 && zoomed.focus === zoomed.trunk.at(-1)?.node}
    onzoom={zoomOut}
  />
  {#if graph.showsTrunk && hasTrunk(zoomed.tree)}
    <button class="link" title="Start below the calls that nearly all samples share" onclick={fold}>
      Fold
    </button>
  {/if}
  {#if !isWhole(graph.viewport)}
    <button class="link" onclick={() => (graph.viewport = WHOLE)}>Show all</button>
  {/if}
  {@render children()}
  {#if !isInTimeOrder(zoomed.tree)}
    <select class="control" aria-label="Direction" bind:value={() => graph.bottomUp, turn}>
      <option value={false}>Top-down</option>
      <option value={true}>Bottom-up</option>
    </select>
  {/if}
  <select
    class="control"
    aria-label="Colours"
    bind:value={() => graph.colouring ?? defaultColouring, (colouring) => (graph.colouring = colouring)}
  >
    {#if defaultColouring === 'change'}<option value="change">Colour by change</option>{/if}
    <option value="kind">Colour by kind</option>
    <option value="module">Colour by module</option>
    <option value="name">Colour by name</option>
  </select>
</div>

<style>
  .toolbar {
    height: 40px;
    border: 0;
  }
  button {
    flex: none;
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
</style>
