<!-- On a shared trace with notes that its original, in this library, lacks. -->
<script lang="ts">
  import { originalName, mergeSentence, offerSentence } from '../../shared/notes/notes.ts';
  import { getTrace } from '../trace/trace.svelte.ts';
  import { messageOf } from '../ui/answer.svelte.ts';
  import Notice from '../ui/Notice.svelte';

  const trace = getTrace();
  const offer = $derived(trace.notes.answer.value?.offer);
  let outcome = $state<string | null>(null);
  let failure = $state<string | null>(null);
  let isClosed = $state(false);

  async function merge(name: string): Promise<void> {
    try {
      outcome = `Merged into ${name}. ${mergeSentence(await trace.commands.mergeIntoOriginal(trace.tab.id))}`;
      failure = null;
    } catch (error) {
      failure = messageOf(error);
    }
  }
</script>

{#if !isClosed && outcome !== null}
  <div class="strip">
    <Notice>
      {outcome}
      {#snippet actions()}<button class="control" onclick={() => (outcome = null)}>Close</button>{/snippet}
    </Notice>
  </div>
{:else if !isClosed && offer}
  {const name = $derived(originalName(offer))}
  <div class="strip">
    <Notice>
      {offerSentence(offer)}
      {#snippet actions()}
        <button class="control" onclick={() => merge(name)}>Merge into {name}</button>
        <button class="control" onclick={() => (isClosed = true)}>Not now</button>
      {/snippet}
    </Notice>
    {#if failure !== null}<Notice tone="error">Not merged: {failure}</Notice>{/if}
  </div>
{/if}
