<script lang="ts">
  import { untrack } from 'svelte';
  import type { Band, BandQuery, CensusRow, TimeRange } from '../../shared/contract.ts';
  import { formatBytes } from '../../shared/text/format.ts';
  import Change from '../growth/Change.svelte';
  import { WIDTHS, type Column } from '../table/column.ts';
  import { RowTree } from '../table/row-tree.svelte.ts';
  import { savedName, savedPlace } from '../table/saved.ts';
  import Table from '../table/Table.svelte';
  import { getTrace } from '../trace/trace.svelte.ts';
  import Name from '../ui/Name.svelte';
  import Place from '../ui/Place.svelte';
  import Share from '../ui/Share.svelte';
  import type { BandChoice } from './band-choice.svelte.ts';
  import Swatch from './Swatch.svelte';

  type Row = Band & { objects?: CensusRow | null };

  interface Props {
    range: TimeRange | undefined;
    choice: BandChoice;
    /** Of the whole heap. */
    peak: number;
  }
  const { range, choice, peak }: Props = $props();
  const trace = getTrace();
  const saved = $derived(trace.navigation.timeline);

  const hasObjects = $derived(Boolean(trace.info.value?.heap && trace.timeline.value?.heapProfile?.matches));
  const rows = $derived.by(() => {
    const [query, withObjects] = [{ range, sort: saved.bandSort, text: saved.bandSearch }, hasObjects];
    return new RowTree<Row>({
      async page(page) {
        const { total, rows } = await trace.source.bands({ ...query, ...page });
        const objects = withObjects ? await trace.source.bandObjects(rows.map(({ band }) => band)) : [];
        return { total, rows: rows.map((band, index) => ({ ...band, objects: objects.at(index) })) };
      },
    });
  });

  $effect(() => {
    const [shown, id] = [rows, saved.band];
    untrack(() => void mark(shown, id));
  });

  async function mark(shown: RowTree<Row>, id: string | null): Promise<void> {
    if (shown.selected?.row.id === id) return;
    const entry = id === null ? null : await shown.reveal([(row) => row.id === id]);
    if (id === saved.band) shown.selected = entry;
  }

  function sorted(key: BandQuery['sort']): Column<Row>['sort'] {
    const order = key === 'name' ? 'ascending' : 'descending';
    return { active: saved.bandSort === key, order, choose: () => (saved.bandSort = key) };
  }

  function columns(): Column<Row>[] {
    const figure = { width: WIDTHS.bytes, figures: true };
    const bytes = (key: 'mean' | 'last') => ({
      ...figure,
      cell: { text: (row: Row) => formatBytes(row[key]) },
      saved: (row: Row) => ({ [key]: row[key] }),
      sort: sorted(key),
    });
    const inSnapshot: Column<Row> = {
      title: 'In snapshot',
      hint: 'What its objects take in the snapshot. Select the band to see why they are alive.',
      width: WIDTHS.count,
      figures: true,
      cell: { text: ({ objects }) => (objects ? formatBytes(objects.bytes) : '') },
      saved: ({ objects }) => ({ in_snapshot: objects?.bytes ?? null }),
    };
    return [
      { title: 'Band', width: WIDTHS.name, cell: name, saved: savedName, sort: sorted('name') },
      { title: 'Source', width: 'minmax(100px, 2.2fr)', cell: place, saved: savedPlace },
      {
        title: 'Peak',
        width: WIDTHS.share,
        figures: true,
        cell: peakShare,
        saved: ({ peak }) => ({ peak }),
        sort: sorted('peak'),
      },
      {
        title: 'Growth',
        hint: 'How far the straight line that fits it best rises',
        ...figure,
        cell: growth,
        saved: ({ growth }) => ({ growth }),
        sort: sorted('growth'),
      },
      ...(hasObjects ? [] : [{ title: 'Mean', ...bytes('mean') }]),
      { title: 'Last', ...bytes('last') },
      ...(hasObjects ? [inSnapshot] : []),
    ];
  }
</script>

{#snippet name(row: Row)}<Swatch fill={choice.fillOf(row)} /><Name of={row} />{/snippet}
{#snippet place(row: Row)}<Place of={row} />{/snippet}
{#snippet peakShare(row: Row)}<Share part={row.peak} whole={peak} format={formatBytes} />{/snippet}
{#snippet growth(row: Row)}<Change before={row.first} after={row.first + row.growth} />{/snippet}

<Table
  label="Bands"
  {rows}
  columns={columns()}
  empty={saved.bandSearch ? 'Nothing matches the filter.' : 'The heap was not measured in the selected time.'}
  onselect={(row) => choice.choose(row)}
  onactivate={({ objects }) => objects && trace.goTo(objects.subject)}
/>
