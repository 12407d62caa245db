<script lang="ts">
  import type { TriageGroup } from '../../shared/contract/triage.ts';
  import { escapeControls } from '../../shared/text/controls.ts';
  import { baseName, formatLocation, formatShare, plural } from '../../shared/text/format.ts';
  import { groupSize } from '../../shared/text/triage.ts';
  import Prose from '../findings/Prose.svelte';
  import Name from '../ui/Name.svelte';

  interface Props {
    group: TriageGroup;
    /** The dumps of all groups. */
    total: number;
    onopen: (file: string) => unknown;
  }
  const { group, total, onopen }: Props = $props();
  const { example, files } = $derived(group);
  const id = $props.id();
  let showsFiles = $state(false);
  const printable = (text: string): string => text.split('\n').map(escapeControls).join('\n');
</script>

{#snippet link(file: string)}
  <button class="link" title={file} onclick={() => onopen(file)}>{baseName(file)}</button>
{/snippet}

<article aria-labelledby={id}>
  <h2 {id}><Prose text={group.title} /></h2>
  <p>{groupSize(group)} <span class="muted">({formatShare(files.length, total)})</span></p>
  {#if group.caveat}<p class="caveat">{group.caveat}</p>{/if}
  <p class="example">
    <span class="muted">{files.length > 1 ? 'For example' : 'File'}:</span>
    {@render link(example.file)}
  </p>
  {#if example.message !== null}
    <p><span class="muted">Message:</span> <code class="message">{printable(example.message)}</code></p>
  {/if}
  {#each example.stacks as { thread, frames, hasMore } (thread)}
    <p class="muted">{thread}</p>
    <ol aria-label={thread}>
      {#each frames as frame (frame)}
        <li>
          <span class="name">
            <Name of={frame} repeat={frame.repeat} note={frame.inlined ? 'inlined' : undefined} />
          </span>
          <span class="muted clip">{frame.location ? formatLocation(frame.location) : frame.module}</span>
        </li>
      {/each}
      {#if hasMore}<li class="muted">…</li>{/if}
    </ol>
  {/each}
  {#if files.length > 1}
    <details bind:open={showsFiles}>
      <summary>All {plural(files.length, 'file')}</summary>
      {#if showsFiles}
        <ul>
          {#each files as file (file)}<li>{@render link(file)}</li>{/each}
        </ul>
      {/if}
    </details>
  {/if}
</article>

<style>
  article {
    padding: 12px 16px;
    border: 1px solid var(--line);
    border-radius: 8px;
    background: var(--raised);
  }
  h2 {
    margin-bottom: 2px;
    font-size: 14px;
    font-weight: 600;
  }
  .message {
    display: inline-block;
    vertical-align: top;
    white-space: pre-wrap;
  }
  .caveat {
    color: var(--warning);
  }
  .example,
  details {
    margin-top: 8px;
  }
  ol,
  ul {
    margin: 2px 0;
    padding-inline-start: 14px;
    list-style: none;
  }
  ol li {
    display: grid;
    grid-template-columns: minmax(0, 3fr) minmax(0, 2fr);
    gap: 16px;
  }
  .name {
    display: flex;
  }
  ul {
    display: flex;
    flex-wrap: wrap;
    gap: 6px 16px;
  }
  summary {
    width: fit-content;
    cursor: pointer;
  }
</style>
