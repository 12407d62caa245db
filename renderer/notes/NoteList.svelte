<!-- Some notes, with the editor for the one that is being written. -->
<script lang="ts">
  import Pencil from '@lucide/svelte/icons/pencil';
  import Reply from '@lucide/svelte/icons/reply';
  import Trash from '@lucide/svelte/icons/trash-2';
  import type { Snippet } from 'svelte';
  import { getTrace } from '../trace/trace.svelte.ts';
  import Markdown from './Markdown.svelte';
  import NoteCard from './NoteCard.svelte';
  import NoteEditor from './NoteEditor.svelte';
  import type { PlacedNote } from './notes.svelte.ts';

  interface Props {
    shown: PlacedNote[];
    below?: Snippet<[PlacedNote]>;
  }
  const { shown, below }: Props = $props();
  const trace = getTrace();
  const { notes } = trace;
  const { draft } = $derived(notes);
  const others = $derived(shown.filter(({ id }) => id !== draft?.id));
</script>

<div class="notes">
  {#if draft}{#key draft}<NoteEditor {draft} />{/key}{/if}
  {#if notes.deleted !== null}
    <p class="muted" role="status">
      Note deleted. <button class="link" onclick={() => notes.undoRemove()}>Undo</button>
    </p>
  {/if}
  {#each others as note (note.id)}
    <NoteCard {note} placement={note.placement} onshow={() => notes.show(note.id)}>
      {#snippet actions()}
        <button class="icon-button" aria-label="Reply" title="Reply" onclick={() => notes.reply(note)}>
          <Reply size={13} />
        </button>
        <button class="icon-button" aria-label="Edit note" title="Edit" onclick={() => notes.edit(note)}>
          <Pencil size={13} />
        </button>
        <button
          class="icon-button"
          aria-label="Delete note"
          title="Delete"
          onclick={() => notes.remove(note.id)}
        >
          <Trash size={13} />
        </button>
      {/snippet}
      <Markdown text={note.text} onlink={(url) => trace.commands.openLink(url)} />
      {@render below?.(note)}
    </NoteCard>
  {/each}
</div>

<style>
  .notes {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 8px;
  }
</style>
