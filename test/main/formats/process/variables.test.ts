import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { locate } from '../../../../main/debuginfo/values/evaluate.ts';
import { ValueMemory } from '../../../../main/debuginfo/values/value-memory.ts';
import { BufferSource } from '../../../../main/io/byte-sources.ts';
import { Cursor } from '../../../../main/io/cursor.ts';
import { elfOf } from '../../../fixtures/debuginfo/programs.ts';
import { coreFixture, unpacked, unpackedJson } from '../../../fixtures/unpacked.ts';
import { compareVariables } from '../../../fixtures/variables/compare.ts';
import { everyExport } from '../../engine/sharing/exporting.ts';
import { ALL, analysed } from '../../engine/traces.ts';

async function open(name: string, ...beside: [from: string, to?: string][]) {
  const { request, write } = coreFixture(`variables/${name}`);
  for (const [from, to = from] of beside) write(to, unpacked(`variables/${from}`));
  const trace = await analysed(request);
  const { thread, id } = trace.crash().thread;
  const frames = trace.foldedFrames({ thread, ...ALL }).rows.map((frame) => ({
    ...frame,
    call: { thread, depth: frame.depth },
    variables: trace.variables({ call: { thread, depth: frame.depth }, path: [], ...ALL }).rows,
  }));
  const frameOf = (wanted: string) => frames.find((frame) => frame.name === wanted);
  const valuesIn = (wanted: string) =>
    Object.fromEntries(frameOf(wanted).variables.map(({ name, value }) => [name, value]));
  const ask = (expression: string, where?: string, path: number[] = []) =>
    trace.variables({ call: where ? frameOf(where).call : null, expression, path, ...ALL });
  return { trace, id, frames, frameOf, valuesIn, ask, write };
}

const HASH = String(0xfedcba9876543211n);

test.each(['ledger', 'ledger-4', 'ledger-clang', 'yard'])(
  '%s has the scalars that gdb prints',
  async (name) => {
    const { id, frames } = await open(name);
    const known = frames.slice(0, frames.findIndex((frame) => /\bmain$/.test(frame.name)) + 1);
    const hosts = known.filter(({ inlined }) => !inlined).length;
    const gdb = { [id]: unpackedJson(`variables/${name}`)[id].slice(0, hosts) };
    const { equal, wrong, missing } = compareVariables([{ kind: 'native', id, frames: known }], gdb);
    expect([...wrong, ...missing]).toEqual([]);
    expect(equal).toBeGreaterThan(name === 'yard' ? 2 : 10);
  },
);

test.each<[string, ...[string, string?][]]>([
  ['ledger'],
  ['ledger-4'],
  ['ledger-arm'],
  ['ledger-dwo', ['ledger-dwo-ledger.dwo']],
  ['ledger-dwp4', ['ledger-dwp4.dwp']],
  ['ledger-dwp5', ['ledger-dwp5.dwp']],
  ['ledger-sup', ['ledger.sup']],
])('%s has the values of its source, in inlined calls too', async (name, ...beside) => {
  const { valuesIn, ask } = await open(name, ...beside);
  expect(valuesIn('post').hash).toBe(HASH);
  expect(valuesIn('charge')).toMatchObject({ hash: HASH, retries: '-4', memo: '"Ledger"', total: null });
  expect(valuesIn('charge').range).toMatch(/^{low = 10, high = (11|<optimised out>)}$/);
  // Only gcc describes what its tail call passes.
  expect(valuesIn('settle')).toMatchObject({ low: '10', batch: name === 'ledger-dwp5' ? null : '42' });
  expect(ask('spare').rows[0].value).toBe(
    '{owner = "Spare", balance = -7, next = 0x0, state = SETTLED, flags = {urgent = 1, delta = -3}}',
  );
});

test('a .dwo of another build is not used', async () => {
  const { frames, trace } = await open('ledger-dwo', ['ledger-dwp5.dwp', 'ledger-dwo-ledger.dwo']);
  expect(frames.flatMap(({ variables }) => variables)).toEqual([]);
  expect(trace.modules()[0].problem).toContain('another build');
});

