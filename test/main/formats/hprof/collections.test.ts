// Real dumps against what the program's own iterators printed, and made-up ones for damage and for Android.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { CYCLIC } from '../../../../main/models/collections.ts';
import { HprofWriter, INT, u4 } from '../../../fixtures/hprof/writer.ts';
import { ALL, analysed } from '../../engine/traces.ts';
import { analysedBytes, onlyObject } from '../heaps.ts';

const FOLDER = join(import.meta.dirname, '../../../fixtures/hprof/collections');

const entriesOf = (trace, object: number) => trace.entries({ ...ALL, object, order: 'own' });
const texts = ({ rows }) => rows.map(({ key, value }) => (key ? `${key.text}=${value.text}` : value.text));

test.each(['jdk8', 'jdk21'])('collections and values are as the program printed them: %s', async (name) => {
  const trace = await analysed({ file: join(FOLDER, `${name}.hprof.zst`) });
  onTestFinished(() => trace.close());
  const held = entriesOf(trace, onlyObject(trace, 'Stock.Shelf').object).rows;
  const lines = readFileSync(join(FOLDER, `${name}.txt`), 'utf8')
    .split('\n')
    .slice(0, -1);
  expect(held).toHaveLength(lines.length);
  for (const [at, [kind, type, printed]] of lines.map((line) => line.split('\t')).entries()) {
    const { text, object } = held[at].value;
    if (kind === 'value') {
      expect.soft(text, type).toBe(printed);
      continue;
    }
    const page = entriesOf(trace, object.object);
    // `Set.of` and `Map.of` start at a different place in each run.
    const ordered = (items: string[]) => (/Immutable.*(Set|Map)/.test(type) ? items.toSorted() : items);
    const items = printed.split(' ').filter(Boolean);
    expect
      .soft([page?.kind, page?.total, page?.note, page && ordered(texts(page))], type)
      .toEqual([kind, items.length, null, ordered(items)]);
  }

  const locals = trace
    .findTypes('ThreadLocal.ThreadLocalMap')
    .flatMap(({ subject }) => trace.objects({ ...ALL, subject }).rows);
  const pages = locals.map(({ object }) => entriesOf(trace, object)).filter(Boolean);
  expect(pages.flatMap(texts)).toContainEqual(expect.stringMatching(/ThreadLocal.*="mine"$/));
});

test('a loop ends with a note, and a lost value is not taken for null', async () => {
  const writer = new HprofWriter(4);
  const [list, node] = [0x1000, 0x1008];
  const records = [
    writer.basics(),
    writer.classDump(list, 'java/util/LinkedList', ['first']),
    writer.classDump(node, 'java/util/LinkedList$Node', ['item', 'next']),
    writer.instance(0x2000, list, [0x2010]),
    writer.instance(0x2010, node, [0, 0x2020]),
    writer.instance(0x2020, node, [0x9000, 0x2010]),
    writer.root(0x2000),
  ];
  const trace = await analysedBytes(writer.file([Buffer.concat(records)]));
  const page = entriesOf(trace, trace.findObject('0x2000'));
  expect([texts(page), page.note]).toEqual([['null', '0x9000 (not in the dump)'], CYCLIC]);
});

test('Android’s ArrayMap and SparseArray', async () => {
  const writer = new HprofWriter(4, '1.0.3');
  const [arrayMap, sparse] = [0x1000, 0x1008];
  const records = [
    writer.basics(),
    writer.classDump(arrayMap, 'android.util.ArrayMap', ['mArray', 'mSize:int']),
    writer.classDump(sparse, 'android.util.SparseArray', ['mKeys', 'mValues', 'mSize:int']),
    writer.instance(0x2000, arrayMap, [0x2100, 1]),
    writer.objectArray(0x2100, [0x2200, 0, 0x2200, 0x2200]),
    writer.instance(0x2010, sparse, [0x2200, 0x2300, 2]),
    writer.arrayHead(0x2200, INT, 3),
    ...[7, 40, 0].map(u4),
    writer.objectArray(0x2300, [0, 0x2200, 0]),
    ...[0x2000, 0x2010].map((id) => writer.root(id)),
  ];
  const trace = await analysedBytes(writer.file([Buffer.concat(records)]));
  expect(texts(entriesOf(trace, trace.findObject('0x2000')))).toEqual(['[7, 40, 0]=null']);
  expect(texts(entriesOf(trace, trace.findObject('0x2010')))).toEqual(['7=null', '40=[7, 40, 0]']);
});

