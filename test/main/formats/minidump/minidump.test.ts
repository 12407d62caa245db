import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { framesOf, nativeFixture } from '../../../fixtures/native.ts';
import { analysed } from '../../engine/traces.ts';
import { readsOrRefuses } from '../process/damage.ts';
import { LINUX, MACOS, minidumpOf, WINDOWS } from './write.ts';
import { importers } from '../importers.ts';

const { minidump } = importers;

test("a Linux minidump has gdb's frames for the core of the same fault", async () => {
  const { request, core, frames, write } = nativeFixture('fp-fault');
  const trace = await analysed({
    ...request,
    exe: undefined,
    file: write('dump', minidumpOf(core, LINUX, 11)),
  });
  expect(framesOf(trace)).toEqual(frames);
  expect(trace.crash()).toMatchObject({
    signal: 'SIGSEGV',
    faultAddress: '0x10',
    thread: { label: 'painter', end: 'complete' },
  });
});

test.each([
  ['Windows', WINDOWS, 0xc0000005, 'EXCEPTION_ACCESS_VIOLATION'],
  ['macOS', MACOS, 1, 'EXC_BAD_ACCESS'],
])(
  'a %s minidump follows frame pointers, and says what is not read',
  async (system, platform, code, signal) => {
    const { core, frames, write } = nativeFixture('fp-fault');
    const trace = await analysed({ file: write('dump', minidumpOf(core, platform, code)) });
    const base = Number(trace.modules()[0].start);
    expect(framesOf(trace).map(([offset]) => base + Number(offset))).toEqual(
      frames.map(([address]) => Number(address)),
    );
    expect(trace.crash()).toMatchObject({
      signal,
      faultAddress: '0x10',
      thread: { cutReason: expect.stringContaining(system) },
    });
    expect(trace.info().warnings).toMatchObject([{ message: expect.stringContaining(system) }]);
  },
);

test('a 32-bit minidump is refused', async () => {
  const { core, write } = nativeFixture('fp-fault');
  await expect(analysed({ file: write('dump', minidumpOf(core, WINDOWS, 0, 0)) })).rejects.toThrow(/32-bit/);
});

test('a damaged minidump gives a result or an InputError', async () => {
  const { request, core, write } = nativeFixture('fp-fault');
  const dump = minidumpOf(core, LINUX, 11);
  expect(await readsOrRefuses(minidump, dump, fc.nat(dump.length - 1), request, write)).toEqual(
    new Set(['read', 'InputError']),
  );
});
