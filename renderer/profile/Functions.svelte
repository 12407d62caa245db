<!-- Every function, above the callers and callees of the selected one. -->
<script lang="ts">
  import { untrack } from 'svelte';
  import type { FunctionRow, SampleFilter } from '../../shared/contract.ts';
  import { WIDTHS } from '../table/column.ts';
  import { RowTree } from '../table/row-tree.svelte.ts';
  import { savedName, savedPlace } from '../table/saved.ts';
  import Table from '../table/Table.svelte';
  import { getTrace } from '../trace/trace.svelte.ts';
  import Name from '../ui/Name.svelte';
  import Place from '../ui/Place.svelte';
  import Share from '../ui/Share.svelte';
  import Split from '../ui/Split.svelte';
  import { SELF_HINT, TOTAL_HINT } from './hints.ts';
  import Neighbours from './Neighbours.svelte';
  import { sortBy } from './sorting.ts';

  const WEIGHT = { width: WIDTHS.weight, figures: true };

  interface Props {
    filter: SampleFilter;
    whole: number;
  }
  const { filter, whole }: Props = $props();
  const trace = getTrace();
  const { navigation } = trace;
  const { format } = $derived(trace.samples);

  const rows = $derived.by(() => {
    const query = { ...filter, sort: navigation.profile.sort, text: navigation.profile.filter };
    return new RowTree<FunctionRow>({ page: (range) => trace.source.top({ ...query, ...range }) });
  });

  $effect(() => trace.showGraph({ kind: 'samples', bottomUp: false, ...filter }));

  // Marks the chosen function if it is among the rows fetched. Failing a choice, it is the first.
  $effect(() => {
    const [shown, id] = [rows, navigation.profile.function?.id];
    void untrack(() => shown.load(shown.top, 0)).then((first) => {
      if (id === undefined && first) trace.showFunction(first.row);
      else shown.selected = shown.top.entries.find((entry) => entry?.row.id === id) ?? null;
    });
  });
</script>

{#snippet name(row: FunctionRow)}<Name of={row} />{/snippet}
{#snippet place(row: FunctionRow)}<Place of={row} />{/snippet}
{#snippet self(row: FunctionRow)}<Share part={row.self} {whole} {format} />{/snippet}
{#snippet total(row: FunctionRow)}<Share part={row.total} {whole} {format} />{/snippet}

<div class="fill">
  <Split label="Table of functions height" direction="vertical" firstPercent={45}>
    {#snippet first()}
      <Table
        label="Functions"
        {rows}
        columns={[
          {
            title: 'Function',
            width: WIDTHS.name,
            cell: name,
            saved: savedName,
            sort: sortBy(navigation, 'name'),
          },
          { title: 'Source', width: WIDTHS.place, cell: place, saved: savedPlace },
          {
            title: 'Self',
            hint: SELF_HINT,
            ...WEIGHT,
            cell: self,
            saved: ({ self }) => ({ self }),
            sort: sortBy(navigation, 'self'),
          },
          {
            title: 'Total',
            hint: TOTAL_HINT,
            ...WEIGHT,
            cell: total,
            saved: ({ total }) => ({ total }),
            sort: sortBy(navigation, 'total'),
          },
        ]}
        empty="No function matches."
        onselect={(row) => trace.showFunction(row)}
      />
    {/snippet}
    {#snippet second()}
      {#if navigation.profile.function}<Neighbours {filter} chosen={navigation.profile.function} />{/if}
    {/snippet}
  </Split>
</div>

<style>
  div {
    margin-top: 8px;
    border-top: 1px solid var(--line);
  }
</style>
