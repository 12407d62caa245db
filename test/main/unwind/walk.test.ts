import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { BufferSource } from '../../../main/io/byte-sources.ts';
import { IntList } from '../../../main/models/columns.ts';
import { AARCH64, type Architecture, X86_64 } from '../../../main/target/architecture.ts';
import { Memory } from '../../../main/target/memory.ts';
import type { MachineCode } from '../../../main/unwind/intervals/machine-code.ts';
import { plansFor } from '../../../main/unwind/plans.ts';
import { makeRule, type Rule } from '../../../main/unwind/rule.ts';
import { CachedWalk, STEPS_BEFORE_CACHING } from '../../../main/unwind/cached-walk.ts';
import { Walk } from '../../../main/unwind/walk.ts';

const STACK = 0x7ffc_0000_0000;
const WORDS = 128;
const at = (word: number) => STACK + word * 8;

/** Every return address follows an indirect call. */
const machineCode = { callBefore: () => NaN, intervalAt: () => null } as unknown as MachineCode;

/** Code lies from 0x1000 to 0x2000. `words` go by their index on the stack, and `rules` by 0x100 bytes of code. */
function started(architecture: Architecture, registers, words, rules: Record<number, Rule>) {
  const bytes = Buffer.alloc(WORDS * 8);
  for (const [index, value] of Object.entries<number | bigint>(words))
    bytes.writeBigUInt64LE(BigInt(value), Number(index) * 8);
  const memory = new Memory([{ start: STACK, end: at(WORDS), source: new BufferSource(bytes), offset: 0 }]);
  const tables = { ruleAt: (pc) => rules[pc & ~0xff] ?? null };
  const code = { start: 0x1000, end: 0x2000, bias: 0, loaderEntry: 0x1f00, tables, machineCode };
  const plans = plansFor(architecture, 'auto').filter(({ method }) => method !== 'scan');
  const walker = new Walk(architecture, plans);
  const start = () =>
    walker.start(
      Float64Array.from(architecture.dwarfRegisters, (name) => registers[name] ?? NaN),
      memory,
      { codeAt: (pc) => (pc >= code.start && pc < code.end ? code : undefined) },
    );
  start();
  return { walker, start };
}

const textOf = ({ pc, method }) => `${pc.toString(16)} ${method}`;

function walk(architecture: Architecture, registers, words, rules: Record<number, Rule> = {}) {
  const { walker } = started(architecture, registers, words, rules);
  const frames: string[] = [];
  do frames.push(textOf(walker.cursor));
  while (frames.length < 1e5 && walker.step());
  return [...frames, walker.end];
}

const x86 = (cfaOffset: number, register = 7) => makeRule(register, cfaOffset, 16, { saved: [16, -8] });
const OUTERMOST = makeRule(7, 0, 16, { isOutermost: true });
const START = { rip: 0x1010, rsp: at(0), rbp: at(2) };

test('a chain of frame pointers ends at zero, in a loop, or where it leaves the code', () => {
  const chain = { 2: at(6), 3: 0x1110, 7: 0x1210 };
  const frames = ['1010 registers', '1110 frame-pointer', '1210 frame-pointer'];
  expect(walk(X86_64, START, chain)).toEqual([...frames, 'complete']);
  expect(walk(X86_64, START, { ...chain, 6: at(2) })).toEqual([...frames, 'loop']);
  expect(walk(X86_64, START, { ...chain, 7: 0x9999 })).toEqual([...frames.slice(0, 2), 'no-rule']);
});

test('a frame pointer that merely happens to be zero does not make a stack whole', () => {
  expect(walk(X86_64, { ...START, rbp: 0 }, {})).toEqual(['1010 registers', 'no-rule']);
});

test('a rule that makes no progress gives way to the frame pointer', () => {
  const rules = { 0x1000: x86(8), 0x1100: x86(0), 0x1200: OUTERMOST };
  const frames = ['1010 registers', '1110 tables'];
  expect(walk(X86_64, START, { 0: 0x1110, 3: 0x1210 }, rules)).toEqual([
    ...frames,
    '1210 frame-pointer',
    'complete',
  ]);
  expect(walk(X86_64, START, { 0: 0x1110 }, rules)).toEqual([...frames, 'loop']);
});

test("a call that is a function's last instruction takes that function's rule", () => {
  const rules = { 0x1000: x86(8), 0x1100: OUTERMOST, 0x1200: x86(8) };
  expect(walk(X86_64, START, { 0: 0x1200, 1: 0x1010 }, rules)).toEqual([
    '1010 registers',
    '1200 tables',
    'complete',
  ]);
});

