// Plants a secret in every field that is declared private, in real analyses, and searches every export for it.
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { openTrace } from '../../../../main/engine/engine.ts';
import { textsOf } from '../../../../main/models/texts.ts';
import { COLUMNS, TABLES } from '../../../../main/store/schema.ts';
import { TraceFile } from '../../../../main/store/trace-file.ts';
import { STAGES } from '../../../../shared/input/ingest.ts';
import { ghcFixture } from '../../../fixtures/ghc.ts';
import { lockFixture } from '../../../fixtures/locks.ts';
import { nativeFixture } from '../../../fixtures/native.ts';
import { perfFixture } from '../../../fixtures/perf.ts';
import { scratch, unpacked } from '../../../fixtures/unpacked.ts';
import { analysed, SAMPLE } from '../traces.ts';
import { annotate, everyExport, everythingIn, exported } from './exporting.ts';

const FIXTURES = join(import.meta.dirname, '../../../fixtures');
const SECRET = 'swordfish';
const DATA = Buffer.from(SECRET).toString('hex', 0, 8);

/** By privacy class: a text with the secret where that class says that one can be. */
const PLANTS = {
  label: (text) => `${text ?? 'worker'} db7.${SECRET}.org`,
  id: () => `${SECRET}@example.org`,
  address: () => `0x${DATA}`,
  message: (text) => `${text ?? ''} See /scratch/${SECRET}/notes.txt.`,
  path: () => `/scratch/${SECRET}/libshop.so`,
  value: () => SECRET,
  local: () => SECRET,
};

const planted = new Set<string>();

function plant(field, value, path: string) {
  if (field.type === 'location')
    return value && { ...value, file: `/scratch/${SECRET}/shop/src/Main.js?token=${SECRET}` };
  if (field.type === 'record') return value && plantRow(field.fields, value, path);
  if (field.type === 'list' && (field.privacy === 'value' || value))
    return (value ?? [null]).map((item) => plant(field.item, item, path));
  if (!(field.privacy in PLANTS) || !['text', 'json'].includes(field.type)) return value;
  planted.add(path);
  return typeof value === 'object' && value ? { ...value, planted: SECRET } : PLANTS[field.privacy](value);
}

/** A stand-in is what an importer has put in place of a secret, so the secret goes where it stands in. */
function plantRow(fields, row, path: string) {
  const standIns = Object.values<{ standIn?: string }>(fields).map(({ standIn }) => standIn);
  const entries = Object.entries<{ standIn?: string; privacy: string }>(fields).map(([name, field]) => {
    if (name === 'redactedName' && standIns.includes(name)) return [name, 'neutral'];
    if (name === 'redacted') return [name, Object.fromEntries(SITE_TEXTS.map((text) => [text, row[text]]))];
    if (field.standIn) return [name, row[name] && `${row[name]} ${SECRET}`];
    return [name, plant(field, row[name], `${path}.${name}`)];
  });
  return Object.fromEntries(entries);
}
const SITE_TEXTS = Object.keys(TABLES.sites.fields).filter((name) => TABLES.sites.fields[name].standIn);

function plantedRows(own: TraceFile, table: string) {
  // A real one takes the C library that the core was made with.
  const more = table === 'threads' && { handling: { signal: 'SIGSEGV', meaning: 'it used a null pointer' } };
  const rows = own
    .rows(table as 'origin')
    .map((row) => plantRow(TABLES[table].fields, { ...row, ...more }, table));
  // An address is in doubt only outside every module.
  return table === 'frames' ? rows.map((frame) => ({ ...frame, kind: 'native', module: null })) : rows;
}

function plantedColumns(own: TraceFile) {
  const names = Object.keys(COLUMNS).filter((name) => own.has(name as 'site'));
  const columns = Object.fromEntries(names.map((name) => [name, own.column(name as 'site')]));
  if (columns.labelEnds) {
    const { words, ends } = textsOf(columns.labelEnds.keys().map(() => SECRET));
    Object.assign(columns, {
      labelWords: words,
      labelEnds: ends,
      privateLabels: Int32Array.from(ends.keys()),
    });
  }
  for (const name of names.filter((name) => COLUMNS[name].privacy === 'value' && name.endsWith('Words')))
    Buffer.from(columns[name].buffer, columns[name].byteOffset, columns[name].byteLength).fill(SECRET);
  return columns;
}

