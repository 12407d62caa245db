import type { Cell } from '../exports/formats.ts';

export interface SqlResult {
  columns: string[];
  rows: Cell[][];
  /** More rows were left out. */
  isCut: boolean;
  /** Some long texts are only their start. */
  hasShortenedTexts: boolean;
  /** What the rows lack. */
  notes: string[];
}

export interface SqlExample {
  title: string;
  needs: 'hasHeap' | 'threadCount' | 'hasSamples' | 'hasTimeline';
  query: string;
}

export const SQL_EXAMPLES: SqlExample[] = [
  {
    title: 'Types by size',
    needs: 'hasHeap',
    query: 'SELECT type, count, bytes, retained, area\nFROM types ORDER BY bytes DESC LIMIT 20',
  },
  {
    title: 'Bytes by source line',
    needs: 'hasHeap',
    query:
      'SELECT file, line, count(*) AS count, sum(bytes) AS bytes\nFROM objects WHERE file IS NOT NULL\nGROUP BY file, line ORDER BY bytes DESC LIMIT 20',
  },
  {
    title: 'Most referred to',
    needs: 'hasHeap',
    query:
      'SELECT object, type, count(*) AS referrers\nFROM edges JOIN objects ON object = target\nGROUP BY object ORDER BY referrers DESC LIMIT 20',
  },
  {
    title: 'Where each thread is',
    needs: 'threadCount',
    query:
      'SELECT thread, label, state, frame, name, file, line\nFROM threads JOIN stacks USING (stack) JOIN frames USING (frame)',
  },
  {
    title: 'Weight by innermost line',
    needs: 'hasSamples',
    query:
      'SELECT profile, name, file, line, sum(weight) AS weight\nFROM samples JOIN stacks USING (stack) JOIN frames USING (frame)\nGROUP BY profile, name, file, line ORDER BY weight DESC LIMIT 20',
  },
  {
    title: 'Events by kind',
    needs: 'hasTimeline',
    query: 'SELECT kind, count(*) AS count, min(time) AS time\nFROM events GROUP BY kind ORDER BY count DESC',
  },
];
