<script lang="ts">
  import type { TreeNode } from '../../shared/contract.ts';

  const LAST_SHOWN = 3;

  interface Props {
    trail: TreeNode[];
    onzoom: (node: TreeNode) => void;
  }
  const { trail, onzoom }: Props = $props();

  const shown = $derived(trail.filter((_, index) => index === 0 || index >= trail.length - LAST_SHOWN));
</script>

<nav aria-label="Zoom">
  {#each shown as node, index (node.node)}
    {const current = $derived(index === shown.length - 1)}
    {#if index > 0}<span class="muted">
        {index === 1 && shown.length < trail.length ? '› … ›' : '›'}
      </span>{/if}
    <button
      class="clip {current ? 'muted' : 'link'}"
      title={node.fullName}
      aria-current={current ? 'location' : undefined}
      onclick={() => onzoom(node)}
    >
      {node.name}
    </button>
  {/each}
</nav>

<style>
  nav {
    display: flex;
    flex: 1;
    gap: 6px;
    min-width: 0;
    white-space: nowrap;
  }
</style>
