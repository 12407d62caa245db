<!-- The notes on what is selected. They stay in view at the foot of the inspector. -->
<script lang="ts">
  import { type Anchor, WHOLE_TRACE } from '../../shared/notes.ts';
  import { sourceKey } from '../../shared/source.ts';
  import { getTrace } from '../trace/trace.svelte.ts';
  import { Answer } from '../ui/answer.svelte.ts';
  import Section from '../ui/Section.svelte';
  import NoteList from './NoteList.svelte';
  import type { PlacedNote } from './notes.svelte.ts';

  const NEAR_LINES = 20;

  const trace = getTrace();
  const { notes, navigation } = trace;

  const selected = new Answer(async () => {
    const { subject, location } = trace.selection ?? {};
    const { range } = $state.snapshot({ range: navigation.range });
    const isTimed = navigation.view === 'timeline' || navigation.view === 'profile';
    let anchor: Anchor = WHOLE_TRACE;
    if (range && isTimed && (!subject || navigation.view === 'timeline'))
      anchor = { ...anchor, kind: 'range', range };
    else if (subject) anchor = await trace.source.anchorOf(subject);
    else if (location) anchor = { ...anchor, kind: 'line', location };
    const [placement] = await trace.source.place([anchor]);
    return {
      anchor,
      item: { subject: placement.subject, location: location ?? placement.location },
    };
  });
  const shown = $derived.by(() => {
    const { anchor, item } = selected.value ?? {};
    if (anchor?.kind === 'trace') return notes.list.filter((note) => note.anchor.kind === 'trace');
    const range = anchor?.range;
    if (range)
      return notes.list.filter(
        ({ anchor }) => anchor.range && anchor.range.start <= range.end && range.start <= anchor.range.end,
      );
    // Those on other lines of the source in view belong here too.
    const isNear = ({ anchor, placement: { location } }: PlacedNote): boolean =>
      anchor.kind === 'line' &&
      !!location &&
      !!item?.location &&
      sourceKey(location) === sourceKey(item.location) &&
      Math.abs(location.line - item.location.line) <= NEAR_LINES;
    return item ? [...new Set([...notes.on(item), ...notes.list.filter(isNear)])] : [];
  });

  /** The selection may still be on its way. */
  let isWanted = $state(false);
  $effect(() => {
    if (!isWanted || selected.loading) return;
    isWanted = false;
    if (selected.value) void notes.begin(selected.value.anchor);
  });

  $effect(() => trace.offer(() => ({ note: () => (isWanted = true) })));
</script>

<div class="foot">
  <Section label="Notes">
    {#snippet action()}
      <button class="link" aria-keyshortcuts="N" onclick={() => (isWanted = true)}>Add note (N)</button>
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
