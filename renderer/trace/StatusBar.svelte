<script lang="ts">
  import type { TraceInfo } from '../../shared/contract.ts';
  import { formatShare } from '../../shared/format.ts';
  import SourceSettings from '../source/SourceSettings.svelte';
  import AttachLog from '../timeline/AttachLog.svelte';

  interface Props {
    info: TraceInfo;
  }
  const { info }: Props = $props();

  const coverage = $derived(
    info.heap?.bytesWithSource
      ? [`source lines for ${formatShare(info.heap.bytesWithSource, info.heap.bytes)} of bytes`]
      : [],
  );
</script>

<footer>
  <span class="clip">{[...info.facts, ...coverage].join(' · ')}</span>
  <span class="push"></span>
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
</style>
