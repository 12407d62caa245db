<!-- Starts its content when it is first shown, and then keeps its state while it is hidden. -->
<script lang="ts">
  import type { Snippet } from 'svelte';

  interface Props {
    shown: boolean;
    children: Snippet;
  }
  const { shown, children }: Props = $props();

  let started = $state(false);
  $effect.pre(() => {
    if (shown) started = true;
  });
</script>

{#if started}
  <div class="fill" hidden={!shown}>{@render children()}</div>
{/if}
