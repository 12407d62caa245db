<script lang="ts">
  import { getAbortSignal, untrack } from 'svelte';
  import type { HeapSubject, RetainerRow } from '../../shared/contract.ts';
  import { formatCount, plural } from '../../shared/text/format.ts';
  import { RowTree } from '../table/row-tree.svelte.ts';
  import { savedName, savedPlace } from '../table/saved.ts';
  import Table from '../table/Table.svelte';
  import { getTrace } from '../trace/trace.svelte.ts';
  import Name from '../ui/Name.svelte';
  import Place from '../ui/Place.svelte';
  import Ignored from './Ignored.svelte';
  import Weak from './Weak.svelte';

  /** Bounds the queries made unasked, where the way to a root is very long. */
  const LEVELS_OPENED = 24;
  const ENDS = { root: 'root', cycle: 'shown above' };

  interface Props {
    subject: HeapSubject;
    weak: boolean;
    onselect: (row: RetainerRow) => void;
  }
  const { subject, weak, onselect }: Props = $props();
  const trace = getTrace();

  let ignored = $derived<RetainerRow[]>((void [subject, weak], []));
  const rows = $derived.by(() => {
    const query = { subject, weak, ignore: ignored.map((row) => row.subject) };
    return new RowTree<RetainerRow>({
      page: (range, trail) =>
        trace.source.retainers({ ...query, ...range, trail: trail.map(({ key }) => key) }),
      expandable: ({ end }) => end === null,
    });
  });

  $effect(() => {
    const [opened, signal] = [rows, getAbortSignal()];
    untrack(() => void opened.expandFirst(LEVELS_OPENED, signal));
  });
</script>

{#snippet name(row: RetainerRow)}
  <Name of={row} repeat={row.count} note={row.end ? ENDS[row.end] : row.edge} />
  {#if row.weak}<Weak />{/if}
{/snippet}
{#snippet place(row: RetainerRow)}<Place of={{ location: row.location }} />{/snippet}
{#snippet holds(row: RetainerRow)}
  {#if row.holds > 0}
    <span class="muted" title="The shortest way to {plural(row.holds, 'selected object')}">
      {formatCount(row.holds)}
    </span>
  {:else}
    <span class="muted" title="Also refers to them, by a longer way">also</span>
  {/if}
{/snippet}

<Table
  label="All retainers"
  {rows}
  columns={[
    {
      title: 'Retainer',
      width: 'minmax(0, 1fr)',
      cell: name,
      saved: (row) => ({ ...savedName(row), count: row.count, field: row.edge }),
    },
    { title: 'Source', width: 'fit-content(30%)', figures: true, cell: place, saved: savedPlace },
    {
      title: 'Holds',
      width: 'minmax(44px, auto)',
      figures: true,
      cell: holds,
      saved: ({ holds }) => ({ holds }),
    },
  ]}
  empty={ignored.length > 0 ? 'Nothing else holds it.' : 'Nothing refers to it: it is a root.'}
  maxLines={14}
  {onselect}
/>
<Ignored {subject} candidate={rows.selected?.row} bind:ignored />
