<script lang="ts">
  import { threadName } from '../../shared/threads.ts';
  import { getTrace } from '../trace/trace.svelte.ts';
  import { Answer } from '../ui/answer.svelte.ts';
  import Answered from '../ui/Answered.svelte';
  import { shortName } from '../ui/names.ts';
  import Place from '../ui/Place.svelte';

  const trace = getTrace();
  const answer = new Answer(() => trace.source.crash());
</script>

<Answered {answer}>
  {#snippet children(crash)}
    {#if crash}
      {const { signal, faultAddress, thread, frame } = $derived(crash)}
      <dl aria-label="Crash">
        <dt>Signal</dt>
        <dd><code>{signal}</code></dd>
        {#if faultAddress !== null}
          <dt>Fault address</dt>
          <dd><code>{faultAddress}</code></dd>
        {/if}
        {#if thread}
          <dt>Thread</dt>
          <dd><button class="link" onclick={() => trace.showThread(thread)}>{threadName(thread)}</button></dd>
        {/if}
        {#if frame}
          <dt>Frame</dt>
          <dd>
            <button onclick={() => trace.inspect({ kind: 'frame', frame: frame.frame })}>
              <code>{shortName(frame)}</code>
              <Place of={frame} />
            </button>
          </dd>
        {/if}
      </dl>
    {/if}
  {/snippet}
</Answered>

<style>
  dl {
    padding: 8px 12px;
    border-radius: 6px;
    background: var(--chrome);
  }
</style>
