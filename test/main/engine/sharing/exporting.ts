import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { gunzipSync, zstdDecompressSync } from 'node:zlib';
import Sqlite from 'better-sqlite3';
import { openTrace } from '../../../../main/engine/engine.ts';
import { exportTrace } from '../../../../main/engine/exports/export.ts';
import { ingest } from '../../../../main/engine/ingest.ts';
import { withNotebook } from '../../../../main/engine/notes/notebooks.ts';
import { EXPORT_FORMATS } from '../../../../shared/export.ts';
import { scratch } from '../../../fixtures/unpacked.ts';

/** With the source beside the input in reach, as it is for the user. */
export const withSource = async (request) =>
  openTrace(await ingest(request), () => ({ folders: [dirname(request.file)], mappings: [], choices: {} }));

export function exported(trace, format = 'stillframe', order = {}) {
  const output = join(scratch().folder, `export${EXPORT_FORMATS[format].extension}`);
  exportTrace(trace.own, { format, withValues: false, withSource: false, ...order }, output, () => {});
  return output;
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
