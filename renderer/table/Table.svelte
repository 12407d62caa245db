<!-- Every list and tree in the window. It draws only the lines in view, and fetches rows as they are needed. -->
<script lang="ts" generics="Row">
  import { tick, untrack } from 'svelte';
  import { getHost, isByPointer } from '../ui/host.ts';
  import type { Column } from './column.ts';
  import { allRows, csvRows } from './csv-rows.ts';
  import { chainText, copyItems } from './row-menu.ts';
  import { type Entry, type Line, type RowTree, trailTo } from './row-tree.svelte.ts';
  import TableHeader from './TableHeader.svelte';
  import TableLine from './TableLine.svelte';

  const SPARE_LINES = 8;
  const MENU_INDENT_PX = 40;
  /** Chromium cannot lay out an element that is much taller on a dense screen. */
  const TALLEST_PX = 4_000_000;

  interface Props {
    label: string;
    rows: RowTree<Row>;
    columns: Column<Row>[];
    empty?: string;
    /** Makes a tight table with no header, as tall as its lines up to this many. */
    maxLines?: number;
    /** When the first page arrives, selects the first row that passes this, or else the very first. */
    startAt?: (row: Row) => boolean;
    onselect?: (row: Row, entry: Entry<Row>) => void;
    /** Enter or a double click. Without it, they open and close the row. */
    onactivate?: (row: Row) => void;
    /** In place of saving its columns as CSV. */
    onsave?: () => void;
    /** The rows together make this, which can be copied whole. */
    chain?: 'Stack' | 'Path';
  }
  const { label, rows, columns, empty, maxLines, startAt, onselect, onactivate, onsave, chain }: Props =
    $props();
  const host = getHost();
  const save = $derived(onsave ?? (host && (() => host.saveTable(() => csvRows(rows, columns)))));

  const id = $props.id();
  let scroller: HTMLElement;
  let scrollTop = $state(0);
  let height = $state(0);
  /** The line that the cursor is on while its row is still being fetched. */
  let awaited = $derived<number | null>((void rows.selected, null));

  const headerLines = $derived(maxLines ? 0 : 1);
  const rowHeight = $derived(maxLines ? 23 : 27);
  const room = $derived(height - headerLines * rowHeight);
  const pageLines = $derived(Math.max(1, Math.floor(room / rowHeight)));
  const fullHeight = $derived(rows.lineCount * rowHeight);
  /** Pixels of rows for each pixel of scrolling. */
  const gearing = $derived(Math.max(1, (fullHeight - room) / (TALLEST_PX - room)));
  const offset = $derived(scrollTop * gearing);
  const first = $derived(Math.max(0, Math.floor(offset / rowHeight) - SPARE_LINES));
  const visible = $derived(
    Array.from({ length: pageLines + 2 * SPARE_LINES }, (_, step) => rows.lineAt(first + step) ?? []).flat(),
  );
  const cursor = $derived(awaited ?? rows.lineOf(rows.selected));

  $effect(() => {
    const shown = rows;
    untrack(() => {
      scroller.scrollTop = scrollTop = 0;
      void shown.load(shown.top, 0).then(() => {
        if (!startAt || shown !== rows || shown.selected !== null) return;
        moveTo(shown.top.entries.findIndex((entry) => entry && startAt(entry.row)));
      });
    });
  });

  // One page at a time, so that dragging the scrollbar fetches only where it comes to rest.
  $effect(() => {
    const missing = visible.find(({ entry, error, branch }) => !entry && error === null && !branch.loading);
    if (missing) untrack(() => void rows.load(missing.branch, missing.index));
  });

  $effect(() => {
    void [rows.selected, awaited, height];
    untrack(scrollToCursor);
  });

  $effect(() => {
    const line = awaited;
    if (line !== null && rows.lineAt(line)?.entry) untrack(() => moveTo(line));
  });

  function scrollToCursor(): void {
    // Rows can arrive after the table has gone.
    if (cursor < 0 || !(scroller as HTMLElement | null)) return;
    const top = cursor * rowHeight;
    const [highest, lowest] = [Math.floor(top / gearing), Math.ceil((top + rowHeight - room) / gearing)];
    scroller.scrollTop = Math.min(highest, Math.max(scroller.scrollTop, lowest));
  }

  function moveTo(wanted: number): void {
    const index = Math.max(0, Math.min(wanted, rows.lineCount - 1));
    const line = rows.lineAt(index);
    if (!line) return;
    awaited = line.entry ? null : index;
    if (!line.entry) return;
    rows.selected = line.entry;
    onselect?.(line.entry.row, line.entry);
  }

  function toggle({ entry, expanded }: Line<Row>): void {
    if (entry && expanded) rows.collapse(entry);
    else if (entry) void rows.expand(entry);
  }

  function activate(line: Line<Row>): void {
    if (!line.entry) void rows.load(line.branch, line.index);
    else if (onactivate) onactivate(line.entry.row);
    else toggle(line);
  }

  function goIn(line: Line<Row>): void {
    if (line.expanded) moveTo(cursor + 1);
    else toggle(line);
  }

  function goOut(line: Line<Row>): void {
    if (line.expanded) toggle(line);
    else if (line.branch.owner) moveTo(rows.lineOf(line.branch.owner));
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
    const line = rows.lineAt(cursor);
    if (event.target !== scroller || event.altKey) return;
    if (target !== undefined) moveTo(target);
    else if (action && line) action(line);
    else return;
    event.preventDefault();
  }

  const cursorElement = (): HTMLElement | null => document.getElementById(`${id}-${cursor}`);

  /** The cells as they are shown, with tabs between. */
  function rowText(): string {
    const cells = cursorElement()?.querySelectorAll<HTMLElement>('[role=gridcell]') ?? [];
    return [...cells].map(({ innerText }) => innerText.replace(/\s+/g, ' ').trim()).join('\t');
  }

  function copyRow(event: ClipboardEvent): void {
    if (document.activeElement !== scroller || cursor < 0) return;
    event.clipboardData?.setData('text/plain', rowText());
    event.preventDefault();
  }

  async function showMenu(event: MouseEvent): Promise<void> {
    if (!host) return;
    event.preventDefault();
    const clicked = (event.target as Element).closest('[role=rowgroup] > [aria-rowindex]');
    if (clicked) moveTo(Number(clicked.ariaRowIndex) - headerLines - 1);
    else scrollToCursor();
    await tick();
    const entry = rows.lineAt(cursor)?.entry;
    const { left, bottom } = (cursorElement() ?? scroller).getBoundingClientRect();
    const text = rowText();
    // In the inspector, a row becomes the selection only when it is followed.
    const takesNotes = entry && (maxLines ? onactivate : onselect);
    const addNote = (): void => {
      if (maxLines && entry) onactivate?.(entry.row);
      host.addNote();
    };
    const copyChain = async (): Promise<void> =>
      host.copy(chainText((await allRows(rows)).map(({ row }) => row)));
    host.showMenu(
      [
        ...(entry
          ? [{ title: 'Copy Row', choose: () => host.copy(text) }, ...copyItems(host, trailTo(entry))]
          : []),
        ...(chain ? [{ title: `Copy ${chain}`, choose: copyChain }] : []),
        null,
        ...(takesNotes ? [{ title: 'Add Note', choose: addNote }] : []),
        ...(save ? [{ title: 'Save as CSV…', choose: save }] : []),
      ],
      isByPointer(event) ? event : { x: left + MENU_INDENT_PX, y: bottom },
    );
  }
