<script lang="ts">
  import type { Named, RetainerSetRow } from '../../shared/contract.ts';
  import { formatBytes, formatCount } from '../../shared/text/format.ts';
  import { WIDTHS } from '../table/column.ts';
  import { RowTree } from '../table/row-tree.svelte.ts';
  import { savedPlace } from '../table/saved.ts';
  import Table from '../table/Table.svelte';
  import { getTrace } from '../trace/trace.svelte.ts';
  import Notice from '../ui/Notice.svelte';
  import Place from '../ui/Place.svelte';
  import Share from '../ui/Share.svelte';

  interface Props {
    text: string;
  }
  const { text }: Props = $props();
  const trace = getTrace();

  let note = $state<string | null>(null);
  const rows = $derived.by(() => {
    const query = { text };
    return new RowTree<RetainerSetRow>({
      async page(range) {
        const page = await trace.source.retainerSets({ ...query, ...range });
        note = page.note;
        return page;
      },
    });
  });
  const placeOf = ({ retainers }: RetainerSetRow): Pick<Named, 'location'> => ({
    location: retainers.find(({ location }) => location)?.location ?? null,
  });
</script>

{#snippet name(row: RetainerSetRow)}
  <span class="clip" title={row.retainers.map(({ fullName }) => fullName).join('\n')}>{row.name}</span>
{/snippet}
{#snippet place(row: RetainerSetRow)}
  <Place of={placeOf(row)} />
{/snippet}
{#snippet contents({ types }: RetainerSetRow)}
  <span
    class="muted clip"
    title={types.map((type) => `${type.name} · ${formatBytes(type.bytes)}`).join('\n')}
  >
    {types.map((type) => type.name).join(', ')}
  </span>
{/snippet}
{#snippet size({ bytes }: RetainerSetRow)}<Share
    part={bytes}
    whole={trace.heapBytes}
    format={formatBytes}
  />{/snippet}

<div class="strip">
  <p class="muted">
    Each object counts once, under all the nearest owners that reach it, such as threads, variables and
    collections. A set of several shows what they share.
    {#if trace.graphBytes > trace.heapBytes}Only the live heap is counted.{/if}
  </p>
  {#if note !== null}<Notice>{note}</Notice>{/if}
</div>
<Table
  label="Retainer sets"
  {rows}
  columns={[
    { title: 'Retainers', width: WIDTHS.name, cell: name, saved: ({ name }) => ({ name }) },
    { title: 'Source', width: WIDTHS.place, cell: place, saved: (row) => savedPlace(placeOf(row)) },
    {
      title: 'Mostly',
      width: 'minmax(60px, 1.6fr)',
      cell: contents,
      saved: ({ types }) => ({ types: types.map(({ name }) => name).join(' · ') }),
    },
    {
      title: 'Objects',
      width: WIDTHS.count,
      figures: true,
      cell: { text: ({ count }) => formatCount(count) },
      saved: ({ count }) => ({ count }),
    },
    { title: 'Size', width: WIDTHS.share, figures: true, cell: size, saved: ({ bytes }) => ({ bytes }) },
  ]}
  empty="Nothing matches the filter."
  startAt={() => true}
  onselect={({ subject, retainers }) => trace.select('sets', { subject, retainers })}
/>