test.each(['depot-gcc', 'depot-clang'])('the containers of %s show as their values', async (name) => {
  const { valuesIn, ask } = await open(name);
  expect(valuesIn('main')).toMatchObject({
    name: '"two\\nlines"',
    view: '"two"',
    many: expect.stringMatching(/^\[-1, -1, .*… 1,000 in all\]$/),
    queue: '[1, 2, 3]',
    weights: '[0.5, 1e+100]',
    letters: "[97 'a']",
    names: '{4: "four"}',
    corner: '[8, 9]',
    hits: '12',
    some: '5',
    none: 'nullopt',
    only: '{id = 7, label = "a label that needs a buffer", fragile = true}',
    shared: '6',
    empty: 'nullptr',
    lane: 'Fast',
    row: '(1, "b", 3)',
    choice: '"second"',
  });
  expect(ask('routes').rows).toMatchObject([
    { name: 'depot::routes', value: '{"north": [1, 2], "south": []}' },
  ]);
  expect(ask('routes["north"][1]').rows[0].value).toBe('2');
  expect(ask('block[1]', 'main').rows[0].value).toBe('5');
  expect(ask('name[1]', 'main').rows[0].value).toBe("119 'w'");
  expect(valuesIn('main').phase).toMatch(/^1 - 2i$|= 1, .* = -2}$/);
  expect(ask('depot::retries').rows[0].value).toBe('4');
  expect(ask('empty->id', 'main').note).toBe('`empty` is nullptr.');
  expect(ask('many', 'main', [0])).toMatchObject({ total: 1000 });
});

test('the types of Rust show as their values', async () => {
  const { valuesIn, ask } = await open('yard');
  expect(valuesIn('yard::fault')).toEqual({ dock: '"crâne"', slots: '[3, -4]' });
  expect(valuesIn('yard::main')).toEqual({
    name: '"crâne"',
    slots: '[3, -4]',
    queue: '[1, 2]',
    sorted: '{1: "a", 2: "b"}',
    hashed: '{"key": 1.5}',
    some: 'Some(9)',
    none: 'None',
    shared: "(true, 'x')",
    jobs: '[Idle, Move {from = 1, to = 2}]',
  });
  expect(ask('LIMIT').rows[0].value).toBe('64');
});

test('an expression follows fields, pointers and indexes, and says where it cannot', async () => {
  const { ask } = await open('ledger');
  expect(ask('account->next->flags.delta', 'post').rows[0].value).toBe('-3');
  expect(ask('grid').rows[0].value).toBe('[[1, 2, 3], [4, 5, 6]]');
  expect(ask('grid[1][2]').rows[0].value).toBe('6');
  expect(ask('account', 'post', [0]).rows.map(({ name }) => name)).toEqual([
    'owner',
    'balance',
    'next',
    'state',
    'flags',
  ]);
  expect(ask('grid[2]').note).toBe('`grid` has no `[2]`.');
  expect(ask('spare.next->owner').note).toBe('`spare.next` is a null pointer.');
  expect(ask('total', 'post').note).toContain('`total` is no variable of this frame');
});

test('a fault has its instruction, exact registers and memory, and a caller only what calls preserve', async () => {
  const { trace, frameOf, ask } = await open('ledger');
  const [inner, outer] = ['post', 'settle'].map((name) => trace.machineState(frameOf(name).call));
  expect(inner.instructions.find(({ isCurrent }) => isCurrent)).toMatchObject({
    address: frameOf('post').address,
    text: 'mov %edx,(%rcx)',
  });
  expect(inner.registers).toContainEqual({ name: 'rsi', value: '0xfedcba9876543211' });
  expect(outer.instructions.find(({ isCurrent }) => isCurrent).text).toMatch(/^call .* <post>$/);
  expect(outer.registers.map(({ name }) => name)).not.toContain('rsi');
  expect(trace.memoryAt({ address: ask('grid').rows[0].address, lines: 1 }).rows[0].hex).toBe(
    '01 00 00 00 02 00 00 00 03 00 00 00 04 00 00 00',
  );
  expect(trace.memoryAt({ address: '0x10', lines: 1 }).note).toContain('no memory');
});

