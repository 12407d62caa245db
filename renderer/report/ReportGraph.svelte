<!-- A flame graph of boxes that are all at hand, above the children of the selected one. -->
<script lang="ts">
  import type { FlameBox } from '../../shared/contract.ts';
  import { unpackBoxes } from '../../shared/flame/packed-boxes.ts';
  import { WEIGHT_FORMATS } from '../../shared/text/profiles.ts';
  import type { ReportGraph } from '../../shared/exports/report.ts';
  import FlameGraph from '../flame/FlameGraph.svelte';
  import { ROW_HEIGHT } from '../flame/layout.ts';
  import { WHOLE } from '../flame/viewport.ts';
  import Change from '../growth/Change.svelte';
  import { WIDTHS } from '../table/column.ts';
  import { RowTree } from '../table/row-tree.svelte.ts';
  import { savedName, savedPlace } from '../table/saved.ts';
  import Table from '../table/Table.svelte';
  import Name from '../ui/Name.svelte';
  import Place from '../ui/Place.svelte';
  import SearchBox from '../ui/SearchBox.svelte';
  import Share from '../ui/Share.svelte';

  const MAX_ROWS_IN_VIEW = 22;

  interface Props {
    graph: ReportGraph;
  }
  const { graph }: Props = $props();

  const all = $derived(
    unpackBoxes({ items: graph.items, cells: Float64Array.from(graph.cells, (cell) => cell ?? NaN) }),
  );
  const childrenOf = $derived(Map.groupBy(all, ({ parent }) => parent));
  const weight = $derived(WEIGHT_FORMATS[graph.unit]);
  const rowCount = $derived(Math.min(MAX_ROWS_IN_VIEW, (all.at(-1)?.depth ?? 0) + 2));
  const rowsUnder = (first: FlameBox): RowTree<FlameBox> =>
    new RowTree<FlameBox>({
      page({ offset, limit }, trail) {
        const children = childrenOf.get((trail.at(-1) ?? first).node) ?? [];
        return Promise.resolve({ total: children.length, rows: children.slice(offset, offset + limit) });
      },
      expandable: ({ node }) => childrenOf.has(node),
    });

  let top = $derived(all[0]);
  const rows = $derived(rowsUnder(top));
  let viewport = $derived((void top, WHOLE));
  let selected = $state<number | null>(null);
  let search = $state('');
  const wanted = $derived(search.trim().toLowerCase());

  const boxes = $derived.by(() => {
    const under = [top];
    for (const { node } of under) under.push(...(childrenOf.get(node) ?? []));
    return under.map((box) => ({ ...box, start: box.start - top.start }));
  });

  function zoom({ node }: FlameBox): void {
    top = all.find((box) => box.node === node && box !== top) ?? all[0];
  }
</script>

{#snippet name(box: FlameBox)}<Name of={box} />{/snippet}
{#snippet place(box: FlameBox)}<Place of={box} />{/snippet}
{#snippet total({ total: part, change }: FlameBox)}
  {#if change}<Change {...change} format={weight} />{:else}<Share
      {part}
      whole={all[0].total}
      format={weight}
    />{/if}
{/snippet}

<div class="frame">
  <div class="toolbar">
    {#if top === all[0]}
      <span class="muted clip">Double-click a box to zoom. The narrowest are left out.</span>
    {:else}
      <button class="link" onclick={() => (top = all[0])}>Zoom out</button>
    {/if}
    <span class="push"></span>
    <SearchBox label="Highlight" bind:value={search} />
  </div>
  <div class="fill graph" style:height="{rowCount * ROW_HEIGHT + 16}px">
    <FlameGraph
      label="{graph.title} flame graph"
      {boxes}
      bind:viewport
      whole={all[0].total}
      {weight}
      colouring={graph.colouring}
      {selected}
      isMatch={wanted
        ? ({ fullName, name }) => `${name} ${fullName}`.toLowerCase().includes(wanted)
        : undefined}
      hasNote={({ node }) => graph.noted.includes(node)}
      onselect={({ node }) => (selected = node)}
      onzoom={zoom}
    />
  </div>
  <div class="fill rows">
    <Table
      label={graph.title}
      {rows}
      columns={[
        { title: 'Name', width: WIDTHS.name, cell: name, saved: savedName },
        { title: 'Source', width: WIDTHS.place, cell: place, saved: savedPlace },
        {
          title: graph.colouring === 'change' ? 'Change' : 'Total',
          width: WIDTHS.share,
          figures: true,
          cell: total,
          saved: ({ total }) => ({ total }),
        },
      ]}
      onselect={({ node }) => (selected = node)}
    />
  </div>
</div>

<style>
  .frame {
    overflow: hidden;
    border: 1px solid var(--line);
    border-radius: 8px;
  }
  .rows {
    height: 220px;
  }
</style>
