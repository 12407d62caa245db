<script lang="ts">
  import { getTrace } from '../trace/trace.svelte.ts';
  import Dialog from '../ui/Dialog.svelte';
  import ShareForm from './ShareForm.svelte';

  const trace = getTrace();
  const close = (): void => void (trace.sharing = null);
</script>

<Dialog label="Share" bind:open={() => trace.sharing !== null, close}>
  {#if trace.has('findings')}
    <ShareForm {trace} table={trace.sharing?.table} onclose={close} />
  {:else}
    <p>The trace can be shared once its analysis has finished.</p>
  {/if}
</Dialog>
