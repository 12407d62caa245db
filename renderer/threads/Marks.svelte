<!-- What sets a group of threads apart. -->
<script lang="ts">
  import type { Thread } from '../../shared/contract.ts';
  import { getTrace } from '../trace/trace.svelte.ts';
  import { Answer } from '../ui/answer.svelte.ts';
  import NoteMark from '../ui/NoteMark.svelte';

  interface Props {
    /** The members that the group lists. */
    threads: Thread[];
  }
  const { threads }: Props = $props();
  const trace = getTrace();

  const hasWaits = $derived(trace.has('waits'));
  const waits = new Answer(() =>
    hasWaits ? Promise.all(threads.map(({ thread }) => trace.source.wait(thread))) : undefined,
  );
  const deadlocked = $derived(waits.value?.filter((wait) => wait && wait.deadlock !== null).length ?? 0);
</script>

<NoteMark of={threads.map(({ thread }) => ({ subject: { kind: 'thread', thread } }))} />
{#if threads.some(({ crashed }) => crashed)}<span class="badge grave">crashed</span>{/if}
{#if deadlocked > 0}
  <span class="badge grave">{deadlocked < threads.length ? 'some deadlocked' : 'deadlocked'}</span>
{/if}
{#if threads[0].kind === 'native' && trace.info.value?.hasHeap}<span class="badge native">native</span>{/if}

<style>
  span {
    margin-inline-start: 6px;
  }
  .native {
    background: var(--chrome);
    box-shadow: inset 0 0 0 1px var(--line);
    color: var(--muted);
  }
</style>
