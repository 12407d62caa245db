// Finds where a stored column has a value.
import { bucketed, type Buckets, IntList, membersOf } from '../../models/columns.ts';
import { targetOf } from '../../models/heap.ts';
import { CHUNK_LENGTH } from '../../store/chunks.ts';
import type { TraceData } from '../trace-data.ts';

/** An index costs about as much as this many passes over its column. */
const PASSES_BEFORE_INDEX = 8;

type Searched = 'address' | 'dominator' | 'edgeTarget';

export class ColumnSearch {
  private readonly data: TraceData;
  private readonly name: Searched;
  private passes = 0;
  private index: Buckets | undefined;

  constructor(data: TraceData, name: Searched) {
    this.data = data;
    this.name = name;
  }

  /** Ascending. A weak edge counts as its target. */
  positionsOf(value: number): Int32Array {
    if (this.passes++ < PASSES_BEFORE_INDEX) return this.pass(value);
    const column = this.data.column(this.name);
    this.index ??= this.indexed();
    return membersOf(this.index, this.bucketOf(value, column.length)).filter(
      (at) => this.plain(column[at]) === value,
    );
  }

  private plain(stored: number): number {
    return this.name === 'edgeTarget' ? targetOf(stored) : stored;
  }

  private pass(value: number): Int32Array {
    const { data, name } = this;
    const found = new IntList();
    const weak = name === 'edgeTarget' ? ~value : value;
    // One search needs no more than a chunk in memory. A second one is seldom the last.
    const whole = this.passes > 1 ? data.column(name) : null;
    const reader = data.file.columnReader(name);
    const buffer = reader.allocate(CHUNK_LENGTH);
    for (let start = 0; start < reader.length; start += CHUNK_LENGTH) {
      const length = Math.min(CHUNK_LENGTH, reader.length - start);
      const values = whole?.subarray(start, start + length) ?? buffer.subarray(0, length);
      if (!whole) reader.read(start / CHUNK_LENGTH, values);
      if (!values.includes(value) && (weak === value || !values.includes(weak))) continue;
      for (let at = 0; at < length; at++)
        if (values[at] === value || values[at] === weak) found.push(start + at);
    }
    return found.toColumn();
  }

  /** Near values get near buckets, so that building the index goes through memory mostly in order. */
  private bucketOf(value: number, buckets: number): number {
    return (this.name === 'address' ? Math.floor(value / 8) : value) % buckets;
  }

  private indexed(): Buckets {
    const column = this.data.column(this.name);
    const buckets = new Int32Array(column.length);
    for (let at = 0; at < column.length; at++)
      buckets[at] = this.bucketOf(this.plain(column[at]), column.length);
    return bucketed(buckets, column.length);
  }
}
