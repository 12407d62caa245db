<script lang="ts">
  import type { TraceInfo } from '../../shared/contract.ts';
  import { formatBytes, formatCount, plural } from '../../shared/format.ts';
  import { getTrace, type View } from './trace.svelte.ts';

  interface Props {
    info: TraceInfo;
  }
  const { info }: Props = $props();
  const trace = getTrace();
</script>

{#snippet item(view: View, title: string, figure: string)}
  <button aria-current={trace.view === view ? 'page' : undefined} onclick={() => (trace.view = view)}>
    <span class="title">{title}</span>
    <span class="muted">{figure}</span>
  </button>
{/snippet}

<nav aria-label="Views">
  {@render item(
    'overview',
    'Overview',
    info.warnings.length > 0 ? plural(info.warnings.length, 'warning') : '',
  )}
  {#if info.threadCount > 0}{@render item('threads', 'Threads', formatCount(info.threadCount))}{/if}
  {#if info.heap}{@render item('memory', 'Memory', formatBytes(info.heap.bytes))}{/if}
</nav>

<style>
  nav {
    flex: 0 0 clamp(180px, 13vw, 188px);
    padding: 10px 8px;
    border-right: 1px solid var(--line);
    background: var(--chrome);
  }
  button {
    display: flex;
    align-items: center;
    justify-content: space-between;
    width: 100%;
    height: 31px;
    padding: 0 10px;
    border-radius: 6px;
    white-space: nowrap;
  }
  button:hover {
    background: var(--hover);
  }
  button[aria-current] {
    background: var(--accent-wash);
  }
  [aria-current] .title {
    color: var(--accent);
    font-weight: 600;
  }
</style>
