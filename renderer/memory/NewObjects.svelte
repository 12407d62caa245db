<!-- What was allocated between two snapshots of one process, and is still alive. -->
<script lang="ts">
  import type { GrowthRow } from '../../shared/contract.ts';
  import { formatBytes, formatCount } from '../../shared/text/format.ts';
  import { WIDTHS } from '../table/column.ts';
  import { RowTree } from '../table/row-tree.svelte.ts';
  import { savedName, savedPlace } from '../table/saved.ts';
  import Table from '../table/Table.svelte';
  import { getTrace } from '../trace/trace.svelte.ts';
  import Name from '../ui/Name.svelte';
  import Place from '../ui/Place.svelte';

  interface Props {
    text: string;
  }
  const { text }: Props = $props();
  const trace = getTrace();

  const rows = $derived.by(() => {
    const query = { by: 'new', text } as const;
    return new RowTree<GrowthRow>({ page: (range) => trace.source.growth({ ...query, ...range }) });
  });
</script>

{#snippet name(row: GrowthRow)}<Name of={row} />{/snippet}
{#snippet place(row: GrowthRow)}<Place of={row} />{/snippet}

<Table
  label="New objects"
  {rows}
  columns={[
    { title: 'Allocated between the two, and still alive', width: WIDTHS.name, cell: name, saved: savedName },
    { title: 'Source', width: WIDTHS.place, cell: place, saved: savedPlace },
    {
      title: 'Objects',
      width: WIDTHS.count,
      figures: true,
      cell: { text: ({ countAfter }) => formatCount(countAfter) },
      saved: ({ countAfter }) => ({ count: countAfter }),
    },
    {
      title: 'Size',
      width: WIDTHS.bytes,
      figures: true,
      cell: { text: ({ after }) => formatBytes(after) },
      saved: ({ after }) => ({ bytes: after }),
    },
  ]}
  empty={text ? 'Nothing matches the filter.' : 'Nothing that was allocated between the two is still alive.'}
  startAt={() => true}
  onselect={(row) => trace.select('growth-new', { subject: row.subject, named: row })}
/>
