<!-- What is missing for native stacks, as a strip in the views that it affects. -->
<script lang="ts">
  import { getTrace } from './trace.svelte.ts';
  import Warnings from './Warnings.svelte';

  const trace = getTrace();
  const problems = $derived(
    trace.info.value?.warnings.filter(
      ({ nativeOnly, remedy }) => nativeOnly || remedy === 'locate-executable',
    ) ?? [],
  );
</script>

{#if problems.length > 0}<div class="strip"><Warnings {problems} /></div>{/if}
