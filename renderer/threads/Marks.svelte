<!-- What sets a group of threads apart. -->
<script lang="ts">
  import type { ThreadGroup } from '../../shared/contract.ts';
  import { formatCount } from '../../shared/text/format.ts';
  import { getTrace } from '../trace/trace.svelte.ts';
  import NoteMark from '../ui/NoteMark.svelte';

  interface Props {
    group: ThreadGroup;
  }
  const { group }: Props = $props();
  const { threads, count, deadlocked, areBehind } = $derived(group);
  const stuck = $derived(areBehind ? 'stuck behind' : 'deadlocked');
  const trace = getTrace();
</script>

<NoteMark of={threads.map(({ thread }) => ({ subject: { kind: 'thread', thread } }))} />
{#if threads.some(({ crashed }) => crashed)}<span class="badge grave">crashed</span>{/if}
{#if deadlocked > 0}
  <span class={['badge', { grave: !areBehind }]}>
    {deadlocked < count ? `${formatCount(deadlocked)} ${stuck}` : stuck}
  </span>
{/if}
{#if threads[0].kind === 'native' && group.place?.kind !== 'shadow' && !trace.info.value?.isNative}<span
    class="badge native"
  >
    native
  </span>{/if}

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
