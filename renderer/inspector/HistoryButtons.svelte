<!-- Back and forward through the links that were followed: by button, Alt+arrow or a mouse's side buttons. -->
<script lang="ts">
  import ArrowLeft from '@lucide/svelte/icons/arrow-left';
  import ArrowRight from '@lucide/svelte/icons/arrow-right';
  import { stepped } from '../trace/history.ts';
  import { getTrace } from '../trace/trace.svelte.ts';

  const STEPS: Partial<Record<string, 1 | -1>> = { ArrowLeft: -1, ArrowRight: 1, 3: -1, 4: 1 };

  const trace = getTrace();
  let element = $state<HTMLElement>();

  function step(event: Event, keyOrButton: string | number): void {
    const by = STEPS[keyOrButton];
    if (!by || !element?.checkVisibility()) return;
    event.preventDefault();
    trace.step(by);
  }

  function press(event: KeyboardEvent): void {
    // In a text field on macOS these keys move by words.
    const isArrow = event.key.startsWith('Arrow') && !(event.target instanceof HTMLInputElement);
    if (event.altKey && isArrow) step(event, event.key);
  }
</script>

<svelte:window onkeydown={press} onmouseup={(event) => step(event, event.button)} />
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
