import type { Arena } from '../models/arena.ts';
import { labelText, ROOT, type Site, type StoredHeap } from '../models/heap.ts';
import type { Referrers } from '../models/referrers.ts';
import type { Stacks } from '../models/stacks.ts';
import { textAt } from '../models/texts.ts';
import { ChunkedColumn } from '../store/chunks.ts';
import { COLUMNS, type Columns, type Rows } from '../store/schema.ts';
import type { TraceFile } from '../store/trace-file.ts';

const CACHED_CHUNKS = 128;
/** A timeline's long columns are mostly read in order, so a larger cache would only take memory. */
const CACHED_TIMELINE_CHUNKS = 16;

/** The cache over a trace file. Stored stages never change, so nothing in it goes stale. Callers must not modify it. */
export class TraceData implements StoredHeap {
  readonly file: TraceFile;
  private readonly arena: Arena | undefined;
  private readonly tables = new Map<keyof Rows, unknown>();
  private readonly columns: Map<keyof Columns, Columns[keyof Columns]>;
  private readonly chunked = new Map<keyof Columns, ChunkedColumn>();

  /** Whole columns belong to `arena`, if there is one, and must not be used once it is released. `known` ones are not read again. */
  constructor(file: TraceFile, arena?: Arena, known: Partial<Columns> = {}) {
    this.columns = new Map(Object.entries(known) as [keyof Columns, Columns[keyof Columns]][]);
    this.file = file;
    this.arena = arena;
  }

  /** Empty while the stage that fills the table is not stored. */
  rows<Table extends keyof Rows>(table: Table): Rows[Table][] {
    const rows = (this.tables.get(table) as Rows[Table][] | undefined) ?? this.file.rows(table);
    if (rows.length > 0) this.tables.set(table, rows);
    return rows;
  }

  column<Name extends keyof Columns>(name: Name): Columns[Name] {
    if (!this.columns.has(name)) {
      const column = this.file.column(name);
      this.arena?.own(column);
      this.columns.set(name, column);
    }
    return this.columns.get(name) as Columns[Name];
  }

  /** One value, without loading its whole column. */
  cell(name: keyof Columns, index: number): number {
    const whole = this.columns.get(name);
    if (whole) return whole[index];
    return this.chunkedColumn(name).at(index);
  }

  /** A range of values, without loading their whole column. */
  slice<Name extends keyof Columns>(name: Name, from: number, to: number): Columns[Name] {
    return this.chunkedColumn(name).slice(from, to) as Columns[Name];
  }

  private chunkedColumn(name: keyof Columns): ChunkedColumn {
    let column = this.chunked.get(name);
    if (!column) {
      const capacity = COLUMNS[name].stage === 'timeline' ? CACHED_TIMELINE_CHUNKS : CACHED_CHUNKS;
      this.chunked.set(name, (column = new ChunkedColumn(this.file.columnReader(name), capacity)));
    }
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

  /** Those of one object, without loading those of all. */
  referrersTo(object: number): Int32Array {
    const [first, end] = [this.cell('firstReferrer', object), this.cell('firstReferrer', object + 1)];
    return first < end || object === ROOT
      ? this.slice('referrer', first, end)
      : Int32Array.of(this.cell('pathParent', object));
  }

  referrers(): Referrers {
    return {
      first: this.column('firstReferrer'),
      members: this.column('referrer'),
      sole: this.column('pathParent'),
    };
  }

  stacks(): Stacks {
    return {
      parent: this.column('stackParent'),
      frame: this.column('stackFrame'),
      repeat: this.column('stackRepeat'),
    };
  }

  get hasDominators(): boolean {
    return this.rows('retainedGroups').length > 0;
  }
}