test('a missing or overwritten return address says so', () => {
  expect(walk(X86_64, START, {}, { 0x1000: x86(0x10000) }).at(-1)).toBe('unreadable');
  expect(walk(X86_64, START, { 0: 0x4141414141414141n }, { 0x1000: x86(8) }).at(-1)).toBe('damaged');
});

test('a signal frame that leads to itself is a loop', () => {
  const signal = makeRule(7, 0, 16, { saved: [7, 0, 16, 8], isSignal: true });
  expect(walk(X86_64, START, { 0: at(0), 1: 0x1010 }, { 0x1000: signal })).toEqual([
    '1010 registers',
    '1010 signal',
    'loop',
  ]);
});

test('AArch64: a leaf, a signed return address, and tables after a frame record in mid-frame', () => {
  const rules = {
    0x1000: makeRule(31, 0, 30),
    0x1200: makeRule(31, 32, 30, { saved: [29, -32, 30, -24] }),
    0x1300: OUTERMOST,
  };
  const words = { 2: at(10), 3: 0x007f_0000_0000_1214n, 11: 0x0055_0000_0000_1314n };
  expect(walk(AARCH64, { pc: 0x1010, sp: at(0), x29: at(2), x30: 0x1114 }, words, rules)).toEqual([
    '1010 registers',
    '1114 tables',
    '1214 frame-pointer',
    '1314 tables',
    'complete',
  ]);
});

test('AArch64: a trampoline without tables leads to a call through null, and on to its caller', () => {
  const trampoline = at(100);
  const words = { 100: 0xd4000001_d2801168n, [552 / 8]: 0x1114, [560 / 8]: at(90), [568 / 8]: 0 };
  const rules = { 0x1000: makeRule(31, 0, 30), 0x1100: OUTERMOST };
  expect(walk(AARCH64, { pc: 0x1010, sp: at(0), x30: trampoline }, words, rules).slice(2)).toEqual([
    '0 signal',
    '1114 entry',
    'complete',
  ]);
});

test('every walk ends, whatever the stack and the rules', async () => {
  const value = fc.oneof(fc.nat(WORDS).map(at), fc.integer({ min: 0x1000, max: 0x13ff }));
  const offset = fc.integer({ min: -4, max: 4 }).map((words) => words * 8);
  const register = fc.constantFrom(6, 7, 16);
  const rule = fc
    .tuple(register, offset, register, fc.array(fc.tuple(register, offset), { maxLength: 3 }), fc.boolean())
    .map(([base, size, returns, saved, isSignal]) =>
      makeRule(base, size, returns, { saved: saved.flat(), isSignal }),
    );
  const stack = fc.array(value, { minLength: WORDS, maxLength: WORDS });
  const property = fc.property(stack, rule, rule, rule, (words, a, b, c) => {
    expect(walk(X86_64, START, words, { 0x1000: a, 0x1100: b, 0x1200: c }).length).toBeLessThan(
      WORDS * 8 * 33,
    );
  });
  await fc.assert(property, { seed: 1, numRuns: 300 });
});

test('a stack that reaches the loader’s entry point is whole without a rule there', () => {
  const words = { 0: 0x1f08 };
  expect(walk(X86_64, START, words, { 0x1000: x86(8) })).toEqual([
    '1010 registers',
    '1f08 tables',
    'complete',
  ]);
});

test('cachedWalk give the frames of the plain walk', async () => {
  const address = fc.constantFrom(0x1010, 0x1110, 0x1210);
  const value = fc.oneof(
    { arbitrary: address, weight: 12 },
    { arbitrary: fc.nat(WORDS + 4).map(at), weight: 3 },
    fc.constant(0),
  );
  const rule = fc
    .tuple(fc.constantFrom(7, 7, 7, 6, 3), fc.nat(3), fc.subarray([3, 6, 7]))
    .map(([base, size, others]) =>
      makeRule(base, size * 8, 16, { saved: [16, -8, ...others.flatMap((register) => [register, -16])] }),
    );
  const stack = fc.array(value, { minLength: WORDS, maxLength: WORDS });
  const property = fc.property(stack, rule, rule, rule, (words, a, b, c) => {
    const rules = { 0x1000: a, 0x1100: b, 0x1200: c };
    const { walker, start } = started(X86_64, START, words, rules);
    const texts: string[] = [];
    const cachedWalk = new CachedWalk(walker, (frame) => texts.push(textOf(frame)) - 1);
    const expected = walk(X86_64, START, words, rules);
    for (let round = 0; round < STEPS_BEFORE_CACHING + 2; round++) {
      const frames = new IntList();
      start();
      cachedWalk.collect(frames);
      const found = [...frames.toColumn()].map((number) => texts[number]);
      expect([...found, walker.end]).toEqual(expected);
    }
  });
  await fc.assert(property, { seed: 1, numRuns: 150 });
});
