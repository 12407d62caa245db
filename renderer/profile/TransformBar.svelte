<!-- What can be done to the selected function. Its keys work wherever the focus is, other than in a field. -->
<script lang="ts">
  import type { Transform } from '../../shared/contract.ts';
  import { getTrace } from '../trace/trace.svelte.ts';
  import { ACTIONS, addTransform, removeTransform, type Target, transformOf } from './transforming.ts';

  /** Below this, the whole titles would leave no room for the function's name. */
  const NARROW_PX = 680;

  interface Props {
    target: Target | null;
    /** Shows the target's callers and callees. */
    onneighbours?: (target: Target) => void;
  }
  const { target, onneighbours }: Props = $props();
  const { navigation } = getTrace();
  let bar: HTMLElement;
  let width = $state(Infinity);
  const isNarrow = $derived(width < NARROW_PX);

  function apply(kind: Transform['kind']): void {
    const transform = transformOf(kind, target);
    if (transform) addTransform(navigation, transform);
  }

  function press(event: KeyboardEvent): void {
    const isTyping = (event.target as Element).matches(
      'input, textarea, select, [contenteditable], dialog *',
    );
    if (isTyping || event.altKey || !bar.checkVisibility()) return;
    const hasModifier = event.ctrlKey || event.metaKey;
    const action = hasModifier ? undefined : ACTIONS.find(({ key }) => key === event.key);
    if (action) apply(action.kind);
    else if (event.key === (hasModifier ? 'z' : 'u')) removeTransform(navigation, -1);
  }
</script>

<svelte:window onkeydown={press} />
<div
  class="toolbar"
  role="group"
  aria-label="Transform the selected function"
  bind:this={bar}
  bind:clientWidth={width}
>
  <strong class="clip" title={target?.name}>{target?.name}</strong>
  {#each ACTIONS as { kind, title, short, key, hint } (kind)}
    <button
      class="link"
      title="{hint} ({key.toUpperCase()})"
      aria-label={title}
      aria-keyshortcuts={key}
      disabled={!transformOf(kind, target)}
      onclick={() => apply(kind)}
    >
      {isNarrow ? (short ?? title) : title}
    </button>
  {/each}
  {#if onneighbours}
    <button
      class="link"
      aria-label="Callers and callees"
      disabled={!target || target.category === 'root'}
      onclick={() => target && onneighbours(target)}
    >
      {isNarrow ? 'Callers' : 'Callers and callees'}
    </button>
  {/if}
</div>

<style>
  .toolbar {
    gap: 14px;
    height: 30px;
    font-size: 12px;
    white-space: nowrap;
  }
  strong {
    flex: 1;
  }
</style>
