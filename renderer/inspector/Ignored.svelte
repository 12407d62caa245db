<!-- The retainers that the user pretends are gone, and what would follow from that. -->
<script lang="ts">
  import X from '@lucide/svelte/icons/x';
  import type { HeapSubject, RetainerRow } from '../../shared/contract.ts';
  import { formatBytes, formatCount, plural } from '../../shared/text/format.ts';
  import { getTrace } from '../trace/trace.svelte.ts';
  import { Answer } from '../ui/answer.svelte.ts';
  import Answered from '../ui/Answered.svelte';
  import { shortName, times } from '../ui/names.ts';

  interface Props {
    subject: HeapSubject;
    /** The selected row of the retainer tree. */
    candidate: RetainerRow | undefined;
    ignored: RetainerRow[];
  }
  let { subject, candidate, ignored = $bindable() }: Props = $props();
  const trace = getTrace();

  const answer = new Answer(() =>
    ignored.length > 0
      ? trace.source.without({ subject, ignore: ignored.map((row) => row.subject) })
      : undefined,
  );
</script>

<div class="aside chips">
  <button
    class="control"
    disabled={!candidate}
    onclick={() => candidate && (ignored = [...ignored, candidate])}
  >
    Ignore this retainer
  </button>
  {#each ignored as row (row)}
    <button
      class="chip"
      aria-label="Stop ignoring {row.name}"
      title="Stop ignoring {row.fullName}"
      onclick={() => (ignored = ignored.filter((other) => other !== row))}
    >
      <s class="clip">{shortName(row)}{times(row.count)}</s><X size={12} />
    </button>
  {:else}
    <span class="muted">{candidate ? 'See what else holds it.' : 'Select a row first.'}</span>
  {/each}
</div>
<Answered {answer}>
  {#snippet children({ stillAlive, count, freedBytes })}
    <p class="aside" role="status">
      <strong>{formatCount(stillAlive)}</strong> of {plural(count, 'object')} would remain, and
      <strong>{formatBytes(freedBytes)}</strong> would be freed.
    </p>
  {/snippet}
</Answered>

<style>
  .chips {
    display: flex;
    flex-wrap: wrap;
    align-items: center;
    gap: 6px 8px;
    padding-top: 8px;
  }
  .control,
  .chip {
    height: 24px;
  }
  .chip {
    display: flex;
    align-items: center;
    gap: 4px;
    max-width: 100%;
    padding: 0 6px 0 10px;
    border-radius: 12px;
    background: var(--accent-wash);
    color: var(--accent);
  }
</style>
