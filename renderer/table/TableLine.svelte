<script lang="ts" generics="Row">
  import ChevronRight from '@lucide/svelte/icons/chevron-right';
  import Loading from '../ui/Loading.svelte';
  import type { Column } from './column.ts';
  import type { Line, RowTree } from './row-tree.svelte.ts';

  const INDENT_PX = 14;
  /** Indentation leaves at least this for a name. */
  const NAME_PX = 150;

  interface Props {
    id: string;
    rowIndex: number;
    rows: RowTree<Row>;
    line: Line<Row>;
    columns: Column<Row>[];
    current: boolean;
    onchoose: () => void;
    ontoggle: () => void;
    onactivate: () => void;
  }
  const { id, rowIndex, rows, line, columns, current, onchoose, ontoggle, onactivate }: Props = $props();

  const { entry, branch } = $derived(line);
  const isTree = $derived(rows.source.expandable !== undefined);
  const expandable = $derived(entry !== null && rows.source.expandable?.(entry.row));
  // Deep rows stop moving right, so that their names stay in view.
  const indent = $derived(`max(0px, min(${branch.level * INDENT_PX}px, 55%, 100% - ${NAME_PX}px))`);
</script>

<!-- The table holds the focus and handles the keys. -->
<!-- svelte-ignore a11y_click_events_have_key_events, a11y_interactive_supports_focus -->
<div
  {id}
  class="line"
  role="row"
  aria-rowindex={rowIndex}
  aria-level={isTree ? branch.level + 1 : undefined}
  aria-expanded={expandable ? line.expanded : undefined}
  aria-selected={current}
  onclick={entry ? onchoose : onactivate}
  ondblclick={entry && onactivate}
>
  {#if entry}
    {#each columns as { cell, figures }, index (index)}
      <div role="gridcell" class={{ figures }}>
        {#if index === 0 && isTree}
          <span
            class={['twisty', { open: line.expanded }]}
            aria-hidden="true"
            style:margin-inline-start={indent}
            onclick={ontoggle}
            ondblclick={(event) => event.stopPropagation()}
          >
            {#if expandable}<ChevronRight size={13} />{/if}
          </span>
        {/if}
        {#if 'text' in cell}
          <span class="clip">{cell.text(entry.row)}</span>
        {:else}
          {@render cell(entry.row, index)}
        {/if}
      </div>
    {/each}
  {:else}
    <div role="gridcell" class="rest" style:padding-inline-start={indent}>
      {#if line.error === null}
        <Loading />
      {:else}
        <span class="clip failure" role="alert" title={line.error}>{line.error}</span>
      {/if}
    </div>
  {/if}
</div>

<style>
  .line {
    position: relative;
    top: var(--shift);
    display: grid;
    grid-template-columns: var(--columns);
    gap: 12px;
    height: var(--row-height);
    padding: 0 14px;
    cursor: default;
    user-select: none;
  }
  .line:hover {
    background: var(--hover);
  }
  .line[aria-selected='true'] {
    background: var(--accent-wash);
    box-shadow: inset 2px 0 var(--cursor-edge, transparent);
  }
  [role='gridcell'] {
    display: flex;
    align-items: center;
    min-width: 0;
  }
  .figures {
    justify-content: end;
    font-variant-numeric: tabular-nums;
  }
  .twisty {
    display: grid;
    flex: none;
    align-items: center;
    width: 16px;
    height: 100%;
    translate: -2px;
    color: var(--muted);
  }
  .open :global(svg) {
    rotate: 90deg;
  }
  .rest {
    grid-column: 1 / -1;
  }
  .failure {
    color: var(--error);
  }
</style>
