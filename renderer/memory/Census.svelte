<script lang="ts">
  import { untrack } from 'svelte';
  import type { CensusQuery, CensusRow, Grouping } from '../../shared/contract.ts';
  import { formatBytes, formatCount } from '../../shared/text/format.ts';
  import { WIDTHS, type Column } from '../table/column.ts';
  import { RowTree } from '../table/row-tree.svelte.ts';
  import { savedName, savedPlace } from '../table/saved.ts';
  import Table from '../table/Table.svelte';
  import { getTrace } from '../trace/trace.svelte.ts';
  import Name from '../ui/Name.svelte';
  import Place from '../ui/Place.svelte';
  import Share from '../ui/Share.svelte';
  import { censusKey } from './census-key.ts';
  import { NAME_TITLES } from './groupings.ts';
  import { OWN_HINT, RETAINED_HINT } from './hints.ts';

  interface Props {
    by: Grouping;
    label: string;
    text: string;
  }
  let { by, label, text = $bindable() }: Props = $props();
  const trace = getTrace();

  let sort = $state<CensusQuery['sort']>('bytes');
  const hasRetained = $derived(trace.has('dominators'));
  const rows = $derived.by(() => {
    void hasRetained;
    const query = { by, sort, text, areas: [trace.area] };
    return new RowTree<CensusRow>({ page: (range) => trace.source.census({ ...query, ...range }) });
  });

  /** Outlasts the rows, which are fetched again when retained sizes arrive. A new order, filter or area clears it. */
  let selectedKey = $derived<number | undefined>((void [sort, text, trace.area], undefined));

  $effect(() => {
    const key = trace.wanted[by]?.key;
    if (key !== undefined) untrack(() => void goTo(key));
  });

  async function goTo(key: number): Promise<void> {
    const { area } = await trace.source.describe({ kind: 'class', by, key });
    trace.navigation.memoryArea = area ?? 'heap';
    text = '';
    sort = 'bytes';
    selectedKey = key;
    const searched = rows;
    const entry = await searched.reveal([(row) => censusKey(row) === key]);
    if (!entry || searched !== rows) return;
    searched.selected = entry;
    select(entry.row);
  }

  function select(row: CensusRow): void {
    selectedKey = censusKey(row);
    trace.select(by, { subject: row.subject, named: row });
  }

  function sortBy(key: CensusQuery['sort']): Column<CensusRow>['sort'] {
    return {
      active: sort === key,
      order: key === 'name' ? 'ascending' : 'descending',
      choose: () => (sort = key),
    };
  }

  function columns(): Column<CensusRow>[] {
    const objects = { text: ({ count }: CensusRow) => formatCount(count) };
    const sizes = { width: WIDTHS.share, figures: true };
    return [
      { title: NAME_TITLES[by], width: WIDTHS.name, cell: name, saved: savedName, sort: sortBy('name') },
      ...(by === 'module' ? [] : [{ title: 'Source', width: WIDTHS.place, cell: place, saved: savedPlace }]),
      {
        title: 'Objects',
        width: WIDTHS.count,
        figures: true,
        cell: objects,
        saved: ({ count }) => ({ count }),
        sort: sortBy('count'),
      },
      {
        title: 'Own',
        hint: OWN_HINT,
        ...sizes,
        cell: own,
        saved: ({ bytes }) => ({ bytes }),
        sort: sortBy('bytes'),
      },
      ...(hasRetained
        ? [
            {
              title: 'Retained',
              hint: RETAINED_HINT,
              ...sizes,
              cell: retained,
              saved: ({ retained }: CensusRow) => ({ retained }),
              sort: sortBy('retained'),
            },
          ]
        : []),
    ];
  }
</script>

{#snippet name(row: CensusRow)}<Name of={row} />{/snippet}
{#snippet place(row: CensusRow)}<Place of={row} />{/snippet}
{#snippet own(row: CensusRow)}<Share
    part={row.bytes}
    whole={trace.areaBytes}
    format={formatBytes}
  />{/snippet}
{#snippet retained(row: CensusRow)}
  {#if row.retained !== null}<Share part={row.retained} whole={trace.graphBytes} format={formatBytes} />{/if}
{/snippet}

<Table
  {label}
  {rows}
  columns={columns()}
  empty={text ? 'Nothing matches the filter.' : 'There are no objects here.'}
  startAt={(row) => censusKey(row) === selectedKey}
  onselect={select}
/>
