<!-- Links to the source of some objects, which the inspector then shows. -->
<script lang="ts">
  import type { Named, Subject } from '../../shared/contract.ts';
  import { getTrace } from '../trace/trace.svelte.ts';
  import Place from '../ui/Place.svelte';

  interface Props {
    of: Named & { subject: Subject | null };
  }
  const { of }: Props = $props();
  const trace = getTrace();
</script>

{#if of.location}, from
  <button class="link" onclick={() => trace.inspect(of.subject, of.location)}>
    <Place {of} />
  </button>{/if}
