<script lang="ts">
  import { getTrace } from '../trace/trace.svelte.ts';
  import FrameDetails from './FrameDetails.svelte';
  import HeapDetails from './HeapDetails.svelte';
  import Heading from './Heading.svelte';
  import ThreadDetails from './ThreadDetails.svelte';

  const trace = getTrace();
  const subject = $derived(trace.selection?.subject);
  const named = $derived(trace.selection?.named ?? null);
</script>

<aside class="fill" aria-label="Inspector">
  {#if subject?.kind === 'thread'}
    <ThreadDetails thread={subject.thread} place={named} />
  {:else if subject?.kind === 'frame'}
    <FrameDetails frame={subject.frame} />
  {:else if subject}
    <HeapDetails {subject} />
  {:else if named}
    <Heading
      title={named.name}
      fullTitle={named.fullName}
      facts={['Select something under it to see more.']}
    />
  {:else}
    <p class="placeholder">Select something to see what it is, why it is alive, and its source.</p>
  {/if}
</aside>

<style>
  aside {
    overflow: hidden auto;
  }
  /* Sections keep their height, and the inspector scrolls as a whole. */
  aside :global(.fill) {
    flex: none;
  }
</style>
