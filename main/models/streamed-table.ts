import type { Column } from './columns.ts';

/** Takes columns a chunk at a time, so that no column need ever be whole in memory. */
export interface ColumnSink {
  readonly chunkLength: number;
  /** Only a column's last chunk may be short, or empty. The values are valid only during the call. */
  put(chunk: number, columns: Record<string, Column>): void;
}

/** Columns of one length that are written row by row, holding only the rows of the last chunk. */
export class StreamedTable<Columns extends Record<keyof Columns, Column>> {
  readonly columns: Columns;
  length = 0;
  private used = 0;
  private chunk = 0;
  private readonly sink: ColumnSink;

  constructor(sink: ColumnSink, allocate: (length: number) => Columns) {
    this.sink = sink;
    this.columns = allocate(sink.chunkLength);
  }

  /** Adds a row. The caller sets each of `columns` at the index returned. */
  next(): number {
    if (this.used === this.sink.chunkLength) this.flush();
    this.length++;
    return this.used++;
  }

  /** Must be called once after the last row. */
  flush(): void {
    const filled = Object.entries<Column>(this.columns).map(([name, all]) => [
      name,
      all.subarray(0, this.used),
    ]);
    this.sink.put(this.chunk++, Object.fromEntries(filled) as Record<string, Column>);
    this.used = 0;
  }
}
