import { expect, test } from 'vitest';
import { Elf } from '../../../../main/debuginfo/elf.ts';
import { SymbolTable } from '../../../../main/debuginfo/symbols.ts';
import { BufferSource } from '../../../../main/io/byte-sources.ts';
import { coreFixture } from '../../../fixtures/unpacked.ts';
import { ALL, analysed } from '../../engine/traces.ts';
import { wordsOf } from '../../unwind/shadow/memory.ts';

const shown = (trace) => trace.frames({ ...ALL, thread: 0 }).rows.map(({ kind, name }) => `${kind} ${name}`);

test('each frame comes before its function’s native one, with its roots', async () => {
  const trace = await analysed(coreFixture('shadow/roots').request);
  expect(shown(trace)).toEqual([
    'shadow inner',
    'native inner',
    'native between',
    'shadow outer',
    'native outer',
    'native _start',
  ]);
  const roots = trace.frames({ ...ALL, thread: 0 }).rows.flatMap(({ details }) => details ?? []);
  expect(roots.map((root) => root.replace(/0x\w+ /, ''))).toEqual([
    'root 0: → -33',
    'root 1: null',
    'root 0: → 11',
    'root 1: → 22',
  ]);
  expect(trace.thread(0)).toMatchObject({ end: 'complete' });
});

test.each([
  ['leads back to itself', 0, null, 'loop', 2],
  ['leads out of the dump', 0, 0x1000, 'unreadable', 2],
  ['has no frame map', 8, 0x1000, 'damaged', 1],
])('a chain whose last entry %s is shown up to there', async (_, field, value, end, count) => {
  const { request, core, exe, write } = coreFixture('shadow/roots');
  const symbols = new SymbolTable(new Elf(new BufferSource(exe)));
  const [inner, outer] = ['inner', 'outer'].map(
    (name) => core.lastIndexOf(wordsOf(symbols.addressOf(`__gc_${name}`)!)) - 8,
  );
  wordsOf(value ?? core.readBigUInt64LE(inner)).copy(core, outer + field);
  const trace = await analysed({ ...request, file: write('damaged', core) });
  expect(shown(trace).filter((frame) => frame.startsWith('shadow'))).toHaveLength(count);
  expect(trace.thread(0)).toMatchObject({ end, cutReason: expect.stringContaining('shadow-stack frames') });
});
