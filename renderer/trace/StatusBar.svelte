<script lang="ts">
  import type { TraceInfo } from '../../shared/contract.ts';
  import { formatShare } from '../../shared/text/format.ts';
  import type { Connection } from '../shell/connection.svelte.ts';
  import SourceSettings from '../source/SourceSettings.svelte';
  import AttachLog from '../timeline/AttachLog.svelte';
  import Spinner from '../ui/Spinner.svelte';

  interface Props {
    info: TraceInfo;
    line: Connection;
  }
  const { info, line }: Props = $props();

  const coverage = $derived(
    info.heap?.bytesWithSource
      ? [`${formatShare(info.heap.bytesWithSource, info.heap.bytes)} of the heap is from a known line`]
      : [],
  );
</script>

<footer>
  <span class="clip">{[...info.facts, ...coverage].join(' · ')}</span>
  <span class="push"></span>
  {#if line.isSlow}
    <span class="working">
      <Spinner /> Working…
      <button class="link" aria-label="Cancel the query" onclick={() => line.cancel()}>Cancel</button>
    </span>
  {/if}
  <AttachLog />
  <SourceSettings title="Source folders…" />
</footer>

<style>
  footer {
    display: flex;
    flex: none;
    align-items: center;
    justify-content: space-between;
    gap: 16px;
    height: 26px;
    padding: 0 12px;
    border-top: 1px solid var(--line);
    background: var(--chrome);
    color: var(--muted);
    font-size: 12px;
  }
  .working {
    display: flex;
    flex: none;
    align-items: center;
    gap: 8px;
  }
</style>
