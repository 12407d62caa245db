<script lang="ts">
  import { plural } from '../../shared/text/format.ts';
  import { getTrace } from '../trace/trace.svelte.ts';
  import { Answer } from '../ui/answer.svelte.ts';
  import Answered from '../ui/Answered.svelte';
  import ThreadLink from './ThreadLink.svelte';

  interface Props {
    /** A waiting thread, or what several roots share. */
    of: number | 'shared';
  }
  const { of }: Props = $props();
  const trace = getTrace();

  const MAX_NAMED = 6;
  const namesOf = (roots: string[]): string =>
    roots.slice(0, MAX_NAMED).join(', ') +
    (roots.length > MAX_NAMED ? ` and ${plural(roots.length - MAX_NAMED, 'other')}` : '');
  const answer = new Answer(() => (of === 'shared' ? trace.source.sharers() : trace.source.reachers(of)));
</script>

<Answered {answer}>
  {#snippet children({ threads, threadCount, others })}
    {#each threads as other (other)}<ThreadLink thread={other} />{/each}
    {#if threadCount > threads.length}
      <p class="aside muted">and {plural(threadCount - threads.length, 'more thread')}</p>
    {/if}
    {#if others.length > 0}
      <p class="aside muted">Roots other than threads: {namesOf(others)}.</p>
    {:else if threadCount === 0}
      <p class="aside muted">No one, apart from any threads that wait for it too.</p>
    {/if}
  {/snippet}
</Answered>
