import { type Buckets, release } from '../models/columns.ts';
import { labelText, type Site, type StoredHeap } from '../models/heap.ts';
import type { Stacks } from '../models/stacks.ts';
import { textAt } from '../models/texts.ts';
import type { ChunkedColumn } from '../store/chunks.ts';
import type { Columns, Rows } from '../store/schema.ts';
import type { TraceFile } from '../store/trace-file.ts';

/** A stored trace, of which only what is asked for is read, and that only once. Stored stages never change. */
export class TraceData implements StoredHeap {
  readonly file: TraceFile;
  private readonly tables = new Map<keyof Rows, unknown>();
  private readonly columns = new Map<keyof Columns, Columns[keyof Columns]>();
  private readonly chunked = new Map<keyof Columns, ChunkedColumn>();

  constructor(file: TraceFile) {
    this.file = file;
  }

  /** Empty while the stage that fills the table is not stored. */
  rows<Table extends keyof Rows>(table: Table): Rows[Table][] {
    const rows = (this.tables.get(table) as Rows[Table][] | undefined) ?? this.file.rows(table);
    if (rows.length > 0) this.tables.set(table, rows);
    return rows;
  }

  column<Name extends keyof Columns>(name: Name): Columns[Name] {
    if (!this.columns.has(name)) this.columns.set(name, this.file.column(name));
    return this.columns.get(name) as Columns[Name];
  }

  /** One value, without loading its whole column. */
  cell(name: keyof Columns, index: number): number {
    const whole = this.columns.get(name);
    if (whole) return whole[index];
    return this.cells(name).at(index);
  }

  /** `cell` for a long loop over one column. */
  cellsOf(name: keyof Columns): (index: number) => number {
    const whole = this.columns.get(name);
    if (whole) return (index) => whole[index];
    const cells = this.cells(name);
    return (index) => cells.at(index);
  }

  /** Some values, without loading their whole column. They must not be changed. */
  slice<Name extends keyof Columns>(name: Name, from: number, to: number): Columns[Name] {
    return this.cells(name).slice(from, to) as Columns[Name];
  }

  /** The same for a scan: the values last only until the next call for that column. */
  scan<Name extends keyof Columns>(name: Name, from: number, to: number): Columns[Name] {
    return this.cells(name).slice(from, to, true) as Columns[Name];
  }

  private cells(name: keyof Columns): ChunkedColumn {
    let column = this.chunked.get(name);
    if (!column) this.chunked.set(name, (column = this.file.cells(name)));
    return column;
  }

  siteOf(object: number): Site {
    return this.rows('sites')[this.cell('site', object)];
  }

  labelText(label: number): string {
    const word = (at: number): number => this.cell('labelWords', at);
    const end = (at: number): number => this.cell('labelEnds', at);
    return labelText(label, (index) => textAt(index, word, end));
  }

  referrers(): Buckets {
    return { first: this.column('firstReferrer'), members: this.column('referrer') };
  }

  stacks(): Stacks {
    return {
      parent: this.column('stackParent'),
      frame: this.column('stackFrame'),
      repeat: this.column('stackRepeat'),
    };
  }

  /** Frees the whole columns now. Nobody may still be using one. */
  releaseColumns(): void {
    release(...this.columns.values());
    this.columns.clear();
  }

  get hasDominators(): boolean {
    return this.rows('retainedGroups').length > 0;
  }
}
