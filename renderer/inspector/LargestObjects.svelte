<script lang="ts">
  import type { HeapSubject } from '../../shared/contract.ts';
  import { formatBytes } from '../../shared/text/format.ts';
  import { getTrace } from '../trace/trace.svelte.ts';
  import { Answer } from '../ui/answer.svelte.ts';
  import Answered from '../ui/Answered.svelte';
  import Name from '../ui/Name.svelte';

  const OBJECTS_SHOWN = 5;

  interface Props {
    subject: HeapSubject;
  }
  const { subject }: Props = $props();
  const trace = getTrace();
  const answer = new Answer(() => trace.source.objects({ subject, offset: 0, limit: OBJECTS_SHOWN }));
</script>

<Answered {answer}>
  {#snippet children({ rows })}
    {#each rows as object (object.object)}
      <button class="item" onclick={() => trace.inspect({ kind: 'object', object: object.object })}>
        <Name of={object} />
        <code class="muted clip">{object.id}</code>
        <span class="push" title="Retained">{formatBytes(object.retained ?? object.bytes)}</span>
      </button>
    {/each}
  {/snippet}
</Answered>
