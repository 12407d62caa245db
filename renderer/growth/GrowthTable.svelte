<script lang="ts">
  import type { GrowthGrouping, GrowthRow } from '../../shared/contract.ts';
  import { formatBytes, formatCount } from '../../shared/text/format.ts';
  import { NAME_TITLES } from '../memory/groupings.ts';
  import { WIDTHS } from '../table/column.ts';
  import { RowTree } from '../table/row-tree.svelte.ts';
  import { savedName, savedPlace } from '../table/saved.ts';
  import Table from '../table/Table.svelte';
  import { getTrace } from '../trace/trace.svelte.ts';
  import Name from '../ui/Name.svelte';
  import Place from '../ui/Place.svelte';
  import Change from './Change.svelte';

  const SIZE = { width: WIDTHS.bytes, figures: true };

  interface Props {
    by: GrowthGrouping;
    label: string;
    text: string;
  }
  const { by, label, text }: Props = $props();
  const trace = getTrace();

  const rows = $derived.by(() => {
    const query = { by, text };
    return new RowTree<GrowthRow>({ page: (range) => trace.source.growth({ ...query, ...range }) });
  });

  $effect(() => trace.showGraph({ kind: 'growth', bottomUp: false }));
</script>

{#snippet name(row: GrowthRow)}<Name
    of={row}
    note={row.after === 0 ? 'gone' : row.before === 0 ? 'new' : ''}
  />{/snippet}
{#snippet place(row: GrowthRow)}<Place of={row} />{/snippet}
{#snippet objects(row: GrowthRow)}<Change
    before={row.countBefore}
    after={row.countAfter}
    format={formatCount}
  />{/snippet}
{#snippet change({ before, after }: GrowthRow)}<Change {before} {after} />{/snippet}

<Table
  {label}
  {rows}
  columns={[
    { title: NAME_TITLES[by], width: WIDTHS.name, cell: name, saved: savedName },
    ...(by === 'module' ? [] : [{ title: 'Source', width: WIDTHS.place, cell: place, saved: savedPlace }]),
    {
      title: 'Objects',
      width: WIDTHS.count,
      figures: true,
      cell: objects,
      saved: (row) => ({
        count_before: row.countBefore,
        count_after: row.countAfter,
        count_change: row.countAfter - row.countBefore,
      }),
    },
    {
      title: 'Before',
      ...SIZE,
      cell: { text: ({ before }) => formatBytes(before) },
      saved: ({ before }) => ({ before }),
    },
    {
      title: 'After',
      ...SIZE,
      cell: { text: ({ after }) => formatBytes(after) },
      saved: ({ after }) => ({ after }),
    },
    { title: 'Change', ...SIZE, cell: change, saved: ({ before, after }) => ({ change: after - before }) },
  ]}
  empty="Nothing matches the filter."
  startAt={() => true}
  onselect={(row) => trace.select(`growth-${by}`, { subject: row.subject, named: row })}
/>
