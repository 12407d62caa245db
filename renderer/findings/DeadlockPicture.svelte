<script lang="ts">
  import { getTrace } from '../trace/trace.svelte.ts';
  import { Answer } from '../ui/answer.svelte.ts';
  import Answered from '../ui/Answered.svelte';
  import DeadlockDrawing from './DeadlockDrawing.svelte';

  interface Props {
    deadlock: number;
    /** The thread to mark. */
    current?: number;
  }
  const { deadlock, current }: Props = $props();
  const trace = getTrace();
  const answer = new Answer(() => trace.source.deadlock(deadlock));
</script>

<Answered {answer}>
  {#snippet children(found)}
    <DeadlockDrawing deadlock={found} {current} onselect={(subject) => trace.inspect(subject)} />
  {/snippet}
</Answered>
