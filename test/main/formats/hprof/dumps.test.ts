import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { InputError } from '../../../../shared/input/problems.ts';
import { BYTE, HEAP_END, HprofWriter, INT, recordHead } from '../../../fixtures/hprof/writer.ts';
import { scratch } from '../../../fixtures/unpacked.ts';
import { dominatedBy, reachable, sum } from '../../analysis/graphs.ts';
import { json, stillframe } from '../../cli/run.ts';
import { ALL } from '../../engine/traces.ts';
import { analysedBytes, censusOf, onlyObject, pathTo, warningsOf } from '../heaps.ts';
import { importers } from '../importers.ts';

const { hprof } = importers;

const PAIR = 0x1000;
const idAt = (index: number) => 0x2000 + 0x100 * index;

/** A rooted chain of `Pair`. */
function chain(writer: HprofWriter, length: number, name = 'Pair') {
  const links = Array.from({ length }, (_, index) =>
    writer.instance(idAt(index), PAIR, [index + 1 < length ? idAt(index + 1) : 0, 0]),
  );
  return [writer.basics(), writer.classDump(PAIR, name, ['left', 'right']), writer.root(idAt(0)), ...links];
}

test('objects that roots reach, and their retained sizes, are as by definition', async () => {
  const COUNT = 16;
  // A reference is to an object, to an id that the dump lacks, or null.
  const reference = fc.integer({ min: 1, max: COUNT + 4 });
  const heap = fc.record({
    layout: fc.constantFrom([4, 0n, 16], [8, 0x7f00_0000_0000n, 32], [8, 0xb400_0071_0000_0000n, 32]),
    roots: fc.array(reference, { minLength: 1, maxLength: 4 }),
    objects: fc.array(fc.tuple(reference, reference), { minLength: COUNT, maxLength: COUNT }),
    order: fc.shuffledSubarray([...Array(COUNT + 2).keys()], { minLength: COUNT + 2 }),
  });
  await fc.assert(
    fc.asyncProperty(heap, async ({ layout: [idSize, base, size], roots, objects, order }) => {
      const writer = new HprofWriter(idSize);
      const id = (object: number) => (object > COUNT + 2 ? 0 : base + BigInt(idAt(object)));
      const segments = [
        Buffer.concat([writer.basics(), writer.classDump(PAIR, 'Pair', ['left', 'right'])]),
        Buffer.concat(roots.map((root) => writer.root(id(root)))),
        ...objects.map((targets, index) => writer.instance(id(index + 1), PAIR, targets.map(id))),
      ];
      const trace = await analysedBytes(writer.file(order.map((at) => segments[at])), {
        through: 'dominators',
      });
      const edges = [roots, ...objects].map((targets) => targets.filter((target) => target <= COUNT));
      const expected = [...reachable(edges)]
        .filter((object) => object > 0)
        .map((object) => [idAt(object).toString(16), sum(dominatedBy(edges, object).map(() => size))]);
      const found = trace.objects(ALL).rows.filter(({ type }) => type === 'Pair');
      expect(Object.fromEntries(found.map((each) => [each.id.slice(-4), each.retained]))).toEqual(
        Object.fromEntries(expected),
      );
    }),
    { seed: 6, numRuns: 60 },
  );
});

test('a field whose id is not in the dump says so', async () => {
  const writer = new HprofWriter(4);
  const trace = await analysedBytes(
    writer.file([[...chain(writer, 0), writer.instance(idAt(0), PAIR, [0xdead0, 0])]].flat()),
  );
  const { rows } = trace.fields({ ...ALL, object: onlyObject(trace, 'Pair').object });
  expect(rows.slice(0, 2)).toMatchObject([
    { label: 'left', preview: '0xdead0 (not in the dump)' },
    { label: 'right', preview: 'null' },
  ]);
});

