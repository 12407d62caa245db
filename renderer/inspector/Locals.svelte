<!-- The objects and constants that a thread's calls hold. -->
<script lang="ts">
  import type { Local, Named } from '../../shared/contract.ts';
  import { formatBytes } from '../../shared/text/format.ts';
  import { isLocalOf, localName } from '../../shared/text/variables.ts';
  import { RowTree } from '../table/row-tree.svelte.ts';
  import Table from '../table/Table.svelte';
  import { getTrace } from '../trace/trace.svelte.ts';
  import { Answer } from '../ui/answer.svelte.ts';
  import Answered from '../ui/Answered.svelte';
  import Section from '../ui/Section.svelte';
  import Referent from './Referent.svelte';

  interface Props {
    thread: number;
    /** Only those of its calls. */
    frame?: Named;
  }
  const { thread, frame: only }: Props = $props();
  const trace = getTrace();
  const answer = new Answer(async () => {
    const frame = only;
    const { rows, isWhole } = await trace.source.locals(thread);
    return { isWhole, rows: frame ? rows.filter((local) => isLocalOf(local, frame)) : rows };
  });
</script>

{#snippet call(local: Local)}
  <span class="muted clip" title="{local.label} {local.frame.fullName}">
    {only && local.label ? local.label : localName(local)}
  </span>
{/snippet}
{#snippet value(row: Local)}<Referent of={row} />{/snippet}
{#snippet size({ object }: Local)}
  {#if object}<span class="muted" title="Retained">{formatBytes(object.retained ?? object.bytes)}</span>{/if}
{/snippet}

<Answered {answer}>
  {#snippet children({ rows, isWhole })}
    {#if rows.length > 0}
      <Section label="Locals">
        <Table
          label="Locals"
          rows={RowTree.of(rows)}
          columns={[
            { title: 'Call', width: '38%', cell: call, saved: ({ frame }) => ({ call: frame.name }) },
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
          maxLines={10}
          onactivate={({ object }) => object && trace.inspect({ kind: 'object', object: object.object })}
        />
        {#if !isWhole}<p class="aside muted">These are of the innermost calls only.</p>{/if}
      </Section>
    {/if}
  {/snippet}
</Answered>
