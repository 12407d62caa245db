<script lang="ts">
  import type { Call, Variable } from '../../shared/contract.ts';
  import { isAddress, OPTIMISED_OUT, variableNames } from '../../shared/text/variables.ts';
  import Prose from '../findings/Prose.svelte';
  import { RowTree } from '../table/row-tree.svelte.ts';
  import Table from '../table/Table.svelte';
  import { getTrace } from '../trace/trace.svelte.ts';
  import { Answer } from '../ui/answer.svelte.ts';
  import Answered from '../ui/Answered.svelte';

  type Row = Variable & { index: number };

  interface Props {
    label: string;
    call: Call;
    expression?: string;
    /** Asks for the memory that a row points to, or else is in. */
    onaddress: (address: string) => void;
  }
  const { label, call, expression, onaddress }: Props = $props();
  const trace = getTrace();

  const answer = new Answer(async () => {
    const scope = { call: { ...call }, expression };
    const { note } = await trace.source.variables({ ...scope, path: [], offset: 0, limit: 0 });
    const rows = new RowTree<Row>({
      async page(range, trail) {
        const page = await trace.source.variables({
          ...scope,
          ...range,
          path: trail.map(({ index }) => index),
        });
        if (page.note !== null) throw new Error(page.note);
        const names = variableNames(page.rows);
        return {
          ...page,
          rows: page.rows.map((row, at) => ({ ...row, name: names[at], index: range.offset + at })),
        };
      },
      expandable: ({ hasParts }) => hasParts,
    });
    return { note, rows };
  });

  function showMemory({ value, address }: Row): void {
    const wanted = value !== null && isAddress(value) ? value : address;
    if (wanted !== null) onaddress(wanted);
  }
</script>

{#snippet name(row: Row)}
  <span class="clip" title={[row.type, row.name].filter(Boolean).join(' ')}>{row.name}</span>
{/snippet}
{#snippet value(row: Row)}
  <code class={['clip', { muted: row.value?.startsWith('<') ?? true }]} title={row.value}>
    {row.value ?? OPTIMISED_OUT}
  </code>
{/snippet}

<Answered {answer}>
  {#snippet children({ note, rows })}
    {#if note !== null}
      <p class="aside muted"><Prose text={note} /></p>
    {:else}
      <Table
        {label}
        {rows}
        columns={[
          { title: 'Name', width: '32%', cell: name, saved: (row) => ({ name: row.name, type: row.type }) },
          { title: 'Value', width: 'minmax(0, 1fr)', cell: value, saved: (row) => ({ value: row.value }) },
        ]}
        maxLines={14}
        empty="It has no arguments or locals here."
        onactivate={showMemory}
      />
    {/if}
  {/snippet}
</Answered>
