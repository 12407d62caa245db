<!-- Shows that a row has notes. -->
<script lang="ts">
  import StickyNote from '@lucide/svelte/icons/sticky-note';
  import { plural } from '../../shared/text/format.ts';
  import type { Markable } from '../../shared/notes/marks.ts';
  import { getHost } from './host.ts';

  const SHOWN_CHARACTERS = 300;

  interface Props {
    of: Markable[];
  }
  const { of }: Props = $props();
  const host = getHost();
  const notes = $derived(of.flatMap((item) => host?.notesOn(item) ?? []));
</script>

{#if notes.length > 0}
  <span role="img" aria-label={plural(notes.length, 'note')} title={notes[0].text.slice(0, SHOWN_CHARACTERS)}>
    <StickyNote size={12} />
  </span>
{/if}

<style>
  span {
    display: inline-flex;
    flex: none;
    margin-inline-start: 5px;
    color: var(--accent);
  }
</style>
