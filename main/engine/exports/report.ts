// One web page with everything inside it. Its policy lets it run its own script and load nothing.
import { hash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { REPORT_DATA_ID } from '../../../shared/exports/report.ts';
import type { ExportJob } from './job.ts';
import { markupText } from './markup.ts';
import { reportOf } from './report-data.ts';
import { writeText } from './text-file.ts';

/** Beside the bundle that this code is in. */
const BUILT_PAGE = join(import.meta.dirname, '..', 'report');

export function writeReport(job: ExportJob): void {
  const report = reportOf(job);
  const [script, style] = ['report.js', 'report.css'].map((name) =>
    readFileSync(join(BUILT_PAGE, name), 'utf8'),
  );
  const allowed = (text: string): string => `'sha256-${hash('sha256', text, 'base64')}'`;
  const policy = `default-src 'none'; script-src ${allowed(script)}; style-src ${allowed(style)}; base-uri 'none'; form-action 'none'`;
  writeText(job.path, [
    '<!doctype html>\n<html lang="en-GB">\n<meta charset="utf-8">\n',
    `<meta http-equiv="Content-Security-Policy" content="${policy}">\n`,
    '<meta name="referrer" content="no-referrer">\n<meta http-equiv="x-dns-prefetch-control" content="off">\n',
    '<meta name="viewport" content="width=device-width">\n',
    `<title>${markupText(report.info.file)} – Stillframe</title>\n<style>${style}</style>\n`,
    '<body>\n<noscript>This report needs JavaScript. It makes no network request.</noscript>\n',
    `<script type="application/json" id="${REPORT_DATA_ID}">${JSON.stringify(report).replaceAll('<', '\\u003c')}</script>\n`,
    `<script>${script}</script>\n`,
  ]);
}
