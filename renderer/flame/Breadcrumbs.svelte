<script lang="ts">
  import type { TreeNode } from '../../shared/contract.ts';
  import { formatCount } from '../../shared/text/format.ts';

  const LAST_SHOWN = 3;

  interface Props {
    trail: TreeNode[];
    /** The trail is the trunk, which the user has not zoomed into. */
    isTrunk?: boolean;
    onzoom: (node: TreeNode) => void;
  }
  const { trail, isTrunk = false, onzoom }: Props = $props();

  const shown = $derived(trail.filter((_, index) => index === 0 || index >= trail.length - LAST_SHOWN));
  const folded = $derived(trail.slice(1, -1));
</script>

<nav aria-label="Zoom" class={{ whole: isTrunk }}>
  {#if isTrunk}
    <button
      class="link clip"
      title="Nearly all samples pass through these. Click to show them.&#10;&#10;{folded
        .slice(-30)
        .map(({ name }) => name)
        .join('\n')}"
      onclick={() => onzoom(trail[0])}
    >
      Unfold {formatCount(folded.length)} callers
    </button>
  {:else}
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
  {/if}
</nav>

<style>
  nav {
    display: flex;
    flex: 1;
    gap: 6px;
    min-width: 72px;
    white-space: nowrap;
  }
  .whole {
    min-width: max-content;
  }
</style>
