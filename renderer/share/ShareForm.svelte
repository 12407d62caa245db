<script lang="ts">
  import { EXPORT_FORMATS, type ExportFormat, type ExportOrder } from '../../shared/exports/formats.ts';
  import { formatBytes } from '../../shared/text/format.ts';
  import { graphChoices, graphTitle, isComparison } from '../../shared/flame/graph-title.ts';
  import type { Trace } from '../trace/trace.svelte.ts';
  import { Answer, messageOf } from '../ui/answer.svelte.ts';
  import Answered from '../ui/Answered.svelte';
  import Notice from '../ui/Notice.svelte';
  import Spinner from '../ui/Spinner.svelte';
  import ShareContents from './ShareContents.svelte';

  const PURPOSES: Partial<Record<ExportFormat, string>> = {
    stillframe: 'Every view and note. It needs Stillframe.',
    html: 'Notes, findings and graphs, for any browser.',
    csv: 'For a spreadsheet.',
  };

  interface Props {
    trace: Trace;
    /** With it, the form saves this table. */
    table?: () => Promise<ExportOrder['table']>;
    onclose: () => void;
  }
  const { trace, table, onclose }: Props = $props();
  const { commands } = $derived(trace);

  let format = $derived<ExportFormat>(table ? 'csv' : 'stillframe');
  let withValues = $state(false);
  let withSource = $state(false);
  let isSaving = $state(false);
  let failure = $derived<string | null>((void format, null));
  let saved = $derived<string | null>((void [format, withValues, withSource], null));

  const graph = $derived(trace.shownGraph);
  const graphText = $derived(
    graph &&
      [graphTitle(graph.tree, trace.samples.profiles.value ?? []), ...graphChoices(graph.tree)].join(' · '),
  );
  const formats = $derived(
    (Object.keys(EXPORT_FORMATS) as ExportFormat[]).filter(
      // Other profilers' formats have one weight for each stack, and so no comparison.
      (one) => one !== 'csv' && (one in PURPOSES || (graph && (one === 'svg' || !isComparison(graph.tree)))),
    ),
  );
  const canHaveSource = $derived(format === 'stillframe' || format === 'html');
  const sharing = $derived({ withValues, withSource: withSource && canHaveSource });
  const preview = new Answer(() => trace.source.sharePreview({ ...sharing }));

  async function save(): Promise<void> {
    [isSaving, failure, saved] = [true, null, null];
    try {
      await trace.notes.finish();
      const result = await commands.exportTrace(trace.tab.id, {
        format,
        ...sharing,
        ...graph,
        withOtherGraphs: true,
        table: await table?.(),
      });
      saved = result && `Saved ${result.file}, ${formatBytes(result.bytes)}.`;
    } catch (error) {
      failure = messageOf(error);
    }
    isSaving = false;
  }
</script>

<div class="form">
  <h2>{table ? 'Save this table' : 'Share this trace'}</h2>
  <div class="row">
    {#if !table}
      <select class="control" aria-label="Format" bind:value={format}>
        {#each formats as one (one)}<option value={one}>{EXPORT_FORMATS[one].title}</option>{/each}
      </select>
    {/if}
    <span class="muted">
      {PURPOSES[format] ?? `The flame graph that you saw last: ${graphText}.`}
    </span>
  </div>
  <Answered answer={preview}>
    {#snippet children(found)}<ShareContents preview={found} {format} {sharing} />{/snippet}
  </Answered>
  {#if preview.value?.hasValues || table}
    <label>
      <input type="checkbox" bind:checked={withValues} /> Add values
      <span class="muted">They may hold passwords and personal data.</span>
    </label>
  {/if}
  {#if canHaveSource}
    <label>
      <input type="checkbox" bind:checked={withSource} />
      {format === 'html' ? 'Add the source around findings' : 'Add whole source files'}
    </label>
  {/if}
  {#if failure !== null}<Notice tone="error">{failure}</Notice>{/if}
  <div class="row">
    <span class="status" role="status">
      {#if isSaving}<Spinner /> Saving…{:else}{saved}{/if}
    </span>
    <button class="control push" onclick={() => (isSaving ? commands.cancelExport(trace.tab.id) : onclose())}>
      {saved ? 'Close' : 'Cancel'}
    </button>
    <button class="control primary" disabled={isSaving} onclick={save}>Save…</button>
  </div>
</div>

<style>
  .form {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 12px;
  }
  .row,
  .status,
  label {
    display: flex;
    align-items: center;
    gap: 8px;
  }
  .status {
    overflow-wrap: anywhere;
  }
  input {
    margin: 0;
    accent-color: var(--accent-fill);
  }
</style>
