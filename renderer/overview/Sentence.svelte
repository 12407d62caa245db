<!-- One statement of the overview, with its figure at the right. -->
<script lang="ts">
  import type { Snippet } from 'svelte';
  import Share from '../ui/Share.svelte';

  interface Props {
    part: number;
    whole: number;
    format: (value: number) => string;
    children: Snippet;
  }
  const { children, ...share }: Props = $props();
</script>

<li>
  <p>{@render children()}</p>
  <Share {...share} />
</li>

<style>
  li {
    display: grid;
    grid-template-columns: minmax(0, 1fr) 150px;
    align-items: start;
    gap: 24px;
    padding: 4px 0;
  }
  p {
    overflow-wrap: anywhere;
  }
</style>
