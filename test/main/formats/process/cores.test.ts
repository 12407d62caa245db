import { rmSync } from 'node:fs';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { InputError } from '../../../../shared/input/problems.ts';
import { framesOf, nativeBytes, nativeFixture } from '../../../fixtures/native.ts';
import { ALL, analysed, analysedFixture } from '../../engine/traces.ts';
import { readsOrRefuses } from './damage.ts';
import { importers } from '../importers.ts';

const elfCore = importers['elf-core'];

const methodsOf = (trace) => new Set(trace.frames({ ...ALL, thread: 0 }).rows.map(({ method }) => method));

test.each(['eh-fault', 'eh-null', 'eh-handler', 'eh-recursion', 'debug-fault', 'fp-fault'])(
  "%s has gdb's frames",
  async (name) => {
    const { request, frames } = nativeFixture(name);
    const trace = await analysed(request);
    expect(framesOf(trace)).toEqual(frames);
    expect(trace.threads(ALL).rows).toMatchObject([
      { kind: 'native', crashed: true, end: 'complete', cutReason: null },
    ]);
    expect(trace.info()).toMatchObject({ isNative: true, warnings: [] });
  },
);

test.each([
  ['eh-fault', 'SIGSEGV', '0x10', 'peek'],
  ['eh-null', 'SIGSEGV', '0x0', 'call_hook'],
  ['eh-handler', 'SIGSEGV', '0x10', 'peek'],
])('the crash of %s is %s at %s, in %s', async (name, signal, faultAddress, culprit) => {
  const { request, frames } = nativeFixture(name);
  const trace = await analysed(request);
  expect(trace.crash()).toMatchObject({
    signal,
    faultAddress,
    thread: { thread: 0 },
    frame: { function: culprit },
  });
  expect(trace.findings()[0]).toMatchObject({
    rule: 'crash',
    location: { line: frames.find((frame) => frame[1] === culprit)[2] },
  });
});

test('each unwinder has an analysis of its own', async () => {
  const { request, frames } = nativeFixture('fp-fault');
  expect(methodsOf(await analysed(request))).toEqual(new Set(['registers', 'tables']));
  const trace = await analysed({ ...request, unwinder: 'frame-pointer' });
  expect(methodsOf(trace)).toEqual(new Set(['registers', 'frame-pointer']));
  expect(framesOf(trace)).toEqual(frames);
});

test('a missing executable leaves addresses and a remedy, until it is found', async () => {
  const { request, frames, write } = nativeFixture('fp-fault');
  rmSync(request.exe);
  const withoutExe = { ...request, exe: undefined };
  const trace = await analysed(withoutExe);
  expect(framesOf(trace)).toEqual(frames.map(([address]) => [address, null, null, false]));
  expect(trace.thread(0)).toMatchObject({ end: 'missing-module', cutReason: 'fp was not found' });
  expect(trace.info().warnings).toMatchObject([{ remedy: 'locate-executable' }]);
  expect(trace.modules()[0]).toMatchObject({ name: 'fp', status: 'missing', inStacks: true });

  const file = write('renamed', nativeBytes('fp'));
  expect((await analysed(withoutExe)).modules()).toMatchObject([
    { status: 'found', file, symbols: 'full', lines: true, unwindTables: ['.eh_frame'], problem: null },
    { name: '[vdso]', status: 'in-dump', unwindTables: ['.eh_frame'], remedy: null },
  ]);
});

test.each([true, false])('a program started through ld.so is the executable, named: %s', async (isNamed) => {
  const { request, frames } = nativeFixture('linked-fault');
  const trace = await analysed(isNamed ? request : { ...request, exe: undefined });
  expect(framesOf(trace)).toEqual(frames);
  expect(trace.modules().filter(({ isExecutable }) => isExecutable)).toMatchObject([{ name: 'linked' }]);
});

test('a wrong executable is refused, and a core that lacks its end opens with a warning', async () => {
  const { request, core, write } = nativeFixture('eh-fault');
  await expect(analysed({ ...request, exe: write('other', nativeBytes('fp')) })).rejects.toThrow(
    /is not the executable/,
  );
  const cut = await analysed({ ...request, file: write('cut', core.subarray(0, 20_000)) });
  expect(cut.info()).toMatchObject({ threadCount: 1, unreachable: null });
  expect(cut.info().warnings[0].message).toMatch(/truncated/);
  await expect(analysed({ ...request, file: write('stub', core.subarray(0, 2000)) })).rejects.toThrow(
    /truncated/,
  );
});

test('a core that lists no files, as qemu-user writes them, unwinds all the same', async () => {
  const { request, core, frames, write } = nativeFixture('eh-fault');
  core.fill(0, core.indexOf('ELIFCORE'), core.indexOf('ELIFCORE') + 4);
  expect(framesOf(await analysed({ ...request, file: write('bare', core) }))).toEqual(frames);
});

test('a damaged core gives a result or an InputError', async () => {
  const { request, core, write } = nativeFixture('eh-handler');
  const place = fc.oneof(fc.nat(2500), fc.nat(core.length - 1));
  expect(await readsOrRefuses(elfCore, core, place, request, write)).toEqual(
    new Set(['read', InputError.name]),
  );
});

test('native threads follow Haskell ones, and a foreign call has its C frames first', async () => {
  const { trace } = await analysedFixture('runtime/unsafe-call');
  const threads = trace.threads(ALL).rows;
  const kinds = (items) => items.map(({ kind }) => kind).filter((kind, at, all) => kind !== all[at - 1]);
  expect(kinds(threads)).toEqual(['haskell', 'native']);
  const inC = threads.filter(({ state, stateText }) => state === 'BlockedOnCCall' || stateText === 'running');
  expect(inC.length).toBeGreaterThan(0);
  for (const { thread } of inC)
    expect(kinds(trace.frames({ ...ALL, thread }).rows)).toEqual(['native', 'haskell']);
  expect(trace.crash()).toBeNull();
});

test('a thread in Haskell code unwinds past StgRun into the scheduler', async () => {
  const { trace } = await analysedFixture('running');
  const stacks = trace.threads(ALL).rows.map(({ thread }) => trace.frames({ ...ALL, thread }).rows);
  // Frames that come after a guess prove nothing.
  const frames = stacks.flatMap((stack) => {
    const guess = stack.findIndex(({ method }) => method === 'scan');
    return guess < 0 ? stack : stack.slice(0, guess);
  });
  const callers = frames.filter(({ method }) => method === 'stg-run').map((frame) => frame.function);
  expect(new Set(callers)).toEqual(new Set(['schedule']));
});
