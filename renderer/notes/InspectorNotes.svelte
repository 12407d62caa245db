<!-- The notes on what is selected. They stay in view at the foot of the inspector. -->
<script lang="ts">
  import type { TimeRange } from '../../shared/contract.ts';
  import { sourceKey } from '../../shared/source/location.ts';
  import { getTrace } from '../trace/trace.svelte.ts';
  import { Answer } from '../ui/answer.svelte.ts';
  import Section from '../ui/Section.svelte';
  import NoteList from './NoteList.svelte';
  import type { PlacedNote } from './notes.svelte.ts';
  import { anchorOf, timeAnchor } from './selected-anchor.ts';

  const NEAR_LINES = 20;

  const trace = getTrace();
  const { notes, navigation } = trace;

  const range = $derived(
    navigation.view === 'timeline' || navigation.view === 'profile' ? navigation.range : null,
  );

  const selected = new Answer(async () => {
    const selection = trace.selection ?? { subject: null };
    const anchor = await anchorOf(trace.source, selection);
    const [{ subject, location, band }] = await trace.source.place([anchor]);
    const item = { subject: subject ?? selection.subject, location: selection.location ?? location, band };
    return { anchor, item };
  });
  const isOnTime = $derived(
    range !== null && (trace.isTimeChosen || selected.value?.anchor.kind === 'trace'),
  );

  const overlap = (one?: TimeRange | null, other?: TimeRange | null): boolean =>
    !!one && !!other && one.start <= other.end && other.start <= one.end;

  const shown = $derived.by(() => {
    if (!selected.value) return [];
    const { anchor: own, item } = selected.value;
    // Those on other lines of the source in view belong here too.
    const isNear = ({ anchor, placement: { location } }: PlacedNote): boolean =>
      anchor.kind === 'line' &&
      !!location &&
      !!item.location &&
      sourceKey(location) === sourceKey(item.location) &&
      Math.abs(location.line - item.location.line) <= NEAR_LINES;
    const isAlike = ({ anchor }: PlacedNote): boolean =>
      overlap(anchor.range, range) ||
      overlap(anchor.range, own.range) ||
      (anchor.kind === 'trace' && own.kind === 'trace' && !isOnTime) ||
      (anchor.kind === 'binary' && own.kind === 'binary' && anchor.names[0] === own.names[0]);
    return [...new Set([...notes.on(item), ...notes.list.filter((note) => isAlike(note) || isNear(note))])];
  });

  /** The selection may still be on its way. */
  let isWanted = $state(false);
  $effect(() => {
    if (!isWanted || selected.loading) return;
    isWanted = false;
    const anchor = range && isOnTime ? timeAnchor(range) : selected.value?.anchor;
    if (anchor) void notes.begin(anchor);
  });

  $effect(() => trace.offer(() => ({ note: () => (isWanted = true) })));
</script>

<div class="foot">
  <Section label="Notes">
    {#snippet action()}
      <button class="link" aria-keyshortcuts="N" onclick={() => (isWanted = true)}>
        {isOnTime ? 'Add note on the selected time' : 'Add note'} (N)
      </button>
    {/snippet}
    <div class="list"><NoteList {shown} /></div>
  </Section>
</div>

<style>
  .foot {
    position: sticky;
    bottom: 0;
    z-index: 2;
    flex: none;
    margin-top: auto;
    background: var(--page);
  }
  .list {
    max-height: 42vh;
    padding: 0 14px;
    overflow-y: auto;
  }
</style>