test('no export has a value, and without the dump a note says why there are none', async () => {
  const { trace, write, ask } = await open('depot-gcc');
  for (const [what, bytes] of everyExport(trace)) expect(bytes.includes('needs a buffer'), what).toBe(false);
  write('core', 'gone');
  expect(ask('routes')).toMatchObject({ rows: [], note: expect.stringContaining('original dump') });
});

test('damaged debug information costs values, and throws nothing', async () => {
  const { request, exe, write } = coreFixture('variables/ledger');
  const sections = ['.debug_info', '.debug_loclists'].map((name) => elfOf(exe).section(name));
  await fc.assert(
    fc.asyncProperty(
      fc.array(fc.tuple(fc.nat(1), fc.nat(), fc.nat(255)), { minLength: 1, maxLength: 6 }),
      fc.uuid(),
      async (edits, name) => {
        const damaged = Buffer.from(exe);
        for (const [section, at, byte] of edits)
          damaged[sections[section].fileOffset + (at % sections[section].size)] = byte;
        const trace = await analysed({ ...request, exe: write(name, damaged) });
        for (const { depth } of trace.foldedFrames({ thread: 0, ...ALL }).rows) {
          const { rows, note } = trace.variables({ call: { thread: 0, depth }, path: [], ...ALL });
          expect(rows.length === 0 || note === null).toBe(true);
        }
      },
    ),
    { seed: 20, numRuns: 30 },
  );
});

describe('location expressions', () => {
  const constant = (value: bigint) => [0x0e, ...Buffer.from(BigUint64Array.of(value).buffer)];
  const located = (...bytes: number[]) =>
    locate(
      {} as never,
      { cursor: new Cursor(new BufferSource(Buffer.from(bytes))), end: bytes.length },
      {} as never,
    );
  const word = fc.bigInt(0n, 2n ** 64n - 1n);
  const signed = (value: bigint) => BigInt.asIntN(64, value);

  test('do arithmetic on all 64 bits', async () => {
    const operations = fc.constantFrom<[number, (a: bigint, b: bigint) => bigint]>(
      [0x22, (a, b) => a + b],
      [0x1c, (a, b) => a - b],
      [0x1e, (a, b) => a * b],
      [0x27, (a, b) => a ^ b],
      [0x1b, (a, b) => signed(a) / signed(b)],
      [0x1d, (a, b) => a % b],
      [0x2d, (a, b) => BigInt(signed(a) < signed(b))],
    );
    await fc.assert(
      fc.property(word, word.filter(Boolean), operations, (a, b, [code, reference]) => {
        expect(located(...constant(a), ...constant(b), code, 0x9f)[0].place).toMatchObject({
          bits: BigInt.asUintN(64, reference(a, b)),
        });
      }),
      { seed: 20 },
    );
  });

  test('put pieces side by side, and leave a missing one unknown', async () => {
    const pieces = fc.array(fc.tuple(fc.option(word), fc.integer({ min: 1, max: 8 })), {
      minLength: 1,
      maxLength: 5,
    });
    await fc.assert(
      fc.property(pieces, (all) => {
        const memory = new ValueMemory({} as never);
        const bytes = all.flatMap(([value, size]) => [
          ...(value === null ? [] : [...constant(value), 0x9f]),
          0x93,
          size,
        ]);
        let address = memory.place(
          located(...bytes),
          all.reduce((sum, [, size]) => sum + size, 0),
        );
        for (const [value, size] of all) {
          if (value === null) expect(() => memory.bits(address, size)).toThrow('optimised out');
          else expect(memory.bits(address, size)).toBe(BigInt.asUintN(8 * size, value));
          address += size;
        }
      }),
      { seed: 20 },
    );
  });
});
