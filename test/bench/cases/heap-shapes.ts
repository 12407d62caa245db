// Heaps of awkward shapes, through every stage and query, at two sizes. The cores need `ghc` and `gcore`, once.
import assert from 'node:assert/strict';
import { existsSync, mkdirSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { formatCount } from '../../../shared/text/format.ts';
import { EDGE_TYPES, NODE_TYPES } from '../../fixtures/v8/writer.ts';
import { cached, INPUTS, medians, stillframe, type Trial } from '../harness.ts';
import { shapeCore } from '../haskell.ts';
import { heapQuerySeconds, queryRows } from '../heap-queries.ts';
import { costRow, growth } from '../rows.ts';
import { edge, node, writeSnapshot } from '../v8-writer.ts';

const ITEM = 'main:Main.Item';
const ITEM_BYTES = 24;
/** A node's array has three words, 100 elements and a word of cards. Its `STArray` has five words. */
const EDGES_BYTES = 24 + 100 * 8 + 8 + 40;
const OBJECTS_PER_TYPE = 10;

interface Shape {
  title: string;
  size: number;
  write(file: string, size: number): Promise<void> | void;
  /** A row of the census: its type, count and retained bytes. */
  row(size: number): [string, number, number];
  /** Its size is a number of threads. */
  threads?: boolean;
}

/** The root holds a table, which holds ten objects of each type. */
function manyTypes(file: string, types: number) {
  const [object, element] = [NODE_TYPES.indexOf('object'), EDGE_TYPES.indexOf('element')];
  const count = types * OBJECTS_PER_TYPE;
  writeSnapshot(`${file}.partial`, {
    nodes: [
      count + 2,
      (at) =>
        at < 2 ? node(at, object, types + at, at * 8, at ? count : 1) : node(at, object, at % types, 16, 0),
    ],
    edges: [count + 1, (at) => edge(element, at, at + 1)],
    strings: [types + 2, (at) => `"Type${at}"`],
  });
  renameSync(`${file}.partial`, file);
}

const items = (bytesEach: number) => (size: number) =>
  [ITEM, size, size * bytesEach] as [string, number, number];

const SHAPES: Record<string, Shape> = {
  list: {
    title: 'GHC: one list of # cells',
    size: 20_000_000,
    write: shapeCore('list'),
    row: items(ITEM_BYTES),
  },
  array: {
    title: 'GHC: one array of # elements',
    size: 20_000_000,
    write: shapeCore('array'),
    row: items(ITEM_BYTES),
  },
  // An item has the box of its MVar to itself, and shares the MVar with a thread.
  threads: {
    title: 'GHC: # threads',
    size: 100_000,
    write: shapeCore('threads'),
    row: items(ITEM_BYTES + 16),
    threads: true,
  },
  dense: {
    title: 'GHC: a cyclic graph of # nodes with 100 edges each',
    size: 200_000,
    write: shapeCore('dense'),
    row: items(ITEM_BYTES + EDGES_BYTES),
  },
  types: {
    title: 'V8: # types',
    size: 100_000,
    write: manyTypes,
    row: () => ['Type7', OBJECTS_PER_TYPE, OBJECTS_PER_TYPE * 16],
  },
};

async function measure(file: string, shape: Shape, size: number) {
  const [type, count, retained] = shape.row(size);
  const summary = await stillframe('summary', file);
  const sets = await stillframe('heap', file, '--by', 'retainer-set', '--limit', '0');
  assert.ok(!shape.threads || summary.answer.threads > size);
  const sum = sets.answer.rows.reduce((total: number, row: { bytes: number }) => total + row.bytes, 0);
  assert.equal(sum, sets.answer.bytes, 'every byte is in one retainer set');
  const { rows } = (await stillframe('heap', file, '--filter', type, '--limit', '0')).answer;
  const row = rows.find((each: { name: string }) => each.name === type);
  assert.deepEqual([row?.count, row?.retained], [count, retained]);
  return {
    seconds: summary.seconds + sets.seconds,
    totalBytes: Math.max(summary.totalBytes, sets.totalBytes),
    queries: await heapQuerySeconds({ file }, type),
  };
}

function trialsOf([name, shape]: [string, Shape]): Trial[] {
  const grown = growth();
  return [shape.size / 10, shape.size].map((size) => ({
    input: shape.title.replace('#', formatCount(size)),
    async *rows() {
      const file = join(INPUTS, `shape-${name}-${size}`);
      mkdirSync(INPUTS, { recursive: true });
      if (!existsSync(file)) await shape.write(file, size);
      const { queries, ...cost } = await medians(() => measure(cached(file), shape, size));
      yield costRow('Every stage', cost);
      yield* grown(size, cost);
      yield* queryRows(queries);
    },
  }));
}

export default Object.entries(SHAPES).flatMap(trialsOf);
