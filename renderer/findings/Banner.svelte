<!-- The most important finding about memory, in a line. -->
<script lang="ts">
  import { getTrace } from '../trace/trace.svelte.ts';
  import Notice from '../ui/Notice.svelte';
  import Prose from './Prose.svelte';

  const trace = getTrace();
  const finding = $derived(
    trace.findings.value?.find(({ kind }) => ['corruption', 'leak', 'waste'].includes(kind)),
  );
</script>

{#if finding}
  {const { title, text, subject, location } = $derived(finding)}
  <div class="strip">
    <Notice tone={finding.kind === 'corruption' ? 'error' : undefined}>
      <strong><Prose text={title} /></strong>
      <Prose {text} place={location} onplace={() => trace.inspect(subject, location)} />
    </Notice>
  </div>
{/if}

<style>
  div {
    padding-block: 10px 0;
  }
</style>
