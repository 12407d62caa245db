<!-- Says in every view that a time is selected, and clears it. -->
<script lang="ts">
  import X from '@lucide/svelte/icons/x';
  import { formatDuration } from '../../shared/text/format.ts';
  import { getTrace } from '../trace/trace.svelte.ts';
  import { lengthOf } from './scale.ts';
  import { formatRange } from './time-text.ts';

  const { navigation } = getTrace();
  const { range } = $derived(navigation);
</script>

{#if range}
  <section aria-label="Selected time" title="Views that have times show only this part of the run">
    <header>
      <strong class="clip">{formatDuration(lengthOf(range))} selected</strong>
      <button
        class="icon-button"
        aria-label="Clear the selected time"
        onclick={() => (navigation.range = null)}
      >
        <X size={13} />
      </button>
    </header>
    <p class="muted">{formatRange(range)}</p>
  </section>
{/if}

<style>
  section {
    margin-top: 12px;
    padding: 3px 3px 6px 10px;
    border: 1px solid var(--bar);
    border-radius: 6px;
    background: var(--raised);
    font-size: 12px;
    font-variant-numeric: tabular-nums;
  }
  header {
    display: flex;
    align-items: center;
    justify-content: space-between;
  }
</style>