test('Guava’s cache lists what is loaded, and an object’s preview ends however it loops', async () => {
  const writer = new HprofWriter(4);
  const cache = 'com/google/common/cache/LocalCache';
  const records = [
    writer.basics(),
    writer.classDump(0x1000, cache, ['segments']),
    writer.classDump(0x1008, `${cache}$Segment`, ['table', 'count:int']),
    writer.classDump(0x1010, 'java/util/concurrent/atomic/AtomicReferenceArray', ['array']),
    writer.classDump(0x1018, `${cache}$StrongEntry`, ['key', 'next', 'valueReference']),
    writer.classDump(0x1020, `${cache}$StrongValueReference`, ['referent']),
    writer.classDump(0x1028, `${cache}$LoadingValueReference`, ['oldValue']),
    writer.classDump(0x1030, 'shop/Billing$Key', ['id:int', 'self']),
    writer.classDump(0x1038, 'shop/Wide', ['a:int', 'b:int', 'c:int', 'd:int', 'e:int']),
    writer.instance(0x2000, 0x1000, [0x2100]),
    writer.objectArray(0x2100, [0x2200]),
    writer.instance(0x2200, 0x1008, [0x2300, 1]),
    writer.instance(0x2300, 0x1010, [0x2400]),
    writer.objectArray(0x2400, [0, 0x2500]),
    writer.instance(0x2500, 0x1018, [0x2a00, 0x2600, 0x2700]),
    writer.instance(0x2600, 0x1018, [0x2900, 0, 0x2800]),
    writer.instance(0x2700, 0x1028, [0]),
    writer.instance(0x2800, 0x1020, [0x2a00]),
    writer.instance(0x2900, 0x1030, [7, 0x2900]),
    writer.instance(0x2a00, 0x1038, [1, 2, 3, 4, 5]),
    writer.root(0x2000),
  ];
  const trace = await analysedBytes(writer.file([Buffer.concat(records)]));
  expect(texts(entriesOf(trace, trace.findObject('0x2000')))).toEqual([
    'Key{id=7, self=Key{id=7, self=Billing.Key}}=Wide{a=1, b=2, c=3, d=4, …}',
  ]);
});

test.each([
  ['java/util/Arrays$ArrayList', true],
  ['com/google/common/collect/CompactHashSet', false],
])('a finding quotes an array only where it is known to have the elements: %s', async (name, isQuoted) => {
  const writer = new HprofWriter(4);
  const ids = Array.from({ length: 200 }, (_, at) => 0x100000 + at * 0x10000);
  const records = [
    writer.basics(),
    writer.classDump(0x1000, name, ['a']),
    writer.classDump(0x1008, 'shop/Shop', ['stock']),
    writer.instance(0x2000, 0x1008, [0x2010]),
    writer.instance(0x2010, 0x1000, [0x2100]),
    writer.objectArray(0x2100, ids),
    ...ids.flatMap((id) => [writer.arrayHead(id, INT, 15_000), Buffer.alloc(60_000)]),
    writer.root(0x2000),
  ];
  const findings = JSON.stringify((await analysedBytes(writer.file([Buffer.concat(records)]))).findings());
  expect([findings.includes('stock'), findings.includes('Among the')]).toEqual([true, isQuoted]);
});
