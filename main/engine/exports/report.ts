// One web page with everything inside it. Its policy lets it run its own script and load nothing.
import { hash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Subject, TraceQueries, TreeRef } from '../../../shared/contract.ts';
import { unpackBoxes } from '../../../shared/flame-slice.ts';
import { markKeys, noteKeys } from '../../../shared/note-marks.ts';
import { type Illustration, type Report, REPORT_DATA_ID, type ReportGraph } from '../../../shared/report.ts';
import { excerptOf, type SourceLocation } from '../../../shared/source.ts';
import type { Outgoing } from '../sharing/outgoing.ts';
import { exampleOf } from './example.ts';
import { chosenTree, headingOf, treesOf, wholeSlice } from './graph.ts';
import type { ExportJob } from './job.ts';
import { markupText } from './markup.ts';
import { writeText } from './text-file.ts';

/** Boxes can be zoomed into, so some that are too narrow at first are wanted too. */
const MIN_SHARE = 2e-4;
const MAX_ROWS = 300;
/** Beside the bundle that this code is in. */
const BUILT_PAGE = join(import.meta.dirname, '..', 'report');

function illustration(
  queries: TraceQueries,
  subject: Subject | null,
  location: SourceLocation | null,
): Illustration {
  const object = exampleOf(queries, subject);
  return {
    path: object === null ? [] : queries.path({ object, fold: true }),
    excerpt: location && excerptOf(location, queries.source(location)),
  };
}

function reportGraph(queries: TraceQueries, tree: TreeRef, marked: Set<string>): ReportGraph {
  const slice = wholeSlice(queries, tree, MIN_SHARE, MAX_ROWS);
  const noted = unpackBoxes(slice).filter((box) => markKeys(box).some((key) => marked.has(key)));
  return {
    ...headingOf(queries, tree),
    isOfObjects: tree.kind === 'retained',
    items: slice.items,
    cells: Array.from(slice.cells),
    noted: noted.map(({ node }) => node),
  };
}

function reportOf({ queries, sharing, notes, placements }: Outgoing, trees: TreeRef[]): Report {
  const placed = notes().map((note, at) => ({ note: { ...note, view: null }, placement: placements()[at] }));
  const marked = new Set(placed.flatMap(({ note, placement }) => noteKeys(note.anchor, placement)));
  return {
    info: queries.info(),
    withValues: sharing.withValues,
    findings: queries.findings().map((finding) => ({
      finding,
      deadlock: finding.deadlock === null ? null : queries.deadlock(finding.deadlock),
      ...illustration(queries, finding.subject, finding.location),
    })),
    notes: placed.map((one) => ({
      ...one,
      ...illustration(queries, one.placement.subject, one.placement.location),
    })),
    graphs: trees.map((tree) => reportGraph(queries, tree, marked)),
  };
}

export function writeReport(job: ExportJob): void {
  const { outgoing, order, path } = job;
  const report = reportOf(outgoing, order.tree ? [chosenTree(job)] : treesOf(outgoing.queries));
  const [script, style] = ['report.js', 'report.css'].map((name) =>
    readFileSync(join(BUILT_PAGE, name), 'utf8'),
  );
  const allowed = (text: string): string => `'sha256-${hash('sha256', text, 'base64')}'`;
  const policy = `default-src 'none'; script-src ${allowed(script)}; style-src ${allowed(style)}; base-uri 'none'; form-action 'none'`;
  writeText(path, [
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
