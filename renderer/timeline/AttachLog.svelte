<script lang="ts">
  import { baseName } from '../../shared/text/format.ts';
  import { getTrace } from '../trace/trace.svelte.ts';

  const trace = getTrace();
  const { id, eventlog } = $derived(trace.tab);
</script>

{#if eventlog !== null}
  <button class="link clip" title={eventlog} onclick={() => trace.commands.detachEventlog(id)}>
    Detach {baseName(eventlog)}
  </button>
{:else if trace.info.value?.takesLog}
  <button
    class="link clip"
    title="An eventlog or .hp file of the same run shows how the heap grew"
    onclick={() => trace.commands.locate(id, 'locate-eventlog')}
  >
    Attach eventlog…
  </button>
{/if}

<style>
  button {
    flex: none;
    max-width: 220px;
  }
</style>
