import type { Page, Range } from '../../shared/contract.ts';
import { messageOf } from '../ui/answer.svelte.ts';

const PAGE_ROWS = 100;

export interface RowSource<Row> {
  /** `trail` runs from a top-level row to the one whose children are wanted; it is empty for the top level. */
  page: (range: Range, trail: Row[]) => Promise<Page<Row>>;
  /** Left out for a flat list. */
  expandable?: (row: Row) => boolean;
}

/** The rows under one parent that have been fetched so far. */
export interface Branch<Row> {
  owner: Entry<Row> | null;
  level: number;
  entries: Entry<Row>[];
  /** Null until the first page arrives. */
  total: number | null;
  loading: Promise<void> | null;
  error: string | null;
}

export interface Entry<Row> {
  row: Row;
  branch: Branch<Row>;
  index: number;
  expanded: boolean;
  children: Branch<Row> | null;
}

/** One line on screen: a row, or the end of a branch that has more to fetch. */
export interface Line<Row> {
  branch: Readonly<Branch<Row>>;
  entry: Entry<Row> | null;
  /** Copies of what may change, so that a new line is drawn anew. */
  expanded: boolean;
  remaining: number;
  loading: boolean;
  error: string | null;
}

function emptyBranch<Row>(owner: Entry<Row> | null): Branch<Row> {
  const level = owner ? owner.branch.level + 1 : 0;
  return { owner, level, entries: [], total: null, loading: null, error: null };
}

function isPartial<Row>({ entries, total }: Branch<Row>): boolean {
  return total === null || entries.length < total;
}

export function trailTo<Row>(last: Entry<Row> | null): Row[] {
  const rows: Row[] = [];
  for (let entry = last; entry; entry = entry.branch.owner) rows.push(entry.row);
  return rows.reverse();
}

/** A list or tree whose rows are fetched a page at a time, and the lines that it shows. */
export class RowTree<Row> {
  readonly source: RowSource<Row>;
  readonly top: Branch<Row> = emptyBranch(null);
  selected: Entry<Row> | null = $state.raw(null);
  #revision = $state(0);
  readonly lines: Line<Row>[] = $derived.by(() => (void this.#revision, this.#flatten()));

  constructor(source: RowSource<Row>) {
    this.source = source;
  }

  static of<Row>(rows: Row[]): RowTree<Row> {
    return new RowTree({
      page: ({ offset, limit }) =>
        Promise.resolve({ total: rows.length, rows: rows.slice(offset, offset + limit) }),
    });
  }

  /** Never fails: the branch's last line shows the error, and can try again. */
  loadMore(branch: Branch<Row>): Promise<void> {
    if (branch.loading === null && isPartial(branch)) {
      branch.error = null;
      branch.loading = this.#fetch(branch);
      this.#revision++;
    }
    return branch.loading ?? Promise.resolve();
  }

  /** Resolves to the entry's children, or to null if it cannot have any. */
  async expand(entry: Entry<Row>): Promise<Branch<Row> | null> {
    if (!this.source.expandable?.(entry.row)) return null;
    entry.expanded = true;
    entry.children ??= emptyBranch(entry);
    this.#revision++;
    if (entry.children.total === null) await this.loadMore(entry.children);
    return entry.children;
  }

  collapse(entry: Entry<Row>): void {
    entry.expanded = false;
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
    await this.loadMore(this.top);
    let entry = this.top.entries.at(0);
    for (let level = 1; entry && level < levels && !signal.aborted; level++) {
      entry = (await this.expand(entry))?.entries.at(0);
    }
  }

  async #find(branch: Branch<Row>, matches: (row: Row) => boolean): Promise<Entry<Row> | null> {
    for (let index = 0; ; index++) {
      if (index === branch.entries.length) await this.loadMore(branch);
      const entry = branch.entries.at(index);
      if (entry === undefined || matches(entry.row)) return entry ?? null;
    }
  }

  async #fetch(branch: Branch<Row>): Promise<void> {
    const { entries, owner } = branch;
    await this.source.page({ offset: entries.length, limit: PAGE_ROWS }, trailTo(owner)).then(
      ({ rows, total }) => {
        for (const row of rows)
          entries.push({ row, branch, index: entries.length, expanded: false, children: null });
        branch.total = total;
      },
      (error: unknown) => (branch.error = messageOf(error)),
    );
    branch.loading = null;
    this.#revision++;
  }

  #flatten(): Line<Row>[] {
    const lines: Line<Row>[] = [];
    const open = [{ branch: this.top, next: 0 }];
    for (let place = open.at(-1); place; place = open.at(-1)) {
      const { branch } = place;
      const entry = branch.entries.at(place.next++) ?? null;
      if (entry || isPartial(branch)) {
        lines.push({
          branch,
          entry,
          expanded: entry?.expanded ?? false,
          remaining: (branch.total ?? 0) - branch.entries.length,
          loading: branch.loading !== null || (branch.total === null && branch.error === null),
          error: branch.error,
        });
      }
      if (entry === null) open.pop();
      else if (entry.expanded && entry.children) open.push({ branch: entry.children, next: 0 });
    }
    return lines;
  }
}
