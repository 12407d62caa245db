import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { Elf } from '../../../../main/debuginfo/elf.ts';
import { BufferSource } from '../../../../main/io/byte-sources.ts';
import { maze } from '../../../fixtures/unpacked.ts';
import { ALL, analysed } from '../../engine/traces.ts';
import { agreement, instructionsIn, untabled } from './agreement.ts';

const X86 = ['gcc', 'clang'].flatMap((compiler) =>
  ['O1', 'O2', 'O3', 'Os'].map((level) => `${compiler}-${level}`),
);
const BUILDS = [...X86, 'aarch64-gcc-O2', 'aarch64-gcc-Os', 'aarch64-clang-O2'];

const framesOf = (trace) =>
  trace.frames({ ...ALL, thread: 0 }).rows.flatMap((frame) => Array(frame.repeat).fill(frame));

describe.each(BUILDS)('%s, stripped', (build) => {
  test('has the frames that gdb finds with tables, named by where their functions start', async () => {
    const { request, truth } = maze(build);
    const trace = await analysed(request);
    const frames = framesOf(trace);
    expect(frames.map(({ address }) => address)).toEqual(truth.frames.map(({ address }) => address));
    expect(frames.map(({ fullName }) => fullName.split('+')[1])).toEqual(
      truth.frames.map(({ start }) => start),
    );
    expect(new Set(frames.slice(1).map(({ method }) => method))).toEqual(new Set(['intervals']));
    expect(trace.thread(0)).toMatchObject({ end: 'complete' });
  });

  // This clang describes only the bodies of AArch64 functions.
  test.skipIf(build === 'aarch64-clang-O2')('agrees with its tables at each instruction', () => {
    const { exe, truth } = maze(build);
    const { compared, misses } = agreement(
      new BufferSource(exe),
      truth.tables,
      instructionsIn(truth.listing),
    );
    expect(compared).toBeGreaterThan(250);
    // While a frame is realigned or probed, two registers give the CFA, and the tables may name the other.
    expect(misses.length / compared).toBeLessThan(0.04);
    const base = (cells) => cells.CFA.split('+')[0];
    const isWrong = ({ ours, theirs }) => !ours || (base(ours) === base(theirs) && ours.CFA !== theirs.CFA);
    expect(misses.filter(isWrong)).toEqual([]);
  });
});

test.each(['gcc-O2', 'aarch64-gcc-O2'])(
  'in %s no answer depends on a cache, or on earlier questions',
  async (build) => {
    const { exe, truth } = maze(build);
    const addresses = [...instructionsIn(truth.listing)];
    const inOrder = untabled(new BufferSource(exe)).code;
    const answers = new Map(addresses.map((address) => [address, inOrder.intervalAt(address)]));
    await fc.assert(
      fc.property(fc.shuffledSubarray(addresses, { maxLength: 20 }), fc.boolean(), (asked, isCached) => {
        const { code } = untabled(new BufferSource(exe), isCached);
        for (const address of asked) expect(code.intervalAt(address)).toEqual(answers.get(address));
      }),
      { seed: 1, numRuns: 40 },
    );
  },
);

test.each(['gcc-O2', 'aarch64-gcc-O2'])(
  'any bytes in the code of %s give intervals that hold their address',
  async (build) => {
    const { exe } = maze(build);
    const text = new Elf(new BufferSource(exe)).section('.text')!;
    const change = fc.tuple(fc.nat(text.size - 8), fc.uint8Array({ minLength: 1, maxLength: 8 }));
    await fc.assert(
      fc.property(fc.array(change, { maxLength: 200, size: 'max' }), (changes) => {
        const bytes = Buffer.from(exe);
        for (const [at, values] of changes) bytes.set(values, text.fileOffset + at);
        const { code } = untabled(new BufferSource(bytes));
        for (let address = text.address; address < text.address + text.size; address += 28) {
          const interval = code.intervalAt(address);
          expect(!interval || (interval.start <= address && address < interval.end)).toBe(true);
          code.tailCallsFrom(code.callBefore(address) || address);
        }
      }),
      { seed: 1, numRuns: 40 },
    );
  },
);

// Above the second lies a frame pointer that leads on, but past several frames.
test.each(['jump_table', 'pushes_arguments'])(
  'a return into %s that follows no call is not believed, and what comes next is a guess',
  async (name) => {
    const { request, core, truth, write } = maze('gcc-O2');
    const broken = truth.frames.findIndex((frame) => frame.function.startsWith(name));
    const word = Buffer.alloc(8);
    word.writeBigUInt64LE(BigInt(truth.frames[broken].address));
    core.writeBigUInt64LE(BigInt(truth.frames[broken].start) + 1n, core.lastIndexOf(word));
    const trace = await analysed({ ...request, file: write('broken', core) });
    const frames = framesOf(trace);
    const addresses = (list) => list.map(({ address }) => address);
    expect(addresses(frames.slice(0, broken))).toEqual(addresses(truth.frames.slice(0, broken)));
    expect(frames[broken].method).toBe('scan');
    expect(addresses(frames.slice(-2))).toEqual(addresses(truth.frames.slice(-2)));
    expect(trace.thread(0)).toMatchObject({ end: 'guessed' });
  },
);

test('with tables alone the stack stops at once, and says so', async () => {
  const trace = await analysed({ ...maze('gcc-O2').request, unwinder: 'tables' });
  expect(trace.thread(0)).toMatchObject({ depth: 1, end: 'no-rule' });
});