describe('Android', () => {
  test.each([
    [0x89, [], '<interned string>'],
    [0x8a, [], '<being finalized>'],
    [0x8b, [], '<debugger>'],
    [0x8c, [], '<reference cleanup>'],
    [0x8d, [], '<VM internal>'],
    [0x8e, [1, 0], '<JNI monitor>'],
  ])('root %i holds an array that was written without its elements', async (tag, numbers, edge) => {
    const writer = new HprofWriter(4, '1.0.3');
    const heap = [
      writer.heapName('app'),
      writer.basics(),
      writer.root(idAt(0), tag, ...numbers),
      writer.arrayHead(idAt(0), INT, 1001, 0xc3),
    ];
    const trace = await analysedBytes(writer.file([Buffer.concat(heap)]));
    expect(trace.info().facts[0]).toBe('Android heap dump');
    expect(onlyObject(trace, 'int[]').bytes).toBe(12 + 4 * 1001);
    expect(pathTo(trace, 'int[]')).toMatchObject([{ edge }]);
  });

  /** An object of the zygote holds 2,000 equal buffers, which are in the given heap. */
  function holding(heap: 'app' | 'zygote' | 'image') {
    const writer = new HprofWriter(4, '1.0.3');
    const ids = Array.from({ length: 2000 }, (_, index) => idAt(index + 2));
    const buffers = ids.flatMap((id) => [writer.arrayHead(id, BYTE, 988), Buffer.alloc(988, 1)]);
    const inherited = [
      writer.heapName('zygote'),
      ...chain(writer, 0),
      writer.instance(idAt(0), PAIR, [idAt(1), 0]),
    ];
    // A segment starts in the app's heap.
    const held = [
      ...(heap === 'app' ? [] : [writer.heapName(heap)]),
      writer.objectArray(idAt(1), ids),
      ...buffers,
    ];
    return analysedBytes(writer.file([Buffer.concat(inherited), Buffer.concat(held)]));
  }

  test.each(['zygote', 'image'] as const)(
    'what is in the %s heap is not put down to the app',
    async (heap) => {
      const trace = await holding(heap);
      expect(trace.findings()).toEqual([]);
      expect(warningsOf(trace)).toMatch(/Only \d+ B of the heap is the app’s own. The other 2(\.0)? MB/);
      expect(trace.census({ ...ALL, by: 'source', sort: 'bytes' }).rows[0]).toMatchObject({
        name: 'byte[] (shared)',
        bytes: 2000 * 1000,
      });
    },
  );

  test('what the app adds to an object of the zygote is its own', async () => {
    const trace = await holding('app');
    expect(trace.findings()).toMatchObject([
      { kind: 'leak', text: expect.stringContaining('with 2,000 `byte[]`') },
    ]);
    expect(warningsOf(trace)).toContain('The other 16 B');
  });
});

describe('several dumps in one file', () => {
  test('any can be opened, and the others are mentioned', () => {
    const writer = new HprofWriter(8);
    const file = scratch().write('two.hprof', writer.file(chain(writer, 3), chain(writer, 5)));
    const open = (...options: string[]) => {
      const { rows, warnings } = json('heap', file, ...options);
      return [rows.find(({ name }) => name === 'Pair').count, warnings];
    };
    expect(open()).toEqual([3, [expect.stringMatching(/2 heap dumps.* number 1.*--dump/)]]);
    expect(open('--dump', '2')).toEqual([5, [expect.stringContaining('number 2')]]);
    expect(stillframe(['heap', file, '--dump', '3'])).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('holds 2 heap dumps'),
    });
  });

  test('each has its own notes', () => {
    const writer = new HprofWriter(8);
    const file = scratch().write('two.hprof', writer.file(chain(writer, 2), chain(writer, 4)));
    json('note', 'add', file, 'On the second', '--dump', '2');
    const counts = ['1', '2'].map((dump) => json('note', 'list', file, '--dump', dump).notes.length);
    expect(counts).toEqual([0, 1]);
  });

  test('files joined end to end keep their own names for one id', async () => {
    const files = ['Old', 'New'].map((name) => {
      const writer = new HprofWriter(4);
      return writer.file(chain(writer, 2, name));
    });
    expect(censusOf(await analysedBytes(Buffer.concat(files)))).toHaveProperty('Old');
    expect(censusOf(await analysedBytes(Buffer.concat(files), { dump: 2 }))).toHaveProperty('New');
  });
});

test('a record above 2 GB, and an object after it', async () => {
  const writer = new HprofWriter(8);
  const length = 2 ** 31 - 8;
  const before = Buffer.concat([...chain(writer, 0), writer.arrayHead(idAt(1), BYTE, length)]);
  const after = writer.instance(idAt(0), PAIR, [idAt(1), 0]);
  const head = Buffer.concat([
    writer.start(),
    recordHead(0x1c, before.length + length + after.length),
    before,
  ]);
  const tail = Buffer.concat([after, HEAP_END]);
  // The elements are zeros that no disk holds.
  const file = {
    size: head.length + length + tail.length,
    readInto(target: Uint8Array, offset: number) {
      target.fill(0);
      for (const [piece, start] of [
        [head, 0],
        [tail, head.length + length],
      ] as const) {
        const part = piece.subarray(Math.max(0, offset - start), Math.max(0, offset + target.length - start));
        if (part.length > 0) target.set(part, Math.max(0, start - offset));
      }
    },
  };
  const heap = await hprof.open({ file, request: {} } as never).readHeap(() => {});
  const sizeOf = (id: number) => heap.size[heap.address.indexOf(id)];
  expect([sizeOf(idAt(0)), sizeOf(idAt(1)), heap.isComplete]).toEqual([32, 24 + length, true]);
});

