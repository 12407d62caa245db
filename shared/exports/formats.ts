import type { Sharing, TreeRef } from '../contract.ts';

export const EXPORT_FORMATS = {
  stillframe: { extension: '.stillframe', title: 'Stillframe trace' },
  html: { extension: '.html', title: 'Web page' },
  svg: { extension: '.svg', title: 'SVG flame graph' },
  speedscope: { extension: '.speedscope.json', title: 'speedscope profile' },
  pprof: { extension: '.pb.gz', title: 'pprof profile' },
  folded: { extension: '.folded', title: 'Collapsed stacks' },
  csv: { extension: '.csv', title: 'CSV table' },
} as const;

export type ExportFormat = keyof typeof EXPORT_FORMATS;

export type Cell = string | number | boolean | null;

export interface ExportOrder extends Sharing {
  format: ExportFormat;
  /** For the formats that hold a flame graph. By default the heap, or else the samples, or else the threads. */
  tree?: TreeRef;
  /** For a picture: the ids on the way to the box that it starts from. */
  zoom?: string[];
  /** For a web page: the trace's graphs of other kinds follow `tree`. */
  withOtherGraphs?: boolean;
  /** For CSV: a query, or the rows of one of the window's tables. */
  table?:
    | { sql: string; /** Its rows, if all of them are on show. */ shown?: Cell[][] }
    | { rows: Record<string, Cell>[] };
}

export function formatOfOutput(path: string): ExportFormat | undefined {
  const formats = Object.keys(EXPORT_FORMATS) as ExportFormat[];
  return formats.find((format) => path.toLowerCase().endsWith(EXPORT_FORMATS[format].extension));
}
