<!-- Every list and tree in the window. It draws only the lines in view, and fetches rows as they are needed. -->
<script lang="ts" generics="Row">
  import { untrack } from 'svelte';
  import type { Column } from './column.ts';
  import type { Entry, Line, RowTree } from './row-tree.svelte.ts';
  import TableHeader from './TableHeader.svelte';
  import TableLine from './TableLine.svelte';

  const SPARE_LINES = 8;

  interface Props {
    label: string;
    rows: RowTree<Row>;
    columns: Column<Row>[];
    empty?: string;
    /** Makes a tight table with no header, as tall as its lines up to this many. */
    maxLines?: number;
    /** When the first page arrives, selects the first row that passes this, or else the very first. */
    startAt?: (row: Row) => boolean;
    onselect: (row: Row, entry: Entry<Row>) => void;
    /** Enter or a double click. Without it, they open and close the row. */
    onactivate?: (row: Row) => void;
  }
  const { label, rows, columns, empty, maxLines, startAt, onselect, onactivate }: Props = $props();

  const id = $props.id();
  let scroller: HTMLElement;
  let scrollTop = $state(0);
  let height = $state(0);
  /** Set while the keyboard is on a "more" line, which cannot be selected. */
  let restingOn = $derived<{ branch: Line<Row>['branch']; index: number } | null>((void rows.selected, null));

  const headerLines = $derived(maxLines ? 0 : 1);
  const rowHeight = $derived(maxLines ? 23 : 27);
  const pageLines = $derived(Math.max(1, Math.floor(height / rowHeight) - headerLines));
  const first = $derived(Math.max(0, Math.floor(scrollTop / rowHeight) - SPARE_LINES));
  const visible = $derived(rows.lines.slice(first, first + pageLines + 2 * SPARE_LINES));
  const cursor = $derived.by(() => {
    const resting = rows.lines.findIndex(({ entry, branch }) => !entry && branch === restingOn?.branch);
    return resting >= 0 ? resting : rows.lines.findIndex(({ entry }) => entry && entry === rows.selected);
  });

  $effect(() => {
    const shown = rows;
    untrack(() => {
      scroller.scrollTop = scrollTop = 0;
      void shown.loadMore(shown.top).then(() => {
        if (!startAt || shown !== rows || shown.selected !== null) return;
        moveTo(shown.top.entries.findIndex(({ row }) => startAt(row)));
      });
    });
  });

  // The top level goes on by itself; deeper ones wait to be asked, or nobody could scroll past them.
  $effect(() => {
    const last = visible.at(-1);
    if (last?.branch === rows.top && !last.entry && !last.error) untrack(() => void rows.loadMore(rows.top));
  });

  $effect(() => {
    void [rows.selected, restingOn, height];
    untrack(scrollToCursor);
  });

  // The row that takes the place of a "more" line takes the cursor too.
  $effect(() => {
    const { lines } = rows;
    const arrived = restingOn?.branch.entries.at(restingOn.index);
    if (arrived) untrack(() => moveTo(lines.findIndex(({ entry }) => entry === arrived)));
  });

  function scrollToCursor(): void {
    if (cursor < 0) return;
    const top = cursor * rowHeight;
    const lowest = top + (1 + headerLines) * rowHeight - height;
    scroller.scrollTop = Math.min(top, Math.max(scroller.scrollTop, lowest));
  }

  function moveTo(index: number): void {
    const line = rows.lines.at(Math.max(0, Math.min(index, rows.lines.length - 1)));
    if (!line) return;
    restingOn = line.entry ? null : { branch: line.branch, index: line.branch.entries.length };
    if (!line.entry) return;
    rows.selected = line.entry;
    onselect(line.entry.row, line.entry);
  }

  function toggle({ entry, expanded }: Line<Row>): void {
    if (entry && expanded) rows.collapse(entry);
    else if (entry) void rows.expand(entry);
  }

  function activate(line: Line<Row>): void {
    if (!line.entry) void rows.loadMore(line.branch);
    else if (onactivate) onactivate(line.entry.row);
    else toggle(line);
  }

  function goIn(line: Line<Row>): void {
    if (line.expanded) moveTo(cursor + 1);
    else toggle(line);
  }

  function goOut(line: Line<Row>): void {
    if (line.expanded) toggle(line);
    else if (line.branch.owner) moveTo(rows.lines.findIndex(({ entry }) => entry === line.branch.owner));
  }

  function press(event: KeyboardEvent): void {
    const target = {
      ArrowDown: cursor + 1,
      ArrowUp: cursor - 1,
      PageDown: cursor + pageLines,
      PageUp: cursor - pageLines,
      Home: 0,
      End: Infinity,
    }[event.key];
    const action = { ArrowRight: goIn, ArrowLeft: goOut, Enter: activate, ' ': toggle }[event.key];
    if (event.target !== scroller) return;
    if (target !== undefined) moveTo(target);
    else if (action && cursor >= 0) action(rows.lines[cursor]);
    else return;
    event.preventDefault();
  }
</script>

<!-- svelte-ignore a11y_no_noninteractive_tabindex -->
<div
  class={['table', { tight: maxLines }]}
  role={rows.source.expandable ? 'treegrid' : 'grid'}
  aria-label={label}
  aria-rowcount={rows.lines.length + headerLines}
  aria-activedescendant={cursor >= first && cursor < first + visible.length ? `${id}-${cursor}` : undefined}
  tabindex="0"
  style:--columns={columns.map(({ width }) => width).join(' ')}
  style:--row-height="{rowHeight}px"
  style:max-height={maxLines && `${maxLines * rowHeight}px`}
  bind:this={scroller}
  bind:clientHeight={height}
  onscroll={() => (scrollTop = scroller.scrollTop)}
  onkeydown={press}
>
  {#if !maxLines}<TableHeader {columns} />{/if}
  <div
    role="rowgroup"
    style:height="{rows.lines.length * rowHeight}px"
    style:padding-top="{first * rowHeight}px"
  >
    {#each visible as line, offset (first + offset)}
      {const index = $derived(first + offset)}
      <TableLine
        id="{id}-{index}"
        rowIndex={index + headerLines + 1}
        {rows}
        {line}
        {columns}
        current={index === cursor}
        onchoose={() => moveTo(index)}
        ontoggle={() => toggle(line)}
        onactivate={() => activate(line)}
      />
    {/each}
  </div>
  {#if rows.lines.length === 0}<p class="placeholder">{empty ?? 'Nothing to show.'}</p>{/if}
</div>

<style>
  .table {
    flex: 1;
    min-height: 0;
    overflow: hidden auto;
    overflow-anchor: none;
  }
  .tight {
    flex: none;
  }
  .table:focus {
    --cursor-edge: var(--accent);
  }
  .table[aria-activedescendant] {
    outline: none;
  }
</style>
