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

async function crashOf(platform: number, code: number, options) {
  const { core, write } = nativeFixture('fp-fault');
  return (await analysed({ file: write('dump', minidumpOf(core, platform, code, options)) })).crash();
}

const [CRASHPAD, STATUS] = [0x43500001, 0x47670004];
const OF_USER = { [STATUS]: 'Name:\tfp\nUid:\t1000\t1000\t1000\t1000\n' };

test.each([
  ['a small one', { address: 0x45n, texts: OF_USER }, '0x45', /null pointer/],
  ['a wild one', { address: 0x7f00_1234_0000n }, '0x7f0012340000', /invalid address/],
  ['0, which may stand for none', { address: 0n }, '0x0', /invalid address/],
  ['the sender of the signal', { address: (1000n << 32n) + 77n, texts: OF_USER }, null, /./],
  ['from Crashpad, which does give codes', { address: 77n, texts: { [CRASHPAD]: '' } }, null, /./],
])('a Linux fault without a code, whose address is %s', async (_, options, faultAddress, meaning) => {
  expect(await crashOf(LINUX, 11, { flags: 0, ...options })).toMatchObject({
    signal: 'SIGSEGV',
    faultAddress,
    meaning: expect.stringMatching(meaning),
  });
});

test('the program counter is not taken for the address of a fault', async () => {
  const [[pc]] = nativeFixture('fp-fault').frames;
  expect(await crashOf(LINUX, 11, { flags: 0, address: BigInt(pc) })).toMatchObject({ faultAddress: null });
});

// The numbers are those of macOS's signal.h.
test.each([
  [0, [10, 0x6000000, 0], 'SIGABRT'],
  [10, [10, 0x6000000, 0], 'SIGABRT'],
  [0, [10, 0xa000000, 0], 'SIGBUS'],
  [0, [10, 0xc000000, 0], 'SIGSYS'],
  [1, [10, 0xb100001, 16], 'EXC_BAD_ACCESS'],
  [0, [], undefined],
  [0x43507378, [0x43507378, 0, 0], undefined],
])('on macOS, code %i with parameters %j is the crash %s', async (code, parameters, signal) => {
  expect((await crashOf(MACOS, code, { flags: 0, parameters }))?.signal).toBe(signal);
});

test.each(['/lib64/ld-linux-x86-64.so.2', '/lib/ld-musl-aarch64.so.1', '/lib/ld-2.31.so'])(
  'the executable is the program that %s started',
  async (linker) => {
    const { request, core, frames, write } = nativeFixture('fp-fault');
    const file = write('dump', minidumpOf(core, LINUX, 11, { linker }));
    expect(framesOf(await analysed({ ...request, file }))).toEqual(frames);
  },
);

test('a 32-bit minidump is refused', async () => {
  const { core, write } = nativeFixture('fp-fault');
  await expect(
    analysed({ file: write('dump', minidumpOf(core, WINDOWS, 0, { processor: 0 })) }),
  ).rejects.toThrow(/32-bit/);
});

test('a damaged minidump gives a result or an InputError', async () => {
  const { request, core, write } = nativeFixture('fp-fault');
  const dump = minidumpOf(core, LINUX, 11);
  expect(await readsOrRefuses(minidump, dump, fc.nat(dump.length - 1), request, write)).toEqual(
    new Set(['read', 'InputError']),
  );
});
