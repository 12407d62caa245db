<script lang="ts">
  import type { Cell } from '../../shared/exports/formats.ts';
  import type { SqlResult } from '../../shared/contract/sql.ts';
  import type { Column } from '../table/column.ts';
  import { RowTree } from '../table/row-tree.svelte.ts';
  import Table from '../table/Table.svelte';
  import { getTrace } from '../trace/trace.svelte.ts';
  import { linkOf, staysInView } from './links.ts';

  const MEASURED_ROWS = 100;

  interface Props {
    result: SqlResult;
    onsave: () => void;
  }
  const { result, onsave }: Props = $props();
  const trace = getTrace();

  const rows = $derived(RowTree.of(result.rows));
  const linked = $derived(result.columns.flatMap((column, at) => (linkOf(column) ? [at] : [])));
  const columns = $derived(
    result.columns.map((title, at): Column<Cell[]> => {
      const sample = result.rows.slice(0, MEASURED_ROWS).map((row) => row[at]);
      const longest = Math.min(60, Math.max(title.length + 1, ...sample.map((cell) => String(cell).length)));
      const figures = sample.some((cell) => typeof cell === 'number');
      return {
        title,
        width: figures ? `${longest + 2}ch` : `minmax(${Math.min(longest, 14) + 1}ch, ${longest}fr)`,
        figures,
        cell,
        saved: (row) => ({ [title]: row[at] }),
      };
    }),
  );

  function follow(row: Cell[], at: number | undefined): void {
    if (at === undefined || row[at] === null) return;
    const fields = Object.fromEntries(
      result.columns.map((column, index) => [column.toLowerCase(), row[index]]),
    );
    void linkOf(result.columns[at])?.(trace, row[at], fields);
  }

  function click(event: MouseEvent, row: Cell[], at: number): void {
    event.stopPropagation();
    follow(row, at);
  }
</script>

{#snippet cell(row: Cell[], at: number)}
  {#if row[at] === null}
    <span class="muted">null</span>
  {:else if linked.includes(at)}
    <button class="link clip" tabindex="-1" onclick={(event) => click(event, row, at)}>{row[at]}</button>
  {:else}
    <span class="clip" title={String(row[at])}>{row[at]}</span>
  {/if}
{/snippet}

<Table
  label="Query result"
  {rows}
  {columns}
  empty="No rows."
  onselect={(row) =>
    follow(
      row,
      linked.find((at) => row[at] !== null && staysInView(result.columns[at])),
    )}
  onactivate={(row) =>
    follow(
      row,
      linked.find((at) => !staysInView(result.columns[at])),
    )}
  {onsave}
/>
