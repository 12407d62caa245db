import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { layoutOf } from '../../../../main/runtimes/cpython/layouts.ts';
import { readPythonStacks } from '../../../../main/runtimes/cpython/stacks.ts';
import { X86_64 } from '../../../../main/target/architecture.ts';
import { rangeAt } from '../../../../main/target/module.ts';
import { InputError } from '../../../../shared/input/problems.ts';
import { unpackedJson } from '../../../fixtures/unpacked.ts';
import { memoryOf, wordsOf } from '../../unwind/shadow/memory.ts';

/** The parts of a real core of `orders.py` that hold its frames. `expected` is what Python itself listed. */
function excerpt(version: string) {
  const {
    symbols,
    threads,
    dumped,
    pieces: stored,
    stacks: expected,
  } = unpackedJson(`shadow/python-${version}`);
  const pieces = stored.map(([start, hex]) => [start, Buffer.from(hex, 'hex')]);
  const python = {
    name: 'python',
    record: { isExecutable: true },
    addressOf: (name) => symbols[name] ?? null,
  };
  const warnings: string[] = [];
  const read = (from = pieces) =>
    readPythonStacks(
      { architecture: X86_64, memory: memoryOf(from), modules: [python], threads, dumped },
      { moduleNames: [], warn: (message) => warnings.push(message) },
    );
  const put = (address: number, bytes: Buffer) => {
    const [start, piece] = pieces.find(
      ([start, piece]) => address >= start && address < start + piece.length,
    );
    bytes.copy(piece, address - start);
  };
  return { symbols, threads, dumped, pieces, expected, warnings, read, put };
}

const recordsOf = ({ frames }) => frames.flatMap(({ record }) => record ?? []);
const rowsOf = (stack) =>
  recordsOf(stack).map(({ name, location }) => [name, location?.file, location?.line]);
const stackOf = (stacks, name: string) =>
  stacks.find((stack) => recordsOf(stack).some((record) => record.name === name));

describe.each(['3.11', '3.12', '3.13', '3.14'])('Python %s', (version) => {
  test('has the functions, files and lines that it listed itself', () => {
    const { read, expected, warnings } = excerpt(version);
    const stacks = read();
    expect(Object.fromEntries(stacks.map((stack) => [stack.thread.id, rowsOf(stack)]))).toEqual(expected);
    expect(stacks.map(({ cut }) => cut)).toEqual(Array(5).fill(null));
    expect(recordsOf(stackOf(stacks, 'pay')).map(({ type }) => type)).toEqual([
      null,
      'coroutine',
      'coroutine',
      null,
    ]);
    expect(warnings).toEqual([]);
  });

  test('marks each call of the evaluator on its thread’s machine stack', () => {
    const { read, dumped } = excerpt(version);
    const { thread, frames } = stackOf(read(), 'lines');
    const region = rangeAt(dumped, thread.registers.rsp);
    const marks = frames
      .map(({ address }) => address)
      .filter((address) => rangeAt(dumped, address) === region);
    // From C come the thread's function, the generator and the sort key.
    expect(marks).toHaveLength(3);
    expect(marks).toEqual(marks.toSorted((a, b) => a - b));
  });

  test('finds its threads by their stacks when a container gave them other ids', () => {
    const { read, threads, expected } = excerpt(version);
    for (const thread of threads) thread.id += 1000;
    expect(Object.fromEntries(read().map((stack) => [stack.thread.id - 1000, rowsOf(stack)]))).toEqual(
      expected,
    );
  });

  test('gives frames or an InputError, whatever is damaged or missing', async () => {
    const { read, pieces } = excerpt(version);
    const piece = fc.nat(pieces.length - 1);
    const word = fc.oneof(
      fc.bigInt(0n, 2n ** 64n - 1n),
      piece.map((at) => pieces[at][0]),
      fc.nat(99),
    );
    await fc.assert(
      fc.property(
        fc.array(fc.tuple(piece, fc.nat(7), word), { maxLength: 60, size: 'max' }),
        fc.array(piece),
        (changes, lost) => {
          const damaged = pieces.map(([start, bytes]) => [start, Buffer.from(bytes)]);
          for (const [at, slot, value] of changes) wordsOf(value).copy(damaged[at][1], slot * 8);
          try {
            expect(
              read(damaged.filter((_, at) => !lost.includes(at))).flatMap(recordsOf).length,
            ).toBeLessThan(300);
          } catch (error) {
            if (!(error instanceof InputError)) throw error;
          }
        },
      ),
      { seed: 1, numRuns: 40 },
    );
  });
});

test('frames that form a loop are shown once, and the stack says so', () => {
  const { read, put, symbols, pieces } = excerpt('3.13');
  const memory = memoryOf(pieces);
  const { caller } = layoutOf(memory, symbols._PyRuntime, memory.u32(symbols.Py_Version));
  const whole = stackOf(read(), 'countdown');
  put(whole.frames.at(-1).address + caller, wordsOf(whole.frames.at(-1).address));
  const looped = stackOf(read(), 'countdown');
  expect(rowsOf(looped)).toEqual(rowsOf(whole));
  expect(looped.cut).toEqual({ end: 'loop', cutReason: 'its Python frames form a loop' });
});

test.each([
  ['a newer version', 'Py_Version', 0, 0x031000f0, /this is Python 3\.16\.0\. .* 3\.11 to 3\.15/],
  ['a beta', 'Py_Version', 0, 0x030d00b2, /Python 3\.13\.0b2/],
  ['a damaged table of offsets', '_PyRuntime', 0, 0, /damaged/],
])('%s is refused by name', (_, symbol, offset, value, message) => {
  const { read, put, symbols } = excerpt('3.13');
  put(symbols[symbol] + offset, wordsOf(value));
  expect(read).toThrow(message);
});
