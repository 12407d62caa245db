<script lang="ts">
  import type { HeapSummary } from '../../shared/contract.ts';
  import { formatBytes, plural } from '../../shared/text/format.ts';
  import type { SourceLocation } from '../../shared/source/location.ts';
  import { WIDTHS } from '../table/column.ts';
  import { RowTree } from '../table/row-tree.svelte.ts';
  import { savedPlace } from '../table/saved.ts';
  import Table from '../table/Table.svelte';
  import Place from '../ui/Place.svelte';

  type Site = HeapSummary['sites'][number];

  interface Props {
    sites: Site[];
    onselect: (location: SourceLocation) => void;
  }
  const { sites, onselect }: Props = $props();
  const rows = $derived(RowTree.of(sites));
</script>

{#snippet place(site: Site)}<Place of={site} />{/snippet}
{#snippet objects({ count }: Site)}<span class="muted">{plural(count, 'object')}</span>{/snippet}

<Table
  label="Allocation sites of the selection"
  {rows}
  columns={[
    { title: 'Source', width: 'minmax(0, 1fr)', cell: place, saved: savedPlace },
    { title: 'Objects', width: 'auto', figures: true, cell: objects, saved: ({ count }) => ({ count }) },
    {
      title: 'Own',
      width: WIDTHS.bytes,
      figures: true,
      cell: { text: ({ bytes }) => formatBytes(bytes) },
      saved: ({ bytes }) => ({ bytes }),
    },
  ]}
  maxLines={8}
  onselect={({ location }) => onselect(location)}
/>
