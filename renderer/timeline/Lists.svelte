<!-- The chart's figures as tables, all of them for the selected time. -->
<script lang="ts">
  import type { TimelineOverview } from '../../shared/contract.ts';
  import { getTrace } from '../trace/trace.svelte.ts';
  import type { ViewState } from '../trace/view-state.ts';
  import SearchBox from '../ui/SearchBox.svelte';
  import Segmented from '../ui/Segmented.svelte';
  import type { BandChoice } from './band-choice.svelte.ts';
  import BandTable from './BandTable.svelte';
  import EventTable from './EventTable.svelte';
  import PauseTables from './PauseTables.svelte';
  import TrackTable from './TrackTable.svelte';
  import type { Viewport } from './viewport.svelte.ts';

  /** Lists follow a drag this often. Sooner would only make them flicker. */
  const FOLLOW_MS = 60;

  type Tab = ViewState['timeline']['tab'];

  interface Props {
    timeline: TimelineOverview;
    viewport: Viewport;
    choice: BandChoice;
  }
  const { timeline, viewport, choice }: Props = $props();
  const { navigation } = getTrace();
  const saved = $derived(navigation.timeline);

  const tabs = $derived.by(() => {
    const all: [Tab, string, boolean][] = [
      ['bands', 'Bands', timeline.heapProfile !== null],
      ['pauses', 'Pauses', timeline.pauses > 0],
      ['tracks', 'Tracks', timeline.tracks.length > 0],
      ['events', 'Events', timeline.eventKinds.length > 0 || timeline.heapProfile === null],
    ];
    return all.filter(([, , exists]) => exists).map(([tab, title]): [Tab, string] => [tab, title]);
  });
  const tab = $derived(tabs.some(([name]) => name === saved.tab) ? saved.tab : tabs[0][0]);

  let range = $state.raw($state.snapshot(navigation.range) ?? undefined);
  $effect(() => {
    const wanted = $state.snapshot(navigation.range) ?? undefined;
    const timer = setTimeout(() => {
      if (wanted?.start !== range?.start || wanted?.end !== range?.end) range = wanted;
    }, FOLLOW_MS);
    return () => clearTimeout(timer);
  });
</script>

<div class="toolbar">
  <Segmented label="Timeline list" options={tabs} bind:value={() => tab, (chosen) => (saved.tab = chosen)} />
  <span class="push"></span>
  {#if tab === 'bands'}
    <SearchBox label="Filter by name or file" bind:value={saved.bandSearch} />
  {:else if tab === 'events'}
    <select class="control" aria-label="Kind of event" bind:value={saved.eventKind}>
      <option value={null}>All kinds</option>
      {#each timeline.eventKinds.map(({ name }) => name).sort() as name, index (index)}
        <option>{name}</option>
      {/each}
    </select>
    {#if timeline.tracks.length > 1}
      <select class="control" aria-label="Track" bind:value={saved.eventTrack}>
        <option value={null}>All tracks</option>
        {#each timeline.tracks as { track, name } (track)}<option value={name}>{name}</option>{/each}
      </select>
    {/if}
    <SearchBox label="Search events" bind:value={saved.eventSearch} />
  {/if}
</div>
{#if tab === 'bands'}
  <BandTable {range} {choice} peak={timeline.heapProfile?.peak ?? 0} />
{:else if tab === 'pauses'}
  <PauseTables {range} {timeline} {viewport} />
{:else if tab === 'tracks'}
  <TrackTable {range} tracks={timeline.tracks} />
{:else}
  <EventTable {range} {timeline} {viewport} />
{/if}

<style>
  select {
    flex: 0 1 150px;
    min-width: 70px;
    text-overflow: ellipsis;
  }
</style>
