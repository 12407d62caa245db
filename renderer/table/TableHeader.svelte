<script lang="ts" generics="Row">
  import Download from '@lucide/svelte/icons/download';
  import type { Column } from './column.ts';

  interface Props {
    columns: Column<Row>[];
    onsave?: () => void;
  }
  const { columns, onsave }: Props = $props();
</script>

<div role="row" aria-rowindex={1}>
  {#each columns as { title, hint, figures, sort }, index (index)}
    <span
      class={['clip', { figures }]}
      role="columnheader"
      title={hint}
      aria-sort={sort?.active ? sort.order : undefined}
    >
      {#if sort}
        <button onclick={sort.choose}>
          {title}{sort.active ? (sort.order === 'ascending' ? ' ↑' : ' ↓') : ''}
        </button>
      {:else}
        {title}
      {/if}
      {#if index === 0 && onsave}
        <button class="save" aria-label="Save as CSV" title="Save as CSV…" onclick={onsave}>
          <Download size={12} />
        </button>
      {/if}
    </span>
  {/each}
</div>

<style>
  div {
    position: sticky;
    top: 0;
    z-index: 1;
    display: grid;
    grid-template-columns: var(--columns);
    align-items: center;
    gap: 12px;
    height: var(--row-height);
    padding: 0 14px;
    background: var(--chrome);
    box-shadow: inset 0 -1px var(--line);
    color: var(--muted);
    font-size: 12px;
  }
  .save {
    margin-inline-start: 4px;
    line-height: 0;
    vertical-align: -2px;
    opacity: 0;
  }
  :global(.table:is(:hover, :focus-within)) .save {
    opacity: 1;
  }
  .figures {
    text-align: end;
  }
  [aria-sort],
  button:hover {
    color: var(--text);
  }
</style>
