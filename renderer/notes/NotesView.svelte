<!-- Every note, as a report. -->
<script lang="ts">
  import { baseName } from '../../shared/text/format.ts';
  import {
    MAX_AUTHOR_CHARACTERS,
    mergeSentence,
    UNPROVEN_HINT,
    WHOLE_TRACE,
  } from '../../shared/notes/notes.ts';
  import { getTrace } from '../trace/trace.svelte.ts';
  import { messageOf } from '../ui/answer.svelte.ts';
  import Notice from '../ui/Notice.svelte';
  import NoteList from './NoteList.svelte';
  import NoteSource from './NoteSource.svelte';

  const trace = getTrace();
  const { notes, commands } = trace;
  const name = $derived(baseName(trace.tab.file));
  let outcome = $state('');
  let failure = $state<string | null>(null);

  async function attempt(action: () => Promise<string>): Promise<void> {
    [outcome, failure] = ['', null];
    try {
      outcome = await action();
    } catch (error) {
      failure = messageOf(error);
    }
  }

  async function copy(): Promise<string> {
    await notes.finish();
    await commands.copyText(await trace.source.notesMarkdown());
    return 'Copied as Markdown.';
  }

  async function merge(): Promise<string> {
    const report = await commands.mergeNotes(trace.tab.id);
    return report ? mergeSentence(report) : '';
  }
</script>

<div class="toolbar">
  <button class="control" onclick={() => notes.begin(WHOLE_TRACE)}>Add note</button>
  <button class="control" disabled={notes.list.length === 0} onclick={() => attempt(copy)}>
    Copy as Markdown
  </button>
  <button class="control" onclick={() => attempt(merge)}>Merge a returned copy…</button>
  <label class="push muted">
    Writing as
    <input
      class="control"
      maxlength={MAX_AUTHOR_CHARACTERS}
      value={notes.answer.value?.author}
      onchange={({ currentTarget }) => commands.setAuthor(currentTarget.value)}
    />
  </label>
</div>
<div class="page">
  <h2>Notes on {name}</h2>
  <p class="muted" role="status">{outcome}</p>
  {#if (failure ?? notes.answer.error) !== null}<Notice tone="error">
      {failure ?? notes.answer.error}
    </Notice>{/if}
  {#if notes.answer.value?.hasUnproven && notes.list.length > 0}<Notice>{UNPROVEN_HINT}</Notice>{/if}
  {#if notes.list.length === 0 && !notes.draft}
    <p class="muted">
      None yet. Select anything and press N, or click a line number in the source. A note keeps the view that
      you wrote it in, and Share sends it along.
    </p>
  {/if}
  <NoteList shown={notes.list}>
    {#snippet below({ placement: { location } })}{#if location}<NoteSource {location} />{/if}{/snippet}
  </NoteList>
</div>

<style>
  label {
    display: flex;
    align-items: center;
    gap: 8px;
    white-space: nowrap;
  }
  input {
    width: 150px;
    color: var(--text);
  }
  .page {
    display: grid;
    grid-template-columns: minmax(0, 820px);
    align-content: start;
    gap: 8px;
    padding: 18px 22px;
    overflow-y: auto;
  }
  h2 {
    font-size: 18px;
    font-weight: 600;
    overflow-wrap: anywhere;
  }
</style>
