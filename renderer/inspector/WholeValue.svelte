<!-- Reads, copies and saves all of a string, a buffer or a big integer. -->
<script lang="ts">
  import { escapeInLines } from '../../shared/text/controls.ts';
  import { formatBytes, formatCount } from '../../shared/text/format.ts';
  import { getTrace } from '../trace/trace.svelte.ts';
  import { Answer, messageOf } from '../ui/answer.svelte.ts';
  import Answered from '../ui/Answered.svelte';
  import Dialog from '../ui/Dialog.svelte';

  const PAGE_CHARACTERS = 50_000;
  const MAX_COPIED_CHARACTERS = 10_000_000;

  interface Props {
    object: number;
  }
  const { object }: Props = $props();
  const trace = getTrace();
  const { source, commands } = trace;

  let open = $state(false);
  let isSaving = $state(false);
  let page = $derived((void object, 0));
  let outcome = $derived((void object, ''));
  const start = new Answer(() => source.valuePart({ object, offset: 0, limit: 0 }));
  const part = new Answer(() =>
    open ? source.valuePart({ object, offset: page * PAGE_CHARACTERS, limit: PAGE_CHARACTERS }) : undefined,
  );

  async function report(action: () => Promise<string[]>): Promise<void> {
    const asked = object;
    const sentences = await action().catch((error: unknown) => [messageOf(error)]);
    if (asked === object) outcome = sentences.join(' ');
  }

  async function copy(): Promise<string[]> {
    const whole = await source.valuePart({ object, offset: 0, limit: MAX_COPIED_CHARACTERS });
    if (!whole) return ['It could not be read from the original dump.'];
    if (whole.hasMore) return ['It is too long to copy. Save it instead.'];
    await commands.copyText(whole.text);
    return ['Copied.', ...whole.notes];
  }

  async function save(): Promise<string[]> {
    isSaving = true;
    const saved = await commands.saveValue(trace.tab.id, object).finally(() => (isSaving = false));
    return saved ? [`Saved ${saved.file} (${formatBytes(saved.bytes)}).`, ...saved.notes] : [];
  }
</script>

{#snippet actions(style: string)}
  <button class={style} onclick={() => report(copy)}>Copy</button>
  <button class={style} onclick={() => (isSaving ? commands.cancelExport(trace.tab.id) : report(save))}>
    {isSaving ? 'Cancel saving' : 'Save…'}
  </button>
{/snippet}

{#if start.value}
  <div class="aside row" role="group" aria-label="Whole value">
    <button class="link" onclick={() => (open = true)}>Read whole</button>
    {@render actions('link')}
  </div>
  {#if outcome && !open}<p class="aside muted" role="status">{outcome}</p>{/if}
{/if}

<Dialog label="Value" width={820} bind:open>
  <h2>Value</h2>
  <Answered answer={part}>
    {#snippet children(shown)}
      {#key shown}
        <textarea readonly aria-label="Text" value={escapeInLines(shown?.text.replaceAll('\r\n', '\n') ?? '')}
        ></textarea>
      {/key}
      {#each shown?.notes ?? [] as note (note)}<p class="muted">{note}</p>{/each}
    {/snippet}
  </Answered>
  <p role="status">{outcome}</p>
  <footer class="row">
    {#if page > 0 || part.value?.hasMore}
      <button class="control" disabled={page === 0} onclick={() => page--}>Previous</button>
      <button class="control" disabled={part.loading || !part.value?.hasMore} onclick={() => page++}>
        Next
      </button>
      <span class="muted">Page {formatCount(page + 1)}</span>
    {/if}
    <span class="push"></span>
    {@render actions('control')}
    <button class="control primary" onclick={() => (open = false)}>Close</button>
  </footer>
</Dialog>

<style>
  .row {
    display: flex;
    align-items: center;
    gap: 12px;
  }
  footer.row {
    gap: 8px;
    margin-top: 12px;
  }
  textarea {
    width: 100%;
    height: 50vh;
    margin: 10px 0 6px;
    padding: 8px 10px;
    border: 1px solid var(--line);
    border-radius: 6px;
    background: var(--chrome);
    color: inherit;
    font: 12px/1.5 var(--mono);
    resize: none;
  }
</style>
