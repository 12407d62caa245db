<!-- Follows the pointer, and stays inside the window. -->
<script lang="ts">
  import type { Snippet } from 'svelte';
  import { innerHeight, innerWidth } from 'svelte/reactivity/window';

  const GAP = 14;

  interface Props {
    x: number;
    y: number;
    children: Snippet;
  }
  const { x, y, children }: Props = $props();

  let width = $state(0);
  let height = $state(0);
  const left = $derived(Math.min(x + GAP, (innerWidth.current ?? 0) - width - GAP));
  const top = $derived(y + GAP + height > (innerHeight.current ?? 0) ? y - GAP - height : y + GAP);
</script>

<div role="tooltip" bind:offsetWidth={width} bind:offsetHeight={height} style:translate="{left}px {top}px">
  {@render children()}
</div>

<style>
  div {
    position: fixed;
    top: 0;
    left: 0;
    z-index: 5;
    max-width: 420px;
    padding: 7px 10px;
    border: 1px solid var(--line);
    border-radius: 7px;
    background: var(--raised);
    box-shadow: 0 4px 16px #0002;
    font-size: 12px;
    overflow-wrap: anywhere;
    pointer-events: none;
  }
</style>
