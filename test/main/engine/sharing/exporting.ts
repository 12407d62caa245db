import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { gunzipSync, zstdDecompressSync } from 'node:zlib';
import Sqlite from 'better-sqlite3';
import { openTrace } from '../../../../main/engine/engine.ts';
import { exportTrace } from '../../../../main/engine/exports/export.ts';
import { reportOf } from '../../../../main/engine/exports/report-data.ts';
import { ingest } from '../../../../main/engine/ingest.ts';
import { withNotebook } from '../../../../main/engine/notes/notebooks.ts';
import { withRedactedTrace } from '../../../../main/engine/sharing/redacted-trace.ts';
import { EXPORT_FORMATS } from '../../../../shared/exports/formats.ts';
import { scratch } from '../../../fixtures/unpacked.ts';

/** With the source beside the input in reach, as it is for the user. */
export const withSource = async (request) =>
  openTrace(await ingest(request), () => ({ folders: [dirname(request.file)], mappings: [], choices: {} }));

export function exported(trace, format = 'stillframe', order = {}) {
  const output = join(scratch().folder, `export${EXPORT_FORMATS[format].extension}`);
  exportTrace(trace.own, { format, withValues: false, withSource: false, ...order }, output, () => {});
  return output;
}

/** What the web page is given. The page itself needs a build. */
export function reportData(trace, order = {}) {
  const whole = { format: 'html', withValues: false, withSource: false, ...order } as const;
  return withRedactedTrace(trace.own, whole, (redacted) =>
    reportOf({ redacted, order: whole, path: '', onProgress() {} }),
  );
}

/** Everything that can leave of a trace under default settings, unpacked, by what it is. */
export function everyExport(trace): [what: string, bytes: Buffer][] {
  const { heap, hasSamples, threadCount } = trace.info();
  const trees = [
    ...(heap?.bytes > 0 ? [{ kind: 'retained', bottomUp: false }] : []),
    ...(threadCount > 0 ? [{ kind: 'stacks', bottomUp: false, filter: {} }] : []),
    ...(hasSamples
      ? trace.profiles().map(({ profile }) => ({ kind: 'samples', bottomUp: false, profile }))
      : []),
  ];
  const orders = [
    ['stillframe', {}],
    ...trees.flatMap((tree) => ['svg', 'speedscope', 'pprof', 'folded'].map((format) => [format, { tree }])),
    ...Object.keys(trace.sqlViews()).map((view) => ['csv', { table: { sql: `SELECT * FROM ${view}` } }]),
  ];
  return [
    ...orders.map(([format, order]) => [
      JSON.stringify([format, order]),
      everythingIn(exported(trace, format, order)),
    ]),
    ['html', Buffer.from(JSON.stringify(reportData(trace)))],
    ['markdown', Buffer.from(trace.notesMarkdown())],
    ['dialog', Buffer.from(JSON.stringify(trace.sharePreview({ withValues: false, withSource: false })))],
  ];
}

export const annotate = (trace, anchor, view: object | null = null) =>
  withNotebook(trace.identity().fingerprint, (notes) =>
    notes.add({ text: 'a note', anchor, view: view && JSON.stringify(view) }, 'author'),
  );

export const notesOf = (trace) => withNotebook(trace.identity().fingerprint, (notes) => notes.list());

/** Every byte of an export, and every byte of what is packed inside it. */
export function everythingIn(file: string) {
  const bytes = readFileSync(file);
  if (file.endsWith('.gz')) return gunzipSync(bytes);
  if (!file.endsWith('.stillframe')) return bytes;
  const database = new Sqlite(file, { readonly: true });
  const parts = database.prepare('SELECT data FROM parts').pluck().all() as Buffer[];
  database.close();
  return Buffer.concat([bytes, ...parts.map((part) => zstdDecompressSync(part))]);
}
