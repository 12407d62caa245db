<script lang="ts">
  import type { Snippet } from 'svelte';
  import { ACTIONS } from '../../shared/desktop/actions.ts';
  import type { TabState } from '../../shared/desktop/commands.ts';
  import Growth from '../growth/Growth.svelte';
  import Inspector from '../inspector/Inspector.svelte';
  import Memory from '../memory/Memory.svelte';
  import Modules from '../modules/Modules.svelte';
  import MergeOffer from '../notes/MergeOffer.svelte';
  import NotesView from '../notes/NotesView.svelte';
  import Overview from '../overview/Overview.svelte';
  import ProfileView from '../profile/ProfileView.svelte';
  import type { Connection } from '../shell/connection.svelte.ts';
  import type { Desktop } from '../shell/desktop.svelte.ts';
  import ShareDialog from '../share/ShareDialog.svelte';
  import SqlView from '../sql/SqlView.svelte';
  import Threads from '../threads/Threads.svelte';
  import Timeline from '../timeline/Timeline.svelte';
  import Answered from '../ui/Answered.svelte';
  import { setHost } from '../ui/host.ts';
  import Kept from '../ui/Kept.svelte';
  import Split from '../ui/Split.svelte';
  import { hostOf } from './host-of.ts';
  import type { Navigation } from './navigation.svelte.ts';
  import NeedsStage from './NeedsStage.svelte';
  import Rail from './Rail.svelte';
  import StatusBar from './StatusBar.svelte';
  import { setTrace, Trace } from './trace.svelte.ts';

  interface Props {
    /** Fixed for the life of the component. */
    line: Connection;
    desktop: Desktop;
    navigation: Navigation;
    tab: TabState;
    activity: Snippet;
  }
  const { line, desktop, navigation, tab, activity }: Props = $props();

  // svelte-ignore state_referenced_locally
  const trace = setTrace(new Trace(line.source, desktop.commands, navigation, () => tab));
  setHost(hostOf(trace));
  const { id } = $derived(tab);
  const comparisonId = $derived(tab.comparison?.id);

  $effect(() => {
    const tabId = id;
    desktop.traces.set(tabId, trace);
    return () => desktop.traces.delete(tabId);
  });
</script>

<svelte:window onpointerdowncapture={() => trace.unpin()} onkeydowncapture={() => trace.unpin()} />

<Answered answer={trace.info}>
  {#snippet children(info)}
    <div class="body">
      <Rail {info} />
      <Split label="Inspector width" direction="horizontal" firstPercent={66}>
        {#snippet first()}
          <main class="fill" tabindex="-1">
            {#if navigation.view !== 'overview'}<h1 class="unseen">{ACTIONS[navigation.view].title}</h1>{/if}
            <MergeOffer />
            <Kept shown={navigation.view === 'overview'}><Overview {info} /></Kept>
            <!-- Not kept: all its state is in `navigation`, and hidden it would only follow the range for nothing. -->
            {#if navigation.view === 'profile' && trace.samples.profile}<ProfileView
                profile={trace.samples.profile}
              />{/if}
            {#if navigation.view === 'timeline'}
              <Answered answer={trace.timeline}>
                {#snippet children(timeline)}<Timeline {timeline} />{/snippet}
              </Answered>
            {/if}
            <Kept shown={navigation.view === 'threads'}><Threads {info} /></Kept>
            <Kept shown={navigation.view === 'memory'}>
              <NeedsStage stage="census"><Memory /></NeedsStage>
            </Kept>
            <Kept shown={navigation.view === 'modules'}><Modules /></Kept>
            {#if navigation.view === 'notes'}<NotesView />{/if}
            <Kept shown={navigation.view === 'sql'}><SqlView /></Kept>
            {#key comparisonId}
              <Kept shown={navigation.view === 'growth'}>
                {#if tab.comparison}<Growth comparison={tab.comparison} />{/if}
              </Kept>
            {/key}
          </main>
        {/snippet}
        {#snippet second()}<Inspector />{/snippet}
      </Split>
    </div>
  {/snippet}
</Answered>
<ShareDialog />
{@render activity()}
{#if trace.info.value}<StatusBar info={trace.info.value} {line} />{/if}

<style>
  .body {
    display: flex;
    flex: 1;
    min-height: 0;
  }
</style>
