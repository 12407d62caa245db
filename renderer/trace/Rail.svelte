<script lang="ts">
  import { ACTIONS } from '../../shared/desktop/actions.ts';
  import type { TraceInfo } from '../../shared/contract.ts';
  import { findingCount } from '../../shared/text/findings.ts';
  import { formatBytes, formatCount, formatDuration, plural } from '../../shared/text/format.ts';
  import { focusView } from '../shell/panes.ts';
  import SelectedTime from '../timeline/SelectedTime.svelte';
  import { keysOf } from '../ui/keys.ts';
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
    const [findings, warnings] = [findingCount(trace.findings.value ?? []), trace.mainWarnings.length];
    if (findings > 0) return plural(findings, 'finding');
    return warnings > 0 ? plural(warnings, 'warning') : '';
  });

  /** The figure beside each view's name, or false if this trace does not have the view. */
  const figures: Record<View, string | false> = $derived({
    overview: attention,
    timeline: info.hasTimeline && (trace.timeline.value ? formatDuration(trace.timeline.value.duration) : ''),
    profile: info.hasSamples && profileWeight,
    threads: info.threadCount > 0 && formatCount(info.threadCount),
    memory: info.hasHeap && (info.heap ? formatBytes(trace.graphBytes) : ''),
    growth: trace.tab.comparison !== null && '',
    modules: moduleCount > 0 && formatCount(moduleCount),
    notes: trace.notes.list.length > 0 ? formatCount(trace.notes.list.length) : '',
    sql: '',
  });
  const views = $derived((Object.keys(figures) as View[]).filter((view) => figures[view] !== false));

  function titleOf(view: View): string {
    return view !== 'growth' ? ACTIONS[view].title : info.hasHeap ? 'Growth' : 'Changes';
  }

  function enter(view: View): void {
    navigation.view = view;
    void focusView();
  }

  $effect(() => trace.offer(() => Object.fromEntries(views.map((view) => [view, () => enter(view)]))));

  // A restored view, or the end of a comparison, can lead to one that this trace does not have.
  // Modules arrive later than the rest.
  $effect(() => {
    if (navigation.view === 'modules' || views.includes(navigation.view)) return;
    navigation.view = info.hasHeap ? 'memory' : info.hasSamples ? 'profile' : 'overview';
  });
</script>

<nav aria-label="Views">
  {#each views as view (view)}
    <button
      aria-current={navigation.view === view ? 'page' : undefined}
      title={keysOf(view)}
      onclick={() => (navigation.view = view)}
    >
      <span class="title">{titleOf(view)}</span>
      <span class="muted clip">{figures[view]}</span>
    </button>
  {/each}
  <SelectedTime />
</nav>

<style>
  nav {
    flex: none;
    width: clamp(130px, 14.5vw, 188px);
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