</script>

<svelte:document oncopy={copyRow} />

<!-- svelte-ignore a11y_no_noninteractive_tabindex -->
<div
  class={['table', { tight: maxLines }]}
  role={rows.source.expandable ? 'treegrid' : 'grid'}
  aria-label={label}
  aria-rowcount={rows.lineCount + headerLines}
  aria-activedescendant={cursor >= first && cursor < first + visible.length ? `${id}-${cursor}` : undefined}
  tabindex="0"
  style:--columns={columns.map(({ width }) => width).join(' ')}
  style:--row-height="{rowHeight}px"
  style:max-height={maxLines && `${maxLines * rowHeight}px`}
  bind:this={scroller}
  bind:clientHeight={height}
  onscroll={({ currentTarget }) => (scrollTop = currentTarget.scrollTop)}
  onkeydown={press}
  oncontextmenu={showMenu}
>
  {#if !maxLines}<TableHeader {columns} onsave={save} />{/if}
  <div
    role="rowgroup"
    style:height="{Math.min(fullHeight, TALLEST_PX)}px"
    style:--shift="{scrollTop + first * rowHeight - offset}px"
  >
    {#each visible as line, step (first + step)}
      {const index = $derived(first + step)}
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
  {#if rows.lineCount === 0}
    <div role="row"><div class="placeholder" role="gridcell">{empty ?? 'Nothing to show.'}</div></div>
  {/if}
</div>

<style>
  .table {
    flex: 1;
    min-height: 0;
    overflow: auto;
    overflow-anchor: none;
  }
  .table:not(.tight) > :global(div) {
    min-width: min-content;
  }
  [role='rowgroup'] {
    overflow-y: clip;
  }
  .tight {
    flex: none;
    overflow-x: hidden;
  }
  .tight .placeholder {
    padding: 0 14px;
    text-align: start;
  }
  .table:focus {
    --cursor-edge: var(--accent);
  }
  .table[aria-activedescendant] {
    outline: none;
  }
</style>
