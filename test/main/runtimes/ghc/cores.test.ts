// Real cores against what GHC itself said of the same process.
import { describe, expect, test } from 'vitest';
import { ghcFixture } from '../../../fixtures/ghc.ts';
import { ALL, analysed, strip, withEditedExecutable } from './analysed.ts';

const RUNTIME = [
  'ap-and-ret-fun',
  'sparks',
  'unsafe-call',
  'stable-pointers',
  'non-moving',
  'one-generation',
  'compacting',
  'parallel-mid-gc',
].map((name) => `runtime/${name}`);
const AARCH64 = ['at-rest', 'running', 'unsafe-call'].map((name) => `aarch64/${name}`);
const FAULTS = ['deep-stack', 'large-caf', 'thunk-chain', 'black-hole-cycle', 'blocked-throw', 'values'].map(
  (name) => `faults/${name}`,
);
const VERSIONS = ['9.8.4', '9.12.1'].flatMap((version) =>
  ['lock-cycle', 'deep-stack', 'values'].map((name) => `${version}/${name}`),
);
const CASES = [
  ...[
    'zoo',
    'stm-server-stripped',
    'running',
    'profiled',
    'mid-gc',
    ...RUNTIME,
    ...AARCH64,
    ...FAULTS,
    ...VERSIONS,
  ].map((name) => ({
    name,
    stripped: false,
  })),
  ...['zoo', 'running', 'mid-gc', ...RUNTIME, ...AARCH64, '9.8.4/lock-cycle', '9.12.1/lock-cycle'].map(
    (name) => ({ name, stripped: true }),
  ),
];

/** The heap changed between these cases' census and their dump, or they have no census by type. */
const WITHOUT_CENSUS = /running|profiled|sparks|unsafe-call|non-moving|parallel/;

const expand = (runs, pick) => runs.flatMap((run) => Array(run.repeat).fill(pick(run)));
const bytesByType = (trace) =>
  Object.fromEntries(
    trace.census({ ...ALL, by: 'type', sort: 'bytes' }).rows.map(({ fullName, bytes }) => [fullName, bytes]),
  );

describe.each(CASES)('$name, stripped: $stripped', ({ name, stripped }) => {
  const open = async () => {
    const { request, expected } = ghcFixture(name);
    return { expected, ...(await analysed(stripped ? withEditedExecutable(request, strip) : request)) };
  };

  test('has the threads and frames that the runtime listed', async () => {
    const { expected, threads } = await open();
    const live = (list) => list.filter(({ state }) => state !== 'ThreadComplete').map(({ id }) => Number(id));
    expect(live(threads)).toEqual(live(expected.threads));
    for (const truth of expected.threads) {
      const thread = threads.find(({ id }) => id === String(truth.id));
      if (!thread) continue;
      expect(thread.label).toBe(truth.label);
      const frames = expand(thread.frames, ({ type, address }) => `${type} ${address}`);
      const wanted = expand(
        truth.frames.filter(({ type }) => type !== 'UNDERFLOW_FRAME'),
        ({ type, info }) => `${type} ${info}`,
      );
      if (expected.moment === 'in-gc' && truth.state === 'NotBlocked') {
        // It got its turn between the listing and the collection.
        expect(frames.at(-1)).toBe(wanted.at(-1));
        continue;
      }
      if (truth.partial) {
        expect(frames.slice(-wanted.length)).toEqual(wanted);
        continue;
      }
      expect(thread.state).toBe(truth.state);
      // A foreign call's own frames depend on the libraries of this machine.
      if (truth.state !== 'BlockedOnCCall') expect(thread.cutReason).toBeNull();
      expect(frames).toEqual(wanted);
      if (!truth.decoded) continue;
      const withEntries = thread.frames.filter(({ method }) => method === 'ipe').toReversed();
      expect(
        expand(withEntries, (f) => [
          f.function ?? '',
          f.module,
          `${f.location?.file ?? ''}:${f.location?.span ?? ''}`,
        ]),
      ).toEqual(expand(truth.decoded, (f) => [f.function, f.module, f.src_loc]));
    }
  });

  test('has the heap that the program built and -hT counted', async () => {
    const { expected, trace, warnings } = await open();
    expect(warnings.map(({ message }) => message)).toEqual(
      name.includes('parallel') ? [expect.stringContaining('parallel garbage collection')] : [],
    );
    const rows = trace.census({ ...ALL, by: 'type', sort: 'bytes' }).rows;
    for (const { constructor, count } of expected.markers ?? []) {
      expect(rows.find(({ fullName }) => fullName === constructor)?.count ?? 0, constructor).toBe(count);
    }
    if (WITHOUT_CENSUS.test(name)) return;
    // The census skips small pinned arrays, and does not look inside a compact region.
    const { ARR_WORDS: arrays, ...found } = bytesByType(trace);
    const { ARR_WORDS: censusArrays, ...census } = expected.census;
    expect(arrays).toBeGreaterThanOrEqual(censusArrays);
    expect(arrays).toBeLessThan(censusArrays + 4096);
    if (census.COMPACT_NFDATA) {
      const total = (bytes) => Object.values(bytes).reduce((sum: number, next: number) => sum + next, 0);
      expect(total(found)).toBe(total(census));
      for (const type of ['COMPACT_NFDATA', 'ghc-prim:GHC.Types.:', 'main:Main.InCompact']) {
        delete found[type];
        delete census[type];
      }
    }
    expect(found).toEqual(census);
  });
});

test('a thread in an unsafe foreign call gets its frames from the register that C saved', async () => {
  const { threads } = await analysed(ghcFixture('runtime/unsafe-call').request);
  expect(threads.find(({ label }) => label === 'main')).toMatchObject({
    stateText: 'running',
    cutReason: expect.stringContaining('in C code'),
  });
});

test.each([
  ['unsafe-call', ['sleep_without_x20']],
  ['running', []],
])('on AArch64, in %s, each Haskell thread starts with its own C frames', async (name, inMain) => {
  const { trace, threads } = await analysed(ghcFixture(`aarch64/${name}`).request);
  const framesOf = ({ thread }) => trace.frames({ ...ALL, thread }).rows;
  const cFrames = (label: string) =>
    framesOf(threads.find((thread) => thread.label === label)).flatMap((frame) =>
      frame.kind === 'native' && !frame.function?.startsWith('Main.') ? [frame.function] : [],
    );
  expect(cFrames('caller')).toEqual(['wait_inner', 'wait_outer']);
  expect(cFrames('main')).toEqual(inMain);
  expect(threads.find(({ label }) => label === 'main')).toMatchObject({ stateText: 'running' });
  const pastHaskell = trace
    .threads(ALL)
    .rows.flatMap(framesOf)
    .filter(({ method }) => method === 'stg-run');
  expect(new Set(pastHaskell.map((frame) => frame.function))).toEqual(new Set(['schedule']));
});

test('a compacting collection in progress is refused by name', async () => {
  const { request } = ghcFixture('runtime/compacting-mid-gc');
  await expect(analysed(request)).rejects.toThrow('compacting garbage collection');
  await expect(analysed(withEditedExecutable(request, strip))).rejects.toThrow(
    'compacting garbage collection',
  );
});
