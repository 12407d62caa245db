import type { Snippet } from 'svelte';
import type { Cell } from '../../shared/exports/formats.ts';

export interface Column<Row> {
  title: string;
  /** A CSS grid track. */
  width: string;
  cell: Snippet<[row: Row, column: number]> | { text: (row: Row) => string };
  /** What it shows, as the columns of a CSV file: sizes in bytes, and times in nanoseconds. */
  saved: (row: Row) => Record<string, Cell>;
  hint?: string;
  figures?: boolean;
  sort?: { active: boolean; order: 'ascending' | 'descending'; choose: () => void };
}

export const WIDTHS = {
  name: 'minmax(120px, 3fr)',
  place: 'minmax(70px, 1.7fr)',
  count: '88px',
  bytes: '68px',
  share: 'minmax(84px, 130px)',
  weight: 'minmax(84px, min(140px, 17%))',
};
