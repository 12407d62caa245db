// The formats and sizes that no peer is run on: opened, reopened, and opened in the window.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { zstdDecompressSync } from 'node:zlib';
import type { Page } from 'playwright-core';
import { formatCount } from '../../../shared/text/format.ts';
import { hprofFixture } from '../../fixtures/hprof.ts';
import { LINUX, minidumpOf } from '../../main/formats/minidump/write.ts';
import { exported, hasCount, sumOf, weighs } from '../commands.ts';
import { ask, medians, run, scratchFile, type Trial } from '../harness.ts';
import { type Cost, costRow, growth, REOPENING, type Row, timeRow } from '../rows.ts';
import { openInWindow, retainedSizesShown, tableShown } from '../window.ts';
import * as written from '../written.ts';

interface Opening {
  /** A command and its options. */
  command: string[];
  check(answer: any): void;
  shown(page: Page): Promise<void>;
}

const fixture = (name: string) => join(import.meta.dirname, '../../fixtures', name);
const unpacked = (name: string) => zstdDecompressSync(readFileSync(fixture(`${name}.zst`)));

const profile = (check: Opening['check']): Opening => ({
  command: ['top'],
  check,
  shown: tableShown('Profile', 'Call tree'),
});
const heap = (check: Opening['check']): Opening => ({
  command: ['heap', '--limit', '0'],
  check,
  shown: retainedSizesShown,
});
const stacks = (check: Opening['check']): Opening => ({
  command: ['stacks'],
  check,
  shown: tableShown('Threads', 'Threads'),
});
const timeline = (check: Opening['check']): Opening => ({
  command: ['timeline'],
  check,
  shown: tableShown('Timeline', 'Bands'),
});

const trialOf = (
  input: string,
  make: () => Promise<string> | string,
  opening: Opening,
  more: (cost: Cost) => Row[] = () => [],
): Trial => ({
  input,
  async *rows() {
    const file = await make();
    const open = () => ask([...opening.command, file], opening.check);
    const { first, again } = await medians(async () => ({ first: await open(), again: await open() }));
    yield costRow('Open', first);
    yield* more(first);
    yield timeRow('Reopen', again.seconds, REOPENING);
    yield timeRow('Window: open', (await medians(() => openInWindow(file, opening.shown))).seconds);
  },
});

/** A small size, a usual one and ten times that. */
function sized(
  title: string,
  usual: number,
  write: (count: number) => Promise<string | Buffer> | string | Buffer,
  opening: (count: number) => Opening,
): Trial[] {
  const grown = growth();
  return [100, usual, 10 * usual].map((count) =>
    trialOf(
      title.replace('#', formatCount(count)),
      async () => scratchFile('input', await write(count)),
      opening(count),
      (cost) => (count < usual ? [] : grown(count, cost)),
    ),
  );
}

async function pprof(count: number) {
  let bytes = Buffer.alloc(0);
  await medians(() =>
    exported(
      [scratchFile('stacks', written.collapsed(count))],
      '.pb.gz',
      (file) => (bytes = readFileSync(file)),
    ),
  );
  return bytes;
}

async function v8Snapshot() {
  const files = ['first', 'second'].map((name) => scratchFile(name));
  await run([process.execPath, fixture('v8/shop.cjs'), ...files], () => {});
  return files[0];
}

const counted = (count: number) => profile(weighs(count));
const microseconds = (count: number) =>
  profile(({ profiles }) => assert.equal(profiles[0].total, count * 1000));
const crashed = stacks(({ threads }) => assert.equal(threads.filter((thread) => thread.crashed).length, 1));
const linesIn = (name: string, pattern: RegExp) => unpacked(name).toString().match(pattern)!.length;

export default [
  ...sized('Collapsed, # lines', 100_000, written.collapsed, counted),
  ...sized('`perf script`, # samples', 100_000, written.perfScript, counted),
  ...sized('speedscope, # samples', 100_000, written.speedscope, counted),
  ...sized('pprof, # samples', 100_000, pprof, counted),
  ...sized('Trace events, # spans', 100_000, written.traceEvents, microseconds),
  ...sized('.heapprofile, # nodes', 50_000, written.heapProfile, counted),
  ...sized('.prof, # nodes', 50_000, written.ghcProf, microseconds),
  ...sized('ART trace, # calls', 50_000, written.artTrace, microseconds),
  ...sized('.hp, # censuses', 5000, written.hp, (count) =>
    timeline((answer) => assert.equal(answer.heap.at(-1).bytes, count * written.BANDS)),
  ),
  ...sized('ANR dump, # threads', 1000, written.anr, (count) =>
    stacks(({ threads }) => assert.equal(threads.length, count)),
  ),
  trialOf('Small native core', () => fixture('native/fp-fault.core.zst'), crashed),
  trialOf(
    'Small minidump',
    () => scratchFile('dump', minidumpOf(unpacked('native/fp-fault.core'), LINUX, 11)),
    crashed,
  ),
  trialOf(
    'Small perf.data',
    () => fixture('perf/fp.data.zst'),
    profile(({ profiles }) =>
      assert.equal(sumOf(profiles, 'samples'), linesIn('perf/fp.txt', /^ *\S+ +\d+\/\d+ /gm)),
    ),
  ),
  trialOf(
    'Small .cpuprofile',
    () => fixture('profiles/work.cpuprofile.zst'),
    profile(({ profiles }) =>
      assert.equal(
        profiles[0].samples,
        JSON.parse(String(unpacked('profiles/work.cpuprofile'))).samples.length,
      ),
    ),
  ),
  trialOf(
    'Small eventlog',
    () => fixture('eventlog/info-tables.eventlog.zst'),
    timeline((answer) =>
      assert.equal(answer.heap.length, linesIn('eventlog/info-tables.events', /start heap prof sample/g)),
    ),
  ),
  trialOf(
    'Small ghc-debug snapshot',
    () => fixture('ghc-debug/blocked-threads/blocked-threads.snapshot.zst'),
    heap(hasCount('main:Main.Crumb', 10_000)),
  ),
  trialOf('Small V8 snapshot', v8Snapshot, heap(hasCount('Draft', 300))),
  trialOf('Small Java dump', () => hprofFixture('shop').file, heap(hasCount('shop.Shop$Session', 4000))),
];
