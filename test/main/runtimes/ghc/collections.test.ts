// The expected entries are what the dumped program itself printed.
import fs from 'node:fs';
import path from 'node:path';
import { zstdDecompressSync } from 'node:zlib';
import { beforeAll, expect, test } from 'vitest';
import { ghcFixture } from '../../../fixtures/ghc.ts';
import { ALL, analysed, threadLabelled } from '../../engine/traces.ts';

const TRUTH = new Map(
  zstdDecompressSync(
    fs.readFileSync(path.join(import.meta.dirname, '../../../fixtures/ghc/collections/truth.tsv.zst')),
  )
    .toString()
    .trim()
    .split('\n')
    .map((line) => line.split('\t'))
    .map(([name, ...rows]) => [name, rows]),
);
const NOTES = {
  'unboxed Vector': /As a guess, each is shown as a number of 8 bytes/,
  'endless list': /The rest is a thunk/,
  'cyclic list': /leads back into itself/,
};
const LAZY = ['appended Seq', 'mapped Seq'];

let trace;
const caseNamed = (name) =>
  trace
    .objects({ subject: trace.findTypes('Case')[0].subject, ...ALL })
    .rows.map(({ object }) => trace.fields({ object, ...ALL }).rows)
    .find(([label]) => label.preview === JSON.stringify(name))[1].object.object;
const entriesOf = (name, order = 'own') => trace.entries({ object: caseNamed(name), order, ...ALL });
const textsOf = ({ rows }) =>
  rows.map(({ key, value }) => (key ? `${key.text} => ${value.text}` : value.text));

beforeAll(async () => {
  trace = await analysed(ghcFixture('collections').request);
});

test.each([...TRUTH.keys()].filter((name) => !LAZY.includes(name)))('%s', (name) => {
  const page = entriesOf(name);
  expect(textsOf(page)).toEqual(TRUTH.get(name));
  expect(page.total).toBe(TRUTH.get(name).length);
  expect(page.note).toEqual(name in NOTES ? expect.stringMatching(NOTES[name]) : null);
});

test('a Seq that was built by appending has all its elements, though its middle is a thunk', () => {
  const page = entriesOf('appended Seq');
  expect(textsOf(page).toSorted()).toEqual(TRUTH.get('appended Seq').toSorted());
  expect(
    trace.entries({ object: caseNamed('appended Seq'), order: 'own', offset: 0, limit: 1 }).note,
  ).toMatch(/the order there is not known/);
  const placed = page.rows.filter(({ index }) => index !== null);
  expect(placed.length).toBeGreaterThan(1);
  expect(placed.map(({ value }) => value.text)).toEqual(
    placed.map(({ index }) => TRUTH.get('appended Seq')[index]),
  );
});

test('what a pending fmap has yet to map is not shown as the elements', () => {
  const page = entriesOf('mapped Seq');
  expect(textsOf(page).filter((text) => !text.includes('thunk'))).toEqual([]);
  expect([page.rows.length, page.note]).toEqual([300, null]);
});

test('largest first puts the longest values first', () => {
  const { rows } = entriesOf('Map', 'retained');
  const longest = Math.max(...TRUTH.get('Map').map((row) => row.split(' => ')[1].length));
  // Sizes go up in words, and keys differ by one.
  expect(rows[0].value.text.length).toBeGreaterThan(longest - 16);
  expect(rows.map(({ retained }) => retained)).toEqual(
    rows.map(({ retained }) => retained).sort((a, b) => b - a),
  );
});

test('only what other collections have too counts as shared', () => {
  // The two shortest values are literals of the program.
  expect(
    entriesOf('Map').rows.filter(({ value, shared }) => shared > 0 && value.text.length > '"x"'.length),
  ).toEqual([]);
  expect(entriesOf('Set').rows.filter(({ shared, retained }) => shared !== retained)).toEqual([]);
});

test('a thread goes by its request, or else by a record of the program’s', () => {
  const threads = ['debit', 'credit', 'worker'].map((label) => threadLabelled(trace, label));
  expect(trace.tellingLocals(threads).map(({ text }) => text)).toEqual([
    'PUT /accounts/17',
    'POST /accounts/42',
    expect.stringMatching(/^Job .*"reindex-1"/),
  ]);
  expect(trace.findings()[0].text).toContain(
    'Thread “debit” has the request `PUT /accounts/17` on its stack.',
  );
});
