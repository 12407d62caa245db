<script lang="ts">
  import type { Thread } from '../../shared/contract.ts';
  import { threadName } from '../../shared/text/threads.ts';
  import { getTrace } from '../trace/trace.svelte.ts';

  interface Props {
    thread: Thread & { deadlocked?: boolean; isBehind?: boolean };
  }
  const { thread }: Props = $props();
  const trace = getTrace();
</script>

<button class="item" onclick={() => trace.inspect({ kind: 'thread', thread: thread.thread })}>
  <span class="link clip">{threadName(thread)}</span>
  {#if thread.isBehind}<span class="badge" title="It waits for a thread that can never wake">
      stuck behind
    </span>
  {:else if thread.deadlocked}<span class="badge grave">deadlocked</span>{/if}
  <span class="muted clip push">{thread.stateText}</span>
</button>
