import { type Column, release } from './columns.ts';

/**
 * Owns the columns of one stage and frees them together when it ends, so that peak memory is that of the
 * largest stage. A column may still be released earlier. Freed memory is never reused.
 */
export class Arena {
  private readonly columns: Column[] = [];

  own<C extends Column>(column: C): C {
    this.columns.push(column);
    return column;
  }

  releaseAll(): void {
    for (const column of this.columns.splice(0)) release(column);
  }
}
