<script lang="ts">
  import { getAbortSignal, untrack } from 'svelte';
  import type { FoldedFrame, Frame, Thread } from '../../shared/contract.ts';
  import { threadName } from '../../shared/text/threads.ts';
  import { WIDTHS } from '../table/column.ts';
  import { RowTree } from '../table/row-tree.svelte.ts';
  import { savedName, savedPlace } from '../table/saved.ts';
  import Table from '../table/Table.svelte';
  import { getTrace } from '../trace/trace.svelte.ts';
  import { Answer } from '../ui/answer.svelte.ts';
  import Name from '../ui/Name.svelte';
  import Notice from '../ui/Notice.svelte';
  import Place from '../ui/Place.svelte';
  import { cycleBracket, cycleNote, frameNote, methodText } from './frame-text.ts';

  interface Props {
    thread: Thread;
  }
  const { thread }: Props = $props();
  const trace = getTrace();

  const rows = $derived.by(() => {
    const query = { thread: thread.thread, withNative: trace.navigation.withNative };
    return new RowTree<FoldedFrame>({ page: (range) => trace.source.foldedFrames({ ...query, ...range }) });
  });
  const interpreted = new Answer(() => trace.source.interpretedRows(thread.thread));
  const howText = (frame: Frame): string | null =>
    frame.kind === 'native' ? (methodText(frame) ?? null) : frame.type;

  // A link to a frame is followed once, so that coming back to the thread selects the thread.
  $effect(() => {
    const [shown, wanted] = [rows, trace.wanted.stacks];
    const row = wanted?.key === thread.thread ? wanted.row : undefined;
    if (!wanted || row === undefined) return;
    // The list of threads is made anew when the waits arrive, and this stack with it.
    const willLast = untrack(() => trace.has('waits'));
    const signal = getAbortSignal();
    void untrack(() => shown.load(shown.top, row)).then((entry) => {
      if (signal.aborted) return;
      shown.selected = entry ?? null;
      if (willLast) wanted.row = undefined;
    });
  });
</script>

{#snippet name(frame: FoldedFrame)}
  {#if frame.cycle}<code class="muted" aria-hidden="true">{cycleBracket(frame.cycle)}</code>{/if}
  <Name
    of={frame}
    repeat={frame.repeat}
    note={[cycleNote(frame.cycle), frameNote(frame)].filter(Boolean).join(' · ')}
  />
{/snippet}
{#snippet place({ location }: Frame)}<Place of={{ location }} />{/snippet}
{#snippet module(frame: Frame)}
  <span class="muted clip" title="{frame.module ?? ''} {frame.address ?? ''}">
    {frame.module}
    {#if frame.kind === 'native'}<code>{frame.address}</code>{/if}
  </span>
{/snippet}
{#snippet how(frame: Frame)}
  {const text = $derived(howText(frame))}
  <span class="muted clip" title={text}>{text}</span>
{/snippet}

<Table
  label="Stack"
  chain="Stack"
  {rows}
  columns={[
    {
      title: `${threadName(thread)}, innermost first`,
      width: 'minmax(120px, 3.1fr)',
      cell: name,
      saved: (frame) => ({
        ...savedName(frame),
        repeat: frame.repeat,
        cycleLength: frame.cycle?.period ?? null,
        cycleTimes: frame.cycle?.times ?? null,
        inlined: frame.inlined,
        approximate: frame.approximate,
      }),
    },
    { title: 'Source', width: WIDTHS.place, cell: place, saved: savedPlace },
    { title: 'Module', width: 'minmax(70px, 1.5fr)', cell: module, saved: ({ address }) => ({ address }) },
    {
      title: thread.kind === 'native' ? 'How found' : 'Kind, or how found',
      width: 'minmax(70px, 1.8fr)',
      cell: how,
      saved: (frame) => ({ found: howText(frame) }),
    },
  ]}
  empty="This thread has no frames."
  onselect={({ frame, depth }) =>
    trace.select('stacks', { subject: { kind: 'frame', frame }, call: { thread: thread.thread, depth } })}
/>
{#if interpreted.value}
  <label class="muted">
    <input type="checkbox" bind:checked={trace.navigation.withNative} />Show native frames
  </label>
{/if}
{#if thread.cutReason !== null}
  <div class="strip"><Notice><strong>This stack is not whole:</strong> {thread.cutReason}</Notice></div>
{:else if thread.depth > 0}
  <p class="muted">The stack is whole: it ends at the thread’s first frame.</p>
{/if}

<style>
  label {
    display: flex;
    align-items: center;
    gap: 6px;
    width: fit-content;
  }
  input {
    margin: 0;
    accent-color: var(--accent);
  }
  label,
  p {
    padding: 4px 14px;
    font-size: 12px;
  }
</style>
