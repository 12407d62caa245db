<script lang="ts">
  import type { FunctionChange, FunctionChangeQuery, ProfileComparison } from '../../shared/contract.ts';
  import Change from '../growth/Change.svelte';
  import { type Column, WIDTHS } from '../table/column.ts';
  import { RowTree } from '../table/row-tree.svelte.ts';
  import { savedName, savedPlace } from '../table/saved.ts';
  import Table from '../table/Table.svelte';
  import { getTrace } from '../trace/trace.svelte.ts';
  import Name from '../ui/Name.svelte';
  import Place from '../ui/Place.svelte';
  import TransformBar from './TransformBar.svelte';

  const WEIGHT = { width: WIDTHS.count, figures: true };

  interface Props {
    comparison: ProfileComparison;
    format: (weight: number) => string;
  }
  const { comparison, format }: Props = $props();
  const trace = getTrace();
  const { navigation } = trace;

  /** Orders that only a comparison has. */
  let side: 'before' | 'after' | null = $state(null);
  let decreasesFirst = $state(false);
  const sort = $derived(side ?? navigation.profile.sort);

  /** Choosing a change again turns it round. */
  function sortBy(chosen: FunctionChangeQuery['sort']): Column<never>['sort'] {
    return {
      active: sort === chosen,
      order: chosen === 'name' || decreasesFirst ? 'ascending' : 'descending',
      choose() {
        decreasesFirst = sort === chosen && (chosen === 'self' || chosen === 'total') && !decreasesFirst;
        if (chosen === 'before' || chosen === 'after') side = chosen;
        else [side, navigation.profile.sort] = [null, chosen];
      },
    };
  }

  const rows = $derived.by(() => {
    const query = { ...comparison, sort, decreasesFirst, text: navigation.profile.filter };
    return new RowTree<FunctionChange>({
      page: (range) => trace.source.functionChanges({ ...query, ...range }),
    });
  });

  $effect(() => trace.showGraph({ kind: 'sample-changes', bottomUp: false, ...comparison }));

  function select(row: FunctionChange): void {
    trace.select('growth-function', {
      subject: row.frame === null ? null : { kind: 'frame', frame: row.frame },
      named: row,
    });
  }
</script>

{#snippet name(row: FunctionChange)}
  <Name of={row} />
  {#if row.total === 0 || row.totalBefore === 0}
    <span class="mark muted">· {row.total === 0 ? 'gone' : 'new'}</span>
  {/if}
{/snippet}
{#snippet place(row: FunctionChange)}<Place of={row} />{/snippet}
{#snippet self(row: FunctionChange)}<Change before={row.selfBefore} after={row.self} {format} />{/snippet}
{#snippet total(row: FunctionChange)}<Change before={row.totalBefore} after={row.total} {format} />{/snippet}

<TransformBar target={rows.selected?.row ?? null} />
<Table
  label="Changes by function"
  {rows}
  columns={[
    { title: 'Function', width: WIDTHS.name, cell: name, saved: savedName, sort: sortBy('name') },
    { title: 'Source', width: WIDTHS.place, cell: place, saved: savedPlace },
    {
      title: 'Self before',
      ...WEIGHT,
      cell: { text: (row) => format(row.selfBefore) },
      saved: (row) => ({ self_before: row.selfBefore }),
      sort: sortBy('before'),
    },
    {
      title: 'Self after',
      ...WEIGHT,
      cell: { text: (row) => format(row.self) },
      saved: (row) => ({ self_after: row.self }),
      sort: sortBy('after'),
    },
    {
      title: 'Self change',
      ...WEIGHT,
      cell: self,
      saved: (row) => ({ self_change: row.self - row.selfBefore }),
      sort: sortBy('self'),
    },
    {
      title: 'Total change',
      ...WEIGHT,
      cell: total,
      saved: (row) => ({
        total_before: row.totalBefore,
        total_after: row.total,
        total_change: row.total - row.totalBefore,
      }),
      sort: sortBy('total'),
    },
  ]}
  empty="No function matches."
  startAt={() => true}
  onselect={select}
/>

<style>
  /* A long name gives way to it. */
  .mark {
    flex: none;
    margin-inline-start: 0.3em;
  }
</style>
