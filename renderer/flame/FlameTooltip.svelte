<script lang="ts">
  import { innerHeight, innerWidth } from 'svelte/reactivity/window';
  import type { TreeNode } from '../../shared/contract.ts';
  import { formatDuration, formatShare } from '../../shared/format.ts';
  import { weightText } from '../growth/change.ts';
  import { APPROXIMATE_HINT, shortName, times } from '../ui/names.ts';
  import Place from '../ui/Place.svelte';

  const GAP = 14;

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

  let width = $state(0);
  let height = $state(0);
  const left = $derived(Math.min(x + GAP, (innerWidth.current ?? 0) - width - GAP));
  const top = $derived(y + GAP + height > (innerHeight.current ?? 0) ? y - GAP - height : y + GAP);
</script>

<div role="tooltip" bind:offsetWidth={width} bind:offsetHeight={height} style:translate="{left}px {top}px">
  <p><strong>{shortName(node)}</strong>{times(node.count)}</p>
  {#if node.fullName !== node.name}<p class="muted">{node.fullName}</p>{/if}
  {#if node.approximate}<p class="muted">{APPROXIMATE_HINT}</p>{/if}
  <p>
    {weightText(node, weight)} · {context}
    <Place of={node.subject?.kind === 'frame' ? node : { location: node.location }} />
  </p>
  {#if hasNote}<p class="link">Has a note</p>{/if}
  {#if node.childCount > 0}<p class="muted">Double-click to zoom</p>{/if}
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
