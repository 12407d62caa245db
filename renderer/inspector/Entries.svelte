<!-- What a collection holds. Nothing shows for any other object. -->
<script lang="ts">
  import type { CollectionEntry, EntryItem, EntryOrder, EntryPage } from '../../shared/contract.ts';
  import { entryCount, isMostlyShared, SHARED_MEANING } from '../../shared/text/entries.ts';
  import { formatBytes } from '../../shared/text/format.ts';
  import type { Column } from '../table/column.ts';
  import { RowTree } from '../table/row-tree.svelte.ts';
  import Table from '../table/Table.svelte';
  import { getTrace } from '../trace/trace.svelte.ts';
  import Section from '../ui/Section.svelte';

  interface Props {
    object: number;
    kind: EntryPage['kind'];
  }
  const { object, kind }: Props = $props();
  const trace = getTrace();

  let order: EntryOrder = $derived((void object, 'own'));
  let withCount = $derived((void object, false));
  let last = $derived<EntryPage | null>((void object, null));
  const hasRetained = $derived(trace.has('dominators'));
  const rows = $derived.by(() => {
    void hasRetained;
    const query = { object, order, withCount };
    return new RowTree<CollectionEntry>({
      async page(range) {
        const page = await trace.source.entries({ ...query, ...range });
        if (query.object === object) last = page;
        return page;
      },
    });
  });

  // Keys usually say more than values, so they get the room that they need.
  const keyLength = $derived(Math.max(6, ...(last?.rows ?? []).map(({ key }) => key?.text.length ?? 0)));

  function follow({ object: other }: EntryItem): void {
    if (other) trace.inspect({ kind: 'object', object: other.object });
  }

  const columns: Column<CollectionEntry>[] = $derived([
    kind === 'map'
      ? {
          title: 'Key',
          width: `min(62%, ${keyLength + 3}ch)`,
          cell: keyCell,
          saved: ({ key }) => ({ key: key?.text ?? null }),
        }
      : { title: 'Index', width: '19%', cell: indexCell, saved: ({ index }) => ({ index }) },
    {
      title: 'Value',
      width: 'minmax(0, 1fr)',
      cell: valueCell,
      saved: ({ value }) => ({ value: value.text, id: value.object?.id ?? null }),
    },
    {
      title: 'Retained',
      width: 'auto',
      figures: true,
      cell: sizeCell,
      saved: ({ retained, shared }) => ({ retained, shared }),
    },
  ]);
</script>

{#snippet item(of: EntryItem)}
  {#if of.object}
    <button
      class="link clip"
      tabindex="-1"
      title="{of.text} · {of.object.fullName} at {of.object.id}"
      onclick={() => follow(of)}
    >
      <code>{of.text}</code>
    </button>
  {:else}
    <code class="clip" title={of.text}>{of.text}</code>
  {/if}
{/snippet}
{#snippet keyCell({ key }: CollectionEntry)}{#if key}{@render item(key)}{/if}{/snippet}
{#snippet indexCell({ index }: CollectionEntry)}<span class="muted">{index ?? '?'}</span>{/snippet}
{#snippet valueCell({ value }: CollectionEntry)}{@render item(value)}{/snippet}
{#snippet sizeCell(entry: CollectionEntry)}
  {const isShared = $derived(isMostlyShared(entry))}
  {#if entry.retained}
    <span class="muted" title={isShared ? SHARED_MEANING : 'Retained'}>
      {formatBytes(entry.retained)}{isShared ? ' shared' : ''}
    </span>
  {/if}
{/snippet}

<Section label="Entries" title={last ? entryCount(last) : undefined}>
  {#snippet action()}
    {#if last?.isCounted === false}
      <button class="link push" onclick={() => (withCount = true)}>Count</button>
    {/if}
    {#if hasRetained}
      <button class="link" onclick={() => (order = order === 'own' ? 'retained' : 'own')}>
        {order === 'own' ? 'Largest first' : 'In order'}
      </button>
    {/if}
  {/snippet}
  <Table
    label="Entries"
    {rows}
    {columns}
    empty="None are listed."
    maxLines={12}
    onactivate={({ value, key }) => follow(value.object ? value : (key ?? value))}
  />
  {#if last?.note}<p class="aside muted">{last.note}</p>{/if}
</Section>
