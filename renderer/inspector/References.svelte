<!-- What an object refers to, or what refers to it. -->
<script lang="ts">
  import type { Reference } from '../../shared/contract.ts';
  import { formatBytes } from '../../shared/text/format.ts';
  import { RowTree } from '../table/row-tree.svelte.ts';
  import Table from '../table/Table.svelte';
  import { getTrace } from '../trace/trace.svelte.ts';
  import Referent from './Referent.svelte';

  const WORDS = {
    fields: { label: 'Fields', empty: 'It has no fields.' },
    referrers: { label: 'Referrers', empty: 'Nothing refers to it.' },
  };

  interface Props {
    object: number;
    direction: keyof typeof WORDS;
  }
  const { object, direction }: Props = $props();
  const trace = getTrace();

  const rows = $derived.by(() => {
    void trace.sourceRevision;
    const [ask, query] = [trace.source[direction], { object }];
    return new RowTree<Reference>({ page: (range) => ask({ ...query, ...range }) });
  });

  function follow({ object: other }: Reference): void {
    if (other) trace.inspect({ kind: 'object', object: other.object });
  }
</script>

{#snippet label(row: Reference)}<span class="muted clip" title={row.label}>{row.label}</span>{/snippet}
{#snippet value(row: Reference)}<Referent of={row} />{/snippet}
{#snippet size({ object: other }: Reference)}
  {#if other}<span class="muted" title="Retained">{formatBytes(other.retained ?? other.bytes)}</span>{/if}
{/snippet}

<Table
  {...WORDS[direction]}
  {rows}
  columns={[
    { title: 'Field', width: '27%', cell: label, saved: ({ label }) => ({ field: label }) },
    {
      title: 'Object',
      width: 'minmax(0, 1fr)',
      cell: value,
      saved: ({ object, preview }) => ({
        name: object?.name ?? null,
        id: object?.id ?? null,
        value: preview,
      }),
    },
    {
      title: 'Retained',
      width: 'auto',
      figures: true,
      cell: size,
      saved: ({ object }) => ({ retained: object && (object.retained ?? object.bytes) }),
    },
  ]}
  maxLines={8}
  onactivate={follow}
/>
