import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { locationIn } from '../../../../main/formats/common/profile/script-locations.ts';
import { InputError } from '../../../../shared/input/problems.ts';
import { unpacked } from '../../../fixtures/unpacked.ts';
import { type Edge, EDGE_TYPES, NODE_TYPES, snapshotOf, underGlobal } from '../../../fixtures/v8/writer.ts';
import { ALL } from '../../engine/traces.ts';
import { analysedBytes, censusOf, onlyObject, pathTo, warningsOf } from '../heaps.ts';

const CASES = JSON.parse(unpacked('v8/devtools.json').toString());
const SIZED = { through: 'dominators' } as const;
const open = (nodes, layout?, options?) => analysedBytes(JSON.stringify(snapshotOf(nodes, layout)), options);
const many = <T>(length: number, make: (index: number) => T) =>
  Array.from({ length }, (_, index) => make(index));

test('sizes, retained sizes and classes of random heaps are Chrome DevTools’', async () => {
  expect(CASES.length).toBeGreaterThan(100);
  for (const [number, { nodes, classes, objects }] of CASES.entries()) {
    const trace = await open(nodes, {}, SIZED);
    const sized = trace.objects(ALL).rows.filter(({ bytes }) => bytes > 0);
    expect(
      Object.fromEntries(sized.map(({ id, bytes, retained }) => [id, [bytes, retained]])),
      `heap ${number}`,
    ).toEqual(objects);
    expect(censusOf(trace), `heap ${number}`).toEqual(classes);
  }
});

test('the order of fields, types and sections is the file’s own', async () => {
  const shuffled = (items: string[]) => fc.shuffledSubarray(items, { minLength: items.length });
  const layout = fc.record({
    nodeFields: shuffled('type name id self_size edge_count detachedness trace_node_id future'.split(' ')),
    edgeFields: shuffled(['type', 'name_or_index', 'to_node']),
    nodeTypes: shuffled([...NODE_TYPES, 'future']),
    edgeTypes: shuffled(EDGE_TYPES),
  });
  const sections = shuffled(['snapshot', 'nodes', 'edges', 'strings']);
  await fc.assert(
    fc.asyncProperty(
      fc.constantFrom(...CASES),
      layout,
      sections,
      fc.nat(2),
      async (heap, fields, order, indent) => {
        const snapshot = snapshotOf(heap.nodes, fields);
        const text = JSON.stringify(
          Object.fromEntries(order.map((key) => [key, snapshot[key]])),
          null,
          indent,
        );
        expect(censusOf(await analysedBytes(text.replaceAll('\n', '\r\n'), SIZED))).toEqual(heap.classes);
      },
    ),
    { seed: 6, numRuns: 20 },
  );
});

test('a snapshot with only the fields and sections that it must have', async () => {
  const nodes = underGlobal([['property', 'cart', 2]], { name: 'Cart', size: 48 });
  const trace = await open(nodes, { nodeFields: ['type', 'name', 'id', 'self_size', 'edge_count'] });
  expect(censusOf(trace)).toEqual({ Cart: [1, 48, 48], global: [1, 16, 64] });
  expect(warningsOf(trace)).toBe('');
});

test('a 5 GB ArrayBuffer is not cut to 32 bits', async () => {
  const trace = await open(
    underGlobal(
      [['property', 'video', 2]],
      { name: 'ArrayBuffer', size: 88, edges: [['internal', 'backing_store', 3]] },
      { type: 'native', name: 'system / JSArrayBufferData', size: 5e9 },
    ),
  );
  expect(trace.info().heap.bytes).toBe(5e9 + 104);
  expect(onlyObject(trace, 'ArrayBuffer').retained).toBe(5e9 + 88);
  expect(trace.retainerSets(ALL).rows.reduce((sum, { bytes }) => sum + bytes, 0)).toBe(5e9 + 104);
});

test('the index of a sparse array is shown whole', async () => {
  const trace = await open(underGlobal([['element', 4_000_000_000, 2]], { name: 'Cart', size: 8 }));
  expect(pathTo(trace, 'Cart').at(-1).edge).toBe('[4000000000]');
});

describe('detached nodes', () => {
  const page = (name: string, detachedness: number) =>
    underGlobal(
      [['property', 'lastTable', 2]],
      {
        type: 'native',
        name,
        size: 100,
        detachedness,
        edges: many(60, (row): Edge => ['element', row, 3 + row]),
      },
      ...many(60, () => ({ type: 'native', name: name.replace('table', 'tr'), size: 100 })),
    );

  test('are a finding that names their holder, but not their attributes', async () => {
    const findings = (await open(page('<table title="Ms Roe">', 2))).findings();
    expect(findings).toMatchObject([
      { rule: 'detached-dom', title: '61 detached DOM nodes are still alive.', bytes: 6100 },
    ]);
    expect(findings[0].evidence[0].text).toContain('`lastTable`');
    expect(JSON.stringify(findings)).not.toContain('Roe');
  });

  test.each([
    ['<table>', 1],
    ['Node / BindingData', 2],
  ])('%s in state %i is none', async (name, state) =>
    expect((await open(page(name, state))).findings()).toEqual([]),
  );
});

describe('a file that is not whole', () => {
  const { nodes } = CASES[0];
  const text = JSON.stringify(snapshotOf(nodes));

  test('says where it ends, wherever that is', async () => {
    await fc.assert(
      fc.asyncProperty(
        fc.integer({ min: text.indexOf('"nodes"') + 40, max: text.length - 1 }),
        async (length) => {
          const trace = await analysedBytes(text.slice(0, length));
          expect(warningsOf(trace)).toContain(`ends at byte ${length.toLocaleString('en')}`);
        },
      ),
      { seed: 6, numRuns: 25 },
    );
  });

  test('keeps its objects and sizes if only names are lost', async () => {
    const whole = (await analysedBytes(text)).info().heap;
    const trace = await analysedBytes(text.slice(0, text.indexOf('"strings"') + 15));
    expect(trace.info().heap.bytes).toBe(whole.bytes);
    expect(trace.objects(ALL).total).toBe(nodes.length - 1);
    expect(warningsOf(trace)).toMatch(/names .*are lost/i);
  });

  test('is analysed or refused when a byte is wrong', async () => {
    await fc.assert(
      fc.asyncProperty(fc.nat(text.length - 1), fc.constantFrom(...'09,-[]"x'), async (at, byte) => {
        const outcome = await analysedBytes(text.slice(0, at) + byte + text.slice(at + 1)).catch(
          (error) => error,
        );
        if (outcome instanceof Error) expect(outcome).toBeInstanceOf(InputError);
        else expect(outcome.info().heap.objects).toBeLessThanOrEqual(nodes.length);
      }),
      { seed: 6, numRuns: 40 },
    );
  });
});

test.each([
  ['file:///srv/my%20app/main.mjs', '/srv/my app/main.mjs'],
  ['file:///C:/app/main.js', 'C:/app/main.js'],
  ['C:\\app\\main.js', 'C:\\app\\main.js'],
  ['https://me:pw@example.org/app.js?token=1#top', 'https://example.org/app.js'],
  ['http://localhost:8081/index.bundle?platform=ios', 'http://localhost:8081/index.bundle'],
  ['https://example.org/users/7', 'https://example.org/(page)'],
  ['data:text/javascript,1', '(data: URL)'],
])('the script %s is in %s', (script, file) => expect(locationIn(script, 1, 1).location.file).toBe(file));
