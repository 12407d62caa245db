import type { Page, Range } from '../../shared/contract.ts';
import { messageOf } from '../ui/answer.svelte.ts';

const PAGE_ROWS = 100;

export interface RowSource<Row> {
  /** `trail` runs from a top-level row to the one whose children are wanted; it is empty for the top level. */
  page: (range: Range, trail: Row[]) => Promise<Page<Row>>;
  /** Left out for a flat list. */
  expandable?: (row: Row) => boolean;
}

/** The rows under one parent. Any page of them can be fetched without those before it. */
export interface Branch<Row> {
  owner: Entry<Row> | null;
  level: number;
  /** Has holes where nothing is fetched yet. */
  entries: (Entry<Row> | undefined)[];
  /** The expanded entries, in order. */
  open: Entry<Row>[];
  /** Null until the first page arrives. */
  total: number | null;
  loading: Promise<void> | null;
  error: string | null;
}

export interface Entry<Row> {
  row: Row;
  branch: Branch<Row>;
  index: number;
  children: Branch<Row> | null;
}

/** One line on screen: a row, or the place of one that is not fetched yet. */
export interface Line<Row> {
  branch: Branch<Row>;
  index: number;
  entry: Entry<Row> | null;
  /** Copies of what may change, so that a new line is drawn anew. */
  expanded: boolean;
  error: string | null;
}

/** Neighbouring lines of one branch, from its row `from`, which is line `start` of the table. */
interface Run<Row> {
  branch: Branch<Row>;
  from: number;
  start: number;
  count: number;
}

function emptyBranch<Row>(owner: Entry<Row> | null): Branch<Row> {
  const level = owner ? owner.branch.level + 1 : 0;
  return { owner, level, entries: [], open: [], total: null, loading: null, error: null };
}

export function trailTo<Row>(last: Entry<Row> | null): Row[] {
  const rows: Row[] = [];
  for (let entry = last; entry; entry = entry.branch.owner) rows.push(entry.row);
  return rows.reverse();
}

function runsOf<Row>(top: Branch<Row>): Run<Row>[] {
  const runs: Run<Row>[] = [];
  const places = [{ branch: top, from: 0, opened: 0 }];
  let start = 0;
  for (let place = places.at(-1); place; place = places.at(-1)) {
    const { branch, from } = place;
    const entry = branch.open.at(place.opened++);
    place.from = entry ? entry.index + 1 : (branch.total ?? 1);
    runs.push({ branch, from, start, count: place.from - from });
    start += place.from - from;
    if (entry?.children) places.push({ branch: entry.children, from: 0, opened: 0 });
    else places.pop();
  }
  return runs;
}

/** A list or tree whose rows are fetched a page at a time, and the lines that it shows. */
export class RowTree<Row> {
  readonly source: RowSource<Row>;
  readonly top: Branch<Row> = emptyBranch(null);
  selected: Entry<Row> | null = $state.raw(null);
  #revision = $state(0);
  readonly #runs = $derived.by(() => (void this.#revision, runsOf(this.top)));
  readonly lineCount = $derived(this.#runs.reduce((sum, { count }) => sum + count, 0));

  constructor(source: RowSource<Row>) {
    this.source = source;
  }

  static of<Row>(rows: Row[]): RowTree<Row> {
    return new RowTree({
      page: ({ offset, limit }) =>
        Promise.resolve({ total: rows.length, rows: rows.slice(offset, offset + limit) }),
    });
  }

  lineAt(line: number): Line<Row> | undefined {
    const run = this.#runs.find(({ start, count }) => line >= start && line < start + count);
    if (!run) return undefined;
    const { branch } = run;
    const index = run.from + line - run.start;
    const entry = branch.entries[index] ?? null;
    return {
      branch,
      index,
      entry,
      expanded: entry !== null && branch.open.includes(entry),
      error: branch.error,
    };
  }

  /** -1 for an entry that is not on show. */
  lineOf(entry: Entry<Row> | null): number {
    if (!entry) return -1;
    const { branch, index } = entry;
    const run = this.#runs.find(
      (at) => at.branch === branch && index >= at.from && index < at.from + at.count,
    );
    return run ? run.start + index - run.from : -1;
  }

  /** Fetches the page with a row. Never fails: the lines that are missing show the error, and can try again. */
  async load(branch: Branch<Row>, index: number): Promise<Entry<Row> | undefined> {
    while (branch.loading) await branch.loading;
    if (!branch.entries[index] && index < (branch.total ?? Infinity)) {
      await (branch.loading = this.#fetch(branch, index - (index % PAGE_ROWS)));
    }
    return branch.entries[index];
  }

  /** Resolves to the entry's children, or to null if it cannot have any. */
  async expand(entry: Entry<Row>): Promise<Branch<Row> | null> {
    if (!this.source.expandable?.(entry.row)) return null;
    const { branch } = entry;
    entry.children ??= emptyBranch(entry);
    if (!branch.open.includes(entry)) branch.open = [...branch.open, entry].sort((a, b) => a.index - b.index);
    this.#revision++;
    await this.load(entry.children, 0);
    return entry.children;
  }

  collapse(entry: Entry<Row>): void {
    entry.branch.open = entry.branch.open.filter((other) => other !== entry);
    this.#revision++;
  }

  /** Opens the way to a row, given a test for each level. Resolves to null if it is not there. */
  async reveal(steps: ((row: Row) => boolean)[]): Promise<Entry<Row> | null> {
    let entry: Entry<Row> | null = null;
    for (const matches of steps) {
      const branch: Branch<Row> | null = entry ? await this.expand(entry) : this.top;
      entry = branch && (await this.#find(branch, matches));
      if (entry === null) break;
    }
    return entry;
  }

  /** Opens the first row of each level, down to `levels`, unless it is no longer wanted. */
  async expandFirst(levels: number, signal: AbortSignal): Promise<void> {
    let entry = await this.load(this.top, 0);
    for (let level = 1; entry && level < levels && !signal.aborted; level++) {
      entry = (await this.expand(entry))?.entries.at(0);
    }
  }

  async #find(branch: Branch<Row>, matches: (row: Row) => boolean): Promise<Entry<Row> | null> {
    for (let index = 0; ; index++) {
      const entry = branch.entries[index] ?? (await this.load(branch, index));
      if (entry === undefined || matches(entry.row)) return entry ?? null;
    }
  }

  async #fetch(branch: Branch<Row>, offset: number): Promise<void> {
    await this.source.page({ offset, limit: PAGE_ROWS }, trailTo(branch.owner)).then(
      ({ rows, total }) => {
        rows.forEach((row, step) => {
          branch.entries[offset + step] = { row, branch, index: offset + step, children: null };
        });
        branch.total = rows.length < PAGE_ROWS ? offset + rows.length : total;
        branch.error = null;
      },
      (error: unknown) => (branch.error = messageOf(error)),
    );
    branch.loading = null;
    this.#revision++;
  }
}