test('a segment whose length is understated loses nothing', async () => {
  const writer = new HprofWriter(8);
  const records = chain(writer, 12);
  const [first, second] = [records.slice(0, 9), records.slice(9)].map((part) => Buffer.concat(part));
  const linkBytes = records[3].length;
  await fc.assert(
    fc.asyncProperty(fc.integer({ min: 1, max: 3 * linkBytes }), fc.boolean(), async (lost, isLast) => {
      const heads = [first, second].map(({ length }, at) =>
        recordHead(0x1c, length - (at === +isLast ? lost : 0)),
      );
      const trace = await analysedBytes(
        Buffer.concat([writer.start(), heads[0], first, heads[1], second, HEAP_END]),
      );
      expect(censusOf(trace).Pair).toEqual([12, 12 * 32, 12 * 32]);
      expect(warningsOf(trace)).toMatch(/^The dump understates the length of 1 segment\. [^.]*\.$/);
    }),
    { seed: 6, numRuns: 20, examples: [[linkBytes, false]] },
  );
});

describe('a file that is not whole', () => {
  const writer = new HprofWriter(4);
  const LINKS = 20;
  const whole = writer.file([Buffer.concat(chain(writer, LINKS))]);
  const linkBytes = writer.instance(1, 1, [0, 0]).length;
  const firstLink = whole.length - HEAP_END.length - LINKS * linkBytes;

  test('keeps every object before the cut, and says where the last one ends', async () => {
    await fc.assert(
      fc.asyncProperty(fc.integer({ min: linkBytes, max: LINKS * linkBytes - 1 }), async (bytes) => {
        const trace = await analysedBytes(whole.subarray(0, firstLink + bytes));
        const count = Math.floor(bytes / linkBytes);
        expect(censusOf(trace).Pair[0]).toBe(count);
        expect(warningsOf(trace)).toContain(
          `ends at byte ${(firstLink + count * linkBytes).toLocaleString('en')} `,
        );
      }),
      { seed: 6, numRuns: 20 },
    );
  });

  test('is analysed or refused when a byte is wrong', async () => {
    await fc.assert(
      fc.asyncProperty(fc.nat(whole.length - 1), fc.nat(255), async (at, byte) => {
        const outcome = await analysedBytes(whole.with(at, byte)).catch((error) => error);
        if (outcome instanceof Error) expect(outcome).toBeInstanceOf(InputError);
        else expect(censusOf(outcome).Pair?.[0] ?? 0).toBeLessThanOrEqual(LINKS);
      }),
      { seed: 6, numRuns: 40 },
    );
  });
});

describe('a holder of 8 MB', () => {
  const [REFERENCE, SOFT, HOLDER, SOFT_VALUE, ARRAY] = [0x400, 0x408, 0x410, 0x418, 0x10_0000];
  const [BYTES, SOFT_ID] = [8e6, idAt(1)];

  function dumpWith(soft: number, strong: number, softClass = SOFT) {
    const writer = new HprofWriter(8);
    return writer.file([
      Buffer.concat([
        writer.basics(),
        writer.classDump(REFERENCE, 'java/lang/ref/Reference', ['referent']),
        writer.classDump(SOFT, 'java/lang/ref/SoftReference', [], REFERENCE),
        writer.classDump(SOFT_VALUE, 'shop/SoftValue', [], SOFT),
        writer.classDump(HOLDER, 'shop/Images', ['soft', 'strong']),
        writer.root(idAt(0)),
        writer.instance(idAt(0), HOLDER, [SOFT_ID, strong]),
        writer.instance(SOFT_ID, softClass, [soft]),
        writer.arrayHead(ARRAY, BYTE, BYTES),
        Buffer.alloc(BYTES),
      ]),
    ]);
  }

  test.each([SOFT, SOFT_VALUE])(
    'is no leak if only a soft reference keeps them (class %i)',
    async (softClass) => {
      const findingsOf = async (soft, strong) =>
        (await analysedBytes(dumpWith(soft, strong, softClass))).findings();
      expect(await findingsOf(ARRAY, 0)).toMatchObject([{ kind: 'waste', rule: 'soft-cache' }]);
      expect(await findingsOf(ARRAY, ARRAY)).toMatchObject([{ kind: 'leak' }]);
    },
  );

  test('is not given a share of the whole heap if the dump is cut', () => {
    const whole = dumpWith(0, ARRAY);
    const file = scratch().write('cut.hprof', whole.subarray(0, whole.length - HEAP_END.length));
    const { stdout } = stillframe(['summary', file]);
    expect(stdout).toContain('The heap could be read only in part: 8.0 MB');
    expect(stillframe(['heap', file]).stdout).not.toContain('live');
    expect(stdout.replace(/\s+/g, ' ')).toMatch(/% of what could be read of the heap\./);
  });
});
