<!-- Two panes with a divider that the pointer or the arrow keys can move. -->
<script lang="ts">
  import { Pane, PaneGroup, PaneResizer } from 'paneforge';
  import type { Snippet } from 'svelte';

  interface Props {
    /** Names the divider, and the size that is remembered for it. */
    label: string;
    /** In place of the label, as the name of that size. */
    id?: string;
    direction: 'horizontal' | 'vertical';
    firstPercent: number;
    /** The first of two stacked panes is no taller than this, until the user moves the divider. */
    firstMaxPx?: number;
    first: Snippet;
    second: Snippet;
  }
  const { label, id = label, direction, firstPercent, firstMaxPx, first, second }: Props = $props();

  let group: HTMLElement;
  let pane: Pane | undefined = $state();
  let isMoved = $state(false);

  /** The divider must start from where it is seen. */
  function takeOver({ target }: Event): void {
    const divider = group.querySelector(':scope > * > [data-pane-resizer]');
    if (isMoved || firstMaxPx === undefined || target !== divider) return;
    pane?.resize(Math.min(pane.getSize(), (100 * firstMaxPx) / group.clientHeight));
    isMoved = true;
  }
</script>

<div
  class="fill"
  role="presentation"
  bind:this={group}
  onpointerdowncapture={takeOver}
  onfocusincapture={takeOver}
>
  <PaneGroup {direction} autoSaveId={id}>
    <Pane
      class="fill"
      defaultSize={firstPercent}
      minSize={20}
      style={isMoved || !firstMaxPx ? undefined : `max-height: ${firstMaxPx}px`}
      bind:this={pane}
    >
      {@render first()}
    </Pane>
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