async function plantedTrace(request) {
  const own: TraceFile = (await analysed(request)).own.data.file;
  const path = join(scratch().folder, 'planted.sqlite');
  const file = new TraceFile(path, 'create');
  const tables = Object.keys(TABLES).filter((table) => !['stages', 'locations', 'warnings'].includes(table));
  const rows = Object.fromEntries(tables.map((table) => [table, plantedRows(own, table)]));
  // The notes are found by this.
  rows.origin[0].content = own.rows('origin')[0].content;
  for (const table of ['frameSources', 'siteSources'] as const)
    rows[table] = [plantRow(TABLES[table].fields, {}, table)];
  rows.sharedSources = [
    plantRow(TABLES.sharedSources.fields, { file: 'a.hs', firstLine: 1 }, 'sharedSources'),
  ];
  const warnings = [plantRow(TABLES.warnings.fields, { nativeOnly: false }, 'warnings')];
  for (const stage of STAGES)
    file.commit(stage, stage === 'threads' ? { rows, columns: plantedColumns(own), warnings } : {});
  file.close();
  return openTrace(path, () => ({ folders: [], mappings: [], choices: {} }));
}

const INPUTS = {
  'a core': () => SAMPLE,
  'a core with a log': () => ({
    ...ghcFixture('attached').request,
    eventlog: join(FIXTURES, 'ghc/attached/hi.eventlog.zst'),
  }),
  'a log with messages': () => ({ file: join(FIXTURES, 'secrets/eventlog.zst') }),
  'a crash': () => nativeFixture('eh-fault').request,
  'a core with locks': () => lockFixture('kernel').request,
  'a recording': () => perfFixture('events').request,
  'a trace of events': () => ({ file: join(FIXTURES, 'profiles/trace.json.zst') }),
  'a panic that a server survived': () => {
    const text = unpacked('thread-dumps/go-again.txt').toString();
    const logged = text.replace(/panic: SECRET-first[^]*line two\n/, 'http: panic serving @: no\n');
    return { file: scratch().write('log', logged) };
  },
  'a thread dump': () => ({ file: join(FIXTURES, 'android/anr.txt') }),
};

test.each(Object.keys(INPUTS))('nothing that is private leaves %s', async (name) => {
  const trace = await plantedTrace(INPUTS[name]());
  const { data } = trace.own;
  if (data.rows('threads').length > 0) annotate(trace, trace.anchorOf({ kind: 'thread', thread: 0 }));
  if (data.rows('frames').length > 0) annotate(trace, trace.anchorOf({ kind: 'frame', frame: 0 }));
  if (data.rows('sites').length > 1) annotate(trace, trace.anchorOf({ kind: 'object', object: 1 }));
  for (const [what, bytes] of everyExport(trace))
    for (const secret of [SECRET, DATA]) {
      const at = bytes.indexOf(secret);
      expect(at < 0 ? '' : bytes.toString('utf8', Math.max(0, at - 80), at + 40), what).toBe('');
    }
  // The dump is not where the planted request says.
  trace.own.contents = () => null;
  expect(everythingIn(exported(trace, 'stillframe', { withValues: true })).includes(SECRET)).toBe(true);
});

function* privateFields(fields, path: string) {
  for (const [name, declared] of Object.entries<{ item?: object }>(fields)) {
    const field = declared.item ?? declared;
    if (field.standIn || ['redactedName', 'redacted'].includes(name)) continue;
    if (field.type === 'record') yield* privateFields(field.fields, `${path}.${name}`);
    else if (field.privacy in PLANTS && ['text', 'json'].includes(field.type)) yield `${path}.${name}`;
  }
}

test('those inputs have every private field, but for what only a heap of JavaScript has', async () => {
  for (const request of Object.values(INPUTS)) await plantedTrace(request());
  const all = Object.entries(TABLES).flatMap(([table, { fields }]) => [...privateFields(fields, table)]);
  expect(all.filter((path) => !planted.has(path) && !path.startsWith('heap.traits.suspects'))).toEqual([]);
});
