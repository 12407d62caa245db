<!-- Back and forward through the links that were followed: by button, Alt+arrow or a mouse's side buttons. -->
<script lang="ts">
  import ArrowLeft from '@lucide/svelte/icons/arrow-left';
  import ArrowRight from '@lucide/svelte/icons/arrow-right';
  import { stepped } from '../trace/history.ts';
  import { getTrace } from '../trace/trace.svelte.ts';

  /** By mouse button. */
  const STEPS: Partial<Record<number, 1 | -1>> = { 3: -1, 4: 1 };

  const trace = getTrace();
  let element = $state<HTMLElement>();

  function step(event: MouseEvent): void {
    const by = STEPS[event.button];
    if (!by || !element?.checkVisibility()) return;
    event.preventDefault();
    trace.step(by);
  }

  $effect(() =>
    trace.offer(() => ({
      back: stepped(trace.history, -1) && (() => trace.step(-1)),
      forward: stepped(trace.history, 1) && (() => trace.step(1)),
    })),
  );
</script>

<svelte:window onmouseup={step} />
{#if trace.history && trace.history.items.length > 1}
  <nav aria-label="History" bind:this={element}>
    <button
      class="icon-button"
      aria-label="Back"
      title="Back (Alt+←)"
      disabled={!stepped(trace.history, -1)}
      onclick={() => trace.step(-1)}
    >
      <ArrowLeft size={15} />
    </button>
    <button
      class="icon-button"
      aria-label="Forward"
      title="Forward (Alt+→)"
      disabled={!stepped(trace.history, 1)}
      onclick={() => trace.step(1)}
    >
      <ArrowRight size={15} />
    </button>
  </nav>
{/if}

<style>
  nav {
    position: sticky;
    top: 0;
    z-index: 1;
    display: flex;
    flex: none;
    align-self: end;
    height: 0;
    padding-inline-end: 10px;
    translate: 0 11px;
  }
  button:not(:hover) {
    background: var(--page);
  }
</style>
