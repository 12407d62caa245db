<script lang="ts">
  import { anchorTitle, MAX_NOTE_CHARACTERS } from '../../shared/notes/notes.ts';
  import { getTrace } from '../trace/trace.svelte.ts';
  import Notice from '../ui/Notice.svelte';
  import type { Draft } from './draft.svelte.ts';

  interface Props {
    draft: Draft;
  }
  const { draft }: Props = $props();
  const { notes } = getTrace();
  const status = $derived(
    draft.text.trim() === '' ? 'Markdown' : draft.text === draft.saved ? 'Saved' : 'Saving…',
  );

  function type(text: string): void {
    draft.text = text;
    void draft.save();
  }

  function press(event: KeyboardEvent): void {
    if (event.key !== 'Escape' && !(event.key === 'Enter' && (event.ctrlKey || event.metaKey))) return;
    event.preventDefault();
    void notes.finish();
  }

  /** Gives the focus back when it closes, so that the keyboard goes on where it was. */
  function takeFocus(field: HTMLElement): () => void {
    const before = document.activeElement;
    field.focus();
    return () => void (before instanceof HTMLElement && before.focus());
  }
</script>

<div class="editor">
  <strong class="clip">{anchorTitle(draft.start.anchor)}</strong>
  <textarea
    aria-label="Note"
    maxlength={MAX_NOTE_CHARACTERS}
    bind:value={() => draft.text, type}
    onkeydown={press}
    {@attach takeFocus}></textarea>
  {#if draft.error !== null}<Notice tone="error">Not saved: {draft.error}</Notice>{/if}
  <footer>
    <span class="muted" role="status">{draft.error === null ? status : ''}</span>
    <button class="control push" onclick={() => notes.finish()}>
      {draft.error === null ? 'Done' : 'Try again'}
    </button>
  </footer>
</div>

<style>
  .editor {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 6px;
  }
  textarea {
    min-height: 64px;
    max-height: 30vh;
    padding: 7px 10px;
    border: 1px solid var(--line);
    border-radius: 6px;
    background: var(--raised);
    color: inherit;
    font: inherit;
    resize: none;
    field-sizing: content;
  }
  footer {
    display: flex;
    align-items: center;
    font-size: 12px;
  }
</style>
