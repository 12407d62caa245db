<!-- What the first threads of a group are working on. It is asked for row by row, since it reads the original dump. -->
<script lang="ts">
  import type { ThreadGroup } from '../../shared/contract.ts';
  import { getTrace } from '../trace/trace.svelte.ts';
  import { Answer } from '../ui/answer.svelte.ts';

  interface Props {
    group: ThreadGroup;
  }
  const { group }: Props = $props();
  const trace = getTrace();

  const hasCensus = $derived(trace.has('census'));
  const answer = new Answer(() =>
    hasCensus ? trace.source.tellingLocals(group.threads.map(({ thread }) => thread)) : undefined,
  );
  const locals = $derived((!answer.loading && answer.value) || []);
  const lines = $derived(
    locals.flatMap((local, at) =>
      local ? `On the stack of thread ${group.threads[at].id}: ${local.text}` : [],
    ),
  );
  const texts = $derived([...new Set(locals.flatMap((local) => local?.text ?? []))]);
</script>

{#if texts.length > 0}
  <code class="clip" title={lines.join('\n')}>
    {#if texts.length > 1}<span class="muted">various:</span>{/if}
    {texts.join(', ')}{lines.length < group.count ? ', …' : ''}
  </code>
{/if}
