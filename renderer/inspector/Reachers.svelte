<script lang="ts">
  import { plural } from '../../shared/format.ts';
  import { getTrace } from '../trace/trace.svelte.ts';
  import { Answer } from '../ui/answer.svelte.ts';
  import Answered from '../ui/Answered.svelte';
  import ThreadLink from './ThreadLink.svelte';

  interface Props {
    thread: number;
  }
  const { thread }: Props = $props();
  const trace = getTrace();
  const answer = new Answer(() => trace.source.reachers(thread));
</script>

<Answered {answer}>
  {#snippet children({ threads, threadCount, others })}
    {#each threads as other (other)}<ThreadLink thread={other} />{/each}
    {#if threadCount > threads.length}
      <p class="aside muted">and {plural(threadCount - threads.length, 'more thread')}</p>
    {/if}
    {#if others.length > 0}
      <p class="aside muted">Roots other than threads: {others.join(', ')}.</p>
    {:else if threadCount === 0}
      <p class="aside muted">No one, apart from any threads that wait for it too.</p>
    {/if}
  {/snippet}
</Answered>
