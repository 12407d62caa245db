<script lang="ts">
  import { formatLocation } from '../../shared/text/format.ts';
  import ModuleDetails from '../modules/ModuleDetails.svelte';
  import InspectorNotes from '../notes/InspectorNotes.svelte';
  import SourcePanel from '../source/SourcePanel.svelte';
  import TimedDetails from '../timeline/TimedDetails.svelte';
  import type { Selection } from '../trace/selection.ts';
  import { getTrace } from '../trace/trace.svelte.ts';
  import FrameDetails from './FrameDetails.svelte';
  import Heading from './Heading.svelte';
  import HeapDetails from './HeapDetails.svelte';
  import HistoryButtons from './HistoryButtons.svelte';
  import NameDetails from './NameDetails.svelte';
  import ThreadDetails from './ThreadDetails.svelte';

  const trace = getTrace();
  const { subject, named, location, retainers, call, module, timed } = $derived<Partial<Selection>>(
    trace.selection ?? {},
  );
</script>

<aside class="fill" aria-label="Inspector">
  <HistoryButtons />
  {#if subject?.kind === 'thread'}
    <ThreadDetails thread={subject.thread} {location} />
  {:else if subject?.kind === 'frame'}
    <FrameDetails frame={subject.frame} {call} {location} />
  {:else if subject}
    <HeapDetails {subject} {location} {retainers} />
  {:else if timed}
    <TimedDetails {timed} />
  {:else if module}
    <ModuleDetails {module} />
  {:else if named}
    <NameDetails {named} />
  {:else if location}
    <Heading title={formatLocation(location)} fullTitle={location.file} facts={['Source line']} />
    <SourcePanel {location} lines={22} />
  {:else}
    <h2 class="unseen">Nothing is selected</h2>
    <p class="placeholder">Select something to see its details and its source.</p>
  {/if}
  {#if trace.navigation.view !== 'notes'}<InspectorNotes />{/if}
</aside>

<style>
  aside {
    position: relative;
    overflow: hidden auto;
  }
  /* Sections keep their height, and the inspector scrolls as a whole. */
  aside :global(.fill) {
    flex: none;
  }
</style>
