<!-- Two panes with a divider that the pointer or the arrow keys can move. -->
<script lang="ts">
  import { Pane, PaneGroup, PaneResizer } from 'paneforge';
  import type { Snippet } from 'svelte';

  interface Props {
    /** Names the divider, and the size that is remembered for it. */
    label: string;
    direction: 'horizontal' | 'vertical';
    firstPercent: number;
    first: Snippet;
    second: Snippet;
  }
  const { label, direction, firstPercent, first, second }: Props = $props();
</script>

<div class="fill">
  <PaneGroup {direction} autoSaveId={label}>
    <Pane class="fill" defaultSize={firstPercent} minSize={20}>{@render first()}</Pane>
    <PaneResizer aria-label={label} />
    <Pane class="fill" defaultSize={100 - firstPercent} minSize={20}>{@render second()}</Pane>
  </PaneGroup>
</div>

<style>
  div :global([data-pane-resizer]) {
    position: relative;
    z-index: 2;
    flex: 0 0 1px;
    background: var(--line);
  }
  div :global([data-pane-resizer]::after) {
    content: '';
    position: absolute;
    inset: -3px;
  }
  div :global([data-pane-resizer]:is(:hover, [data-active])) {
    background: var(--accent);
  }
</style>
