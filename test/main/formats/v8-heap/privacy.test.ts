import { readFileSync } from 'node:fs';
import { beforeAll, expect, test } from 'vitest';
import { ingest } from '../../../../main/engine/ingest.ts';
import { Redactor } from '../../../../main/engine/sharing/redactor.ts';
import { TraceData } from '../../../../main/engine/trace-data.ts';
import { withoutData } from '../../../../main/formats/v8-heap/code-names.ts';
import { redactedLabelNames, redactedSite } from '../../../../main/models/privacy.ts';
import { textAt } from '../../../../main/models/texts.ts';
import { classify, GROUPINGS } from '../../../../main/analysis/census.ts';
import { TABLES } from '../../../../main/store/schema.ts';
import { TraceFile } from '../../../../main/store/trace-file.ts';
import { v8Snapshots } from '../../../fixtures/v8.ts';

// The word looks just like the name of a field.
const env = { WORD: 'swordfish', NUMBER: '1530417726', DATABASE_PASSWORD: 'x' };
const SECRETS = [env.WORD, env.NUMBER, 'DATABASE_PASSWORD', 'LITERAL_TOKEN_91c4'];

let file: string;
let trace: TraceFile;
beforeAll(async () => {
  file = v8Snapshots('secrets', { env, flags: ['--track-heap-objects'] }).first;
  trace = new TraceFile(await ingest({ file }), 'existing');
  return () => trace.close();
});

function labels({ words, ends }) {
  return Array.from(ends, (_, index) =>
    textAt(
      index,
      (at) => words[at],
      (at) => ends[at],
    ),
  );
}

const storedLabels = () => ({ words: trace.column('labelWords'), ends: trace.column('labelEnds') });
const sharedLabels = () => labels(redactedLabelNames(storedLabels(), trace.column('privateLabels')));

test('the secrets are in the snapshot, and its owner sees them', () => {
  for (const secret of SECRETS) {
    expect(readFileSync(file, 'utf8')).toContain(secret);
    expect(labels(storedLabels()).join()).toContain(secret);
  }
  expect(trace.rows('sites').map(({ name }) => name)).toContain('{swordfish, title}');
});

test('no stored text has a secret, once sites and labels are as they are shared', () => {
  const redactor = new Redactor([new TraceData(trace)], false);
  const rows = Object.keys(TABLES).flatMap((table) =>
    trace.rows(table as 'origin').map((row) => redactor.row(TABLES[table].fields, row)),
  );
  expect(trace.rows('findings')).not.toEqual([]);
  const texts = [...rows.map((row) => JSON.stringify(row)), ...sharedLabels()];
  expect(texts.filter((text) => SECRETS.some((secret) => text.includes(secret)))).toEqual([]);
});

test('names of fields, variables and classes stay', () => {
  const kept = new Set(sharedLabels());
  const wanted = ['service', 'sessions', 'byLogin', '#audit', 'title', 'captured', '__proto__', 'table'];
  expect(wanted.filter((name) => !kept.has(name))).toEqual([]);
  expect(trace.rows('sites').map((site) => redactedSite(site).name)).toEqual(
    expect.arrayContaining([
      'Service',
      'Widget',
      'function remember',
      expect.stringMatching(/^\{title, …\} #/),
    ]),
  );
});

test.each(GROUPINGS)('a census by %s has the same rows when shared', (by) => {
  const sites = trace.rows('sites');
  expect(classify(sites.map(redactedSite), by).ofSite).toEqual(classify(sites, by).ofSite);
});

test.each([
  ['Window / https://example.org/inbox?user=7', 'Window'],
  ['Detached Window / https://example.org', 'Detached Window'],
  ['system / NativeContext / https://example.org', 'system / NativeContext'],
  ['https://example.org/logo.png', 'Object'],
  ['mailto:someone', 'Object'],
  ['Text "Dear Ms Roe"', 'Object'],
  ['Node / std::basic_string', 'Node / std::basic_string'],
  ['blink::HeapVector<blink::Member<blink::Node>, 0u>', 'blink::HeapVector<blink::Member<blink::Node>, 0u>'],
  ['Detached <td>', 'Detached <td>'],
])('an embedder’s %s is shared as %s', (name, shared) => expect(withoutData(name)).toBe(shared));
