// Heaps that other tools stop at or get wrong. Each is written here, so that its answer is known.
import assert from 'node:assert/strict';
import { appendFileSync, statSync, truncateSync, writeFileSync } from 'node:fs';
import { formatCount } from '../../../shared/text/format.ts';
import { BYTE, HEAP_END, HprofWriter, recordHead } from '../../fixtures/hprof/writer.ts';
import { EDGE_TYPES, NODE_TYPES } from '../../fixtures/v8/writer.ts';
import { ask, medians, scratchFile, type Trial } from '../harness.ts';
import { type Cost, costRow, growth, type Row } from '../rows.ts';
import { edge, node, type Section, writeSnapshot } from '../v8-writer.ts';

const [OBJECT, STRING] = ['object', 'string'].map((type) => NODE_TYPES.indexOf(type));
const [ELEMENT, PROPERTY] = ['element', 'property'].map((type) => EDGE_TYPES.indexOf(type));
const NAMES = ['', 'Entry', 'Shared', 'next'];
const [ENTRY, SHARED, NEXT] = [1, 2, 3];

const names: Section = [NAMES.length, (index) => `"${NAMES[index]}"`];

/** Writes a file, and returns the count, bytes and retained bytes that a row must have. */
type Case = (file: string) => [type: string, count: number, bytes: number, retained: number];

const bigStrings: Case = (file) => {
  const count = 600_000;
  writeSnapshot(file, {
    nodes: [
      count + 2,
      (at) =>
        at < 2 ? node(at, OBJECT, count + at, at * 8, at ? count : 1) : node(at, STRING, at - 2, 1016, 0),
    ],
    edges: [count + 1, (at) => edge(ELEMENT, at, at + 1)],
    // The class's name comes last, beyond 512 MiB.
    strings: [count + 2, (at) => (at < count ? `"${String(at).padEnd(1000, 'x')}"` : '"Entry"')],
  });
  assert.ok(statSync(file).size > 2 ** 29);
  return ['Entry', 1, 8, 8 + count * 1016];
};

const manyObjects: Case = (file) => {
  const count = 2 ** 24 + 1000;
  writeSnapshot(file, {
    nodes: [count + 1, (at) => node(at, OBJECT, ENTRY, at ? 16 : 0, at < count ? 1 : 0)],
    edges: [count, (at) => edge(PROPERTY, NEXT, at + 1)],
    strings: names,
  });
  return ['Entry', count, count * 16, count * 16];
};

/**
 * Each entry of a list points at an object that a table holds too. A search that reaches it through the
 * list has to climb the whole list to find its dominator. The list is both the first and the last edge of
 * their holder, so that no order of search avoids that.
 */
const listOfShared =
  (count: number): Case =>
  (file) => {
    const [firstEntry, firstShared, table] = [2, 2 + count, 2 + 2 * count];
    const edgeCount = (at: number) =>
      at === 0 ? 1 : at === 1 ? 3 : at < firstShared ? 2 : at === table ? count : 0;
    const target = (at: number) => {
      if (at < 4) return [1, firstEntry, table, firstEntry][at];
      const [entry, isShared] = [(at - 4) >> 1, at % 2];
      if (entry >= count) return firstShared + (at - 4 - 2 * count);
      return isShared ? firstShared + entry : firstEntry + Math.min(entry + 1, count - 1);
    };
    const nameOf = (at: number) =>
      at < firstEntry || at === table ? NEXT : at < firstShared ? ENTRY : SHARED;
    writeSnapshot(file, {
      nodes: [table + 1, (at) => node(at, OBJECT, nameOf(at), at ? 16 : 0, edgeCount(at))],
      edges: [4 + 3 * count, (at) => edge(PROPERTY, NEXT, target(at))],
      strings: names,
    });
    return ['Entry', count, count * 16, count * 16];
  };

/** One heap record of 3 GB, most of it a hole in the file. */
const longRecord: Case = (file) => {
  const writer = new HprofWriter(8);
  const [holder, length] = [0x1000, 1.5e9];
  const arrays = [2 ** 32, 2 ** 33];
  const before = Buffer.concat([
    writer.basics(),
    writer.classDump(holder, 'Film', ['sound', 'picture']),
    writer.root(0x2000),
  ]);
  const after = writer.instance(0x2000, holder, arrays);
  const heads = arrays.map((id) => writer.arrayHead(id, BYTE, length));
  const total = before.length + 2 * (heads[0].length + length) + after.length;
  writeFileSync(file, Buffer.concat([writer.start(), recordHead(0x1c, total), before]));
  for (const head of heads) {
    appendFileSync(file, head);
    truncateSync(file, statSync(file).size + length);
  }
  appendFileSync(file, Buffer.concat([after, HEAP_END]));
  return ['Film', 1, 32, 32 + 2 * (24 + length)];
};

const trialOf = (input: string, write: Case, more: (cost: Cost) => Row[] = () => []): Trial => ({
  input,
  async *rows() {
    const file = scratchFile('dump');
    const [name, ...expected] = write(file);
    const cost = await medians(() =>
      ask(['heap', file], ({ rows, warnings }) => {
        const row = rows.find((each) => each.name === name);
        assert.deepEqual([row?.count, row?.bytes, row?.retained, ...warnings], expected);
      }),
    );
    yield costRow('Open', cost);
    yield* more(cost);
  },
});

const grown = growth();

export default [
  ...[100_000, 1_000_000].map((count) =>
    trialOf(`V8: list of ${formatCount(count)} with shared objects`, listOfShared(count), (cost) =>
      grown(count, cost),
    ),
  ),
  trialOf('V8: 600 MB of strings', bigStrings),
  trialOf('V8: more than 2^24 objects', manyObjects),
  trialOf('HPROF: a record of 3 GB', longRecord),
];
