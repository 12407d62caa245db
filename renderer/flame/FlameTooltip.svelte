<script lang="ts">
  import type { TreeNode } from '../../shared/contract.ts';
  import { formatDuration, formatShare } from '../../shared/text/format.ts';
  import { weightText } from '../../shared/flame/changes.ts';
  import { APPROXIMATE_HINT, shortName, times } from '../ui/names.ts';
  import Place from '../ui/Place.svelte';
  import Tooltip from '../ui/Tooltip.svelte';

  interface Props {
    node: TreeNode;
    whole: number;
    weight: (total: number) => string;
    /** When the box starts, in a graph of time. Its width is then how long it lasts. */
    time: number | null;
    hasNote: boolean;
    x: number;
    y: number;
  }
  const { node, whole, weight, time, hasNote, x, y }: Props = $props();

  const context = $derived.by(() => {
    if (node.change) return `${weight(node.change.before)} → ${weight(node.change.after)}`;
    return time === null ? formatShare(node.total, whole) : `from ${formatDuration(time)}`;
  });
</script>

<Tooltip {x} {y}>
  <p><strong>{shortName(node)}</strong>{times(node.count)}</p>
  {#if node.fullName !== node.name}<p class="muted">{node.fullName}</p>{/if}
  {#if node.approximate}<p class="muted">{APPROXIMATE_HINT}</p>{/if}
  <p>
    {weightText(node, weight)} · {context}
    <Place of={node.subject?.kind === 'frame' ? node : { location: node.location }} />
  </p>
  {#if hasNote}<p class="link">Has a note</p>{/if}
  {#if node.hasChildren}<p class="muted">Double-click to zoom</p>{/if}
</Tooltip>
