<script lang="ts">
  import type { Frame, Thread } from '../../shared/contract.ts';
  import { WIDTHS } from '../table/column.ts';
  import { RowTree } from '../table/row-tree.svelte.ts';
  import Table from '../table/Table.svelte';
  import { getTrace } from '../trace/trace.svelte.ts';
  import Name from '../ui/Name.svelte';
  import { threadName } from '../ui/names.ts';
  import Notice from '../ui/Notice.svelte';
  import Place from '../ui/Place.svelte';

  interface Props {
    thread: Thread;
  }
  const { thread }: Props = $props();
  const trace = getTrace();

  const rows = $derived.by(() => {
    const query = { thread: thread.thread };
    return new RowTree<Frame>({ page: (range) => trace.source.frames({ ...query, ...range }) });
  });
</script>

{#snippet name(frame: Frame)}<Name
    of={frame}
    repeat={frame.repeat}
    note={frame.approximate ? 'approximate' : ''}
  />{/snippet}
{#snippet place(frame: Frame)}<Place of={frame} />{/snippet}
{#snippet type(frame: Frame)}<span class="muted clip">{frame.type}</span>{/snippet}

<Table
  label="Stack"
  {rows}
  columns={[
    { title: `${threadName(thread)}, innermost frame first`, width: WIDTHS.name, cell: name },
    { title: 'Source', width: 'minmax(70px, 1.6fr)', cell: place },
    { title: 'Kind of frame', width: 'minmax(70px, 1.5fr)', cell: type },
  ]}
  empty="This thread has no frames."
  onselect={(frame) =>
    trace.select('stacks', { subject: { kind: 'frame', frame: frame.frame }, named: frame })}
/>
{#if thread.cutReason !== null}
  <div><Notice><strong>This stack is not whole:</strong> {thread.cutReason}</Notice></div>
{/if}

<style>
  div {
    padding: 8px 14px;
  }
</style>
