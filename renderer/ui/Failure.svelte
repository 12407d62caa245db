<!-- Why a question got no answer, with a way to ask it again. -->
<script lang="ts">
  import type { Answer } from './answer.svelte.ts';
  import Notice from './Notice.svelte';

  const { answer }: { answer: Answer<unknown> } = $props();
</script>

<Notice tone="error">
  {answer.error}
  {#snippet actions()}<button class="control" onclick={() => answer.askAgain()}>Try again</button>{/snippet}
</Notice>
