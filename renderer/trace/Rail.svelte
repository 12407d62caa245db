<script lang="ts">
  import type { TraceInfo } from '../../shared/contract.ts';
  import { formatBytes, formatCount, formatDuration, plural } from '../../shared/format.ts';
  import SelectedTime from '../timeline/SelectedTime.svelte';
  import type { View } from './navigation.svelte.ts';
  import { getTrace } from './trace.svelte.ts';

  interface Props {
    info: TraceInfo;
  }
  const { info }: Props = $props();
  const trace = getTrace();
  const { navigation } = trace;

  const moduleCount = $derived(trace.modules.value?.length ?? 0);
  const profileWeight = $derived(
    trace.samples.profile ? trace.samples.format(trace.samples.profile.total) : '',
  );
  const attention = $derived.by(() => {
    const [findings, warnings] = [trace.findings.value?.length ?? 0, trace.mainWarnings.length];
    if (findings > 0) return plural(findings, 'finding');
    return warnings > 0 ? plural(warnings, 'warning') : '';
  });

  // A restored view, or the end of a comparison, can lead to one that this trace does not have.
  $effect(() => {
    const has: Partial<Record<View, boolean>> = {
      timeline: info.hasTimeline,
      memory: info.hasHeap,
      profile: info.hasSamples,
      growth: Boolean(trace.tab.comparison),
    };
    if (has[navigation.view] === false)
      navigation.view = has.memory ? 'memory' : has.profile ? 'profile' : 'overview';
  });
</script>

{#snippet item(view: View, title: string, figure: string)}
  <button
    aria-current={navigation.view === view ? 'page' : undefined}
    onclick={() => (navigation.view = view)}
  >
    <span class="title">{title}</span>
    <span class="muted clip">{figure}</span>
  </button>
{/snippet}

<nav aria-label="Views">
  {@render item('overview', 'Overview', attention)}
  {#if trace.timeline.value}{@render item(
      'timeline',
      'Timeline',
      formatDuration(trace.timeline.value.duration),
    )}{/if}
  {#if info.hasSamples}{@render item('profile', 'Profile', profileWeight)}{/if}
  {#if info.threadCount > 0}{@render item('threads', 'Threads', formatCount(info.threadCount))}{/if}
  {#if info.heap}{@render item('memory', 'Memory', formatBytes(info.heap.bytes))}{/if}
  {#if trace.tab.comparison}{@render item('growth', info.hasHeap ? 'Growth' : 'Changes', '')}{/if}
  {#if moduleCount > 0}{@render item('modules', 'Modules', formatCount(moduleCount))}{/if}
  {@render item('notes', 'Notes', trace.notes.list.length > 0 ? formatCount(trace.notes.list.length) : '')}
  {@render item('sql', 'SQL', '')}
  <SelectedTime />
</nav>

<style>
  nav {
    flex: none;
    width: clamp(130px, 16vw, 188px);
    padding: 10px 8px;
    border-right: 1px solid var(--line);
    background: var(--chrome);
  }
  button {
    display: flex;
    align-items: center;
    justify-content: space-between;
    gap: 6px;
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
