<!-- What would go, and what would not. -->
<script lang="ts">
  import type { SharePreview, Sharing } from '../../shared/contract.ts';
  import type { ExportFormat } from '../../shared/exports/formats.ts';
  import { formatCount, plural } from '../../shared/text/format.ts';

  interface Props {
    preview: SharePreview;
    format: ExportFormat;
    sharing: Sharing;
  }
  const { preview, format, sharing }: Props = $props();
  const { threads, objects, samples, events, notes, authors, sources, threadLabels, threadLabelCount } =
    $derived(preview);

  const hasNotes = $derived(format === 'stillframe' || format === 'html');
  const counts = $derived(
    Object.entries({ thread: threads, object: objects, sample: samples, event: events })
      .filter(([, count]) => count > 0)
      .map(([noun, count]) => plural(count, noun))
      .join(', '),
  );
  const structure = $derived(
    {
      stillframe: `Structure, sizes and addresses: ${counts}`,
      html: 'Findings, graphs and retainer paths',
      csv: 'The table',
    }[format as string] ?? 'The flame graph',
  );
</script>

{#snippet listed(title: string, items: string[], count = items.length)}
  <li>
    <details>
      <summary>{title}</summary>
      <div>
        {#each items as item, at (at)}<code>{item}</code>{/each}
        {#if count > items.length}<span class="muted">and {formatCount(count - items.length)} more</span>{/if}
      </div>
    </details>
  </li>
{/snippet}

<div class="columns">
  <section aria-label="Goes">
    <h3 class="caption">Goes</h3>
    <ul>
      <li>{structure}</li>
      <li>Names of functions, types, fields and files</li>
      {#if threadLabels.length > 0}{@render listed(
          `${plural(threadLabelCount, 'thread name')}${threadLabelCount > threadLabels.length ? `; the first ${threadLabels.length} are listed` : ''}`,
          threadLabels,
          threadLabelCount,
        )}{/if}
      {#if hasNotes && notes > 0}<li>{plural(notes, 'note')} by {authors.join(', ')}</li>{/if}
      {#if hasNotes && sources.length > 0}
        {@render listed(
          `${sharing.withSource ? '' : 'Lines around notes, from '}${plural(sources.length, 'source file')}`,
          sources.map(({ file, lines }) =>
            lines ? `${file}: ${lines.map((range) => range.join('–')).join(', ')}` : file,
          ),
        )}
      {/if}
      {#if sharing.withValues}<li class="risky">Values: strings, keys, messages and arguments</li>{/if}
    </ul>
  </section>
  <section aria-label="Stays">
    <h3 class="caption">Stays here</h3>
    <ul>
      <li>The dump, the program and registers</li>
      {#if !sharing.withValues}
        <li>Memory contents, strings and keys</li>
        <li>Environment, arguments and messages</li>
        <li>Hosts, addresses and tokens in names</li>
      {/if}
      <li>The folders above your project</li>
      {#if !hasNotes}<li>Notes and source</li>{:else if !sharing.withSource}<li>
          {sources.length > 0 ? 'All other source' : 'Source'}
        </li>{/if}
    </ul>
  </section>
</div>

<style>
  .columns {
    display: grid;
    grid-template-columns: minmax(0, 1.15fr) minmax(0, 1fr);
    gap: 16px;
    padding: 12px 14px;
    border-radius: 8px;
    background: var(--chrome);
  }
  ul {
    display: grid;
    gap: 7px;
    margin-top: 6px;
    line-height: 1.3;
    list-style: none;
    overflow-wrap: anywhere;
  }
  summary {
    cursor: pointer;
  }
  details div {
    display: grid;
    max-height: 110px;
    padding: 2px 0 2px 13px;
    overflow-y: auto;
  }
  .risky {
    color: var(--warning);
    font-weight: 600;
  }
</style>
