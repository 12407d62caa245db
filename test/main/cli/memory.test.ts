// Expected figures are what the programs printed of themselves, or what their source allocates.
import fs from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { ghcFixture } from '../../fixtures/ghc.ts';
import { mallocFixture } from '../../fixtures/malloc.ts';
import { nativeFixture } from '../../fixtures/native.ts';
import { json, ROOT, stillframe, text } from './run.ts';

function open(name: string) {
  const { request, expected, write } = mallocFixture(name);
  return { args: [request.file, '--exe', request.exe, '--sysroot', request.sysroot], expected, write };
}
const sum = (amounts: number[]) => amounts.reduce((total, amount) => total + amount, 0);
const unwrapped = (printed: string) => printed.replaceAll('\n', ' ');
const sharesIn = (printed: string) => Array.from(printed.matchAll(/(\d+)%/g), ([, share]) => Number(share));

test('memory agrees with mallinfo2, and its hints lead to the parts', () => {
  const { args, expected } = open('pools');
  const { bytes, rows, measuredResident } = json('memory', ...args);
  expect(sum(rows.map((row) => row.bytes))).toBe(bytes);
  expect(sum(rows.filter(({ kind }) => kind === 'malloc-used').map((row) => row.bytes))).toBe(expected.used);
  expect(measuredResident).toBeNull();
  expect(json('summary', ...args).memory.rows).toEqual(rows);

  const printed = text('memory', ...args);
  expect(printed).toMatch(/^ {2}[▓▒═─·]{72}$/m);
  expect(printed).toMatch(/2\.3 MB .* ▓ +Taken from malloc/);
  const [, hint] = /501 kB .*Unreachable blocks from malloc +(.*)/.exec(printed)!;
  const listed = json(...hint.split(' '), ...args, '--limit', '0');
  expect(listed).toMatchObject({ objects: expected.lostBlocks, bytes: expected.lostBytes });
  expect(sum(listed.rows.map((row) => row.bytes))).toBe(expected.lostBytes);
});

test('memory quotes the kernel’s count only beside the core of a capture', () => {
  const { args, write } = open('pools');
  write('smaps', 'Rss:  90 kB\nAnonymous:  1000 kB\nAnonHugePages:  8 kB\nAnonymous:  24 kB\n');
  expect(json('memory', ...args).measuredResident).toBeNull();
  const folder = dirname(args[0]);
  fs.renameSync(args[0], join(folder, 'core.7'));
  expect(json('memory', folder, ...args.slice(1)).measuredResident).toBe(1024 * 1024);
});

test('memory refuses what is not a core', () => {
  const { status, stderr } = stillframe(['memory', join(ROOT, 'test/fixtures/profiles/work.cpuprofile.zst')]);
  expect([status, stderr]).toEqual([1, expect.stringContaining('as a core dump does')]);
});

test('summary leads with the memory, unless there is a crash', () => {
  const { request } = ghcFixture('faults/pinned-slices');
  expect(text('summary', request.file, '--exe', request.exe).split('\n')[1]).toMatch(
    /^Of the process’s .* is live objects\.$/,
  );
  expect(text('summary', nativeFixture('eh-fault').request.file)).toMatch(
    /crashed with SIGSEGV.*Of the process’s/s,
  );
});

test('the summary’s total has all that a finding can count, and the heap’s only its own', () => {
  const { args } = open('pools');
  const [{ bytes, findings, outside }, heap] = [json('summary', ...args), json('heap', ...args)];
  expect(bytes).toBe(heap.bytes + outside.unreachable.bytes);
  const leaks = findings.filter(({ kind }) => kind === 'leak').map((finding) => finding.bytes);
  expect(sum(leaks)).toBeGreaterThan(500_000);
  expect(sum(leaks)).toBeLessThanOrEqual(bytes);
});

test('a C heap is malloc’s, and what is unreachable is never said to be alive', () => {
  const { args, expected } = open('pools');
  expect(unwrapped(text('summary', ...args))).toMatch(
    /live in [\d,]+ blocks from malloc\. There is also 501 kB in 110 unreachable blocks\./,
  );
  expect(text('heap', ...args, '--by', 'module')).not.toContain('(runtime)');
  // A job has two pointers, and both the queue and the lost ring are made of them.
  const jobs = ['--type', '32-byte block', '--area', 'unreachable'];
  const { objects } = json('objects', ...args, ...jobs);
  expect(objects).toHaveLength(expected.lostBlocks - 100);
  for (const printed of [text('retainers', ...args, ...jobs), text('inspect', ...args, objects[0].id)]) {
    expect(printed).toContain('unreachable, retaining');
    expect(printed).not.toContain('alive');
  }
});

test('an empty heap is not taken for a program that allocates nothing', () => {
  expect(text('heap', ...open('pools-jemalloc').args)).toContain(
    'No live blocks of glibc’s malloc were found.',
  );
});

test('a Haskell heap keeps its own totals, and no share of what it holds passes the whole', () => {
  const { args } = open('buffers');
  const images = 100 * 30_000;
  const heap = json('heap', ...args, '--limit', '0');
  expect(heap.bytes).toBeLessThan(images / 4);
  expect(sum(heap.rows.map((row) => row.bytes))).toBe(heap.bytes);
  expect(heap.outside.malloc.bytes).toBeGreaterThan(images);
  expect(json('heap', ...args, '--area', 'malloc').rows).toContainEqual(
    expect.objectContaining({ name: 'block of 16–32 KiB' }),
  );
  expect(unwrapped(text('heap', ...args))).toMatch(/Outside the heap, .* --area pinned\|malloc/);
  for (const command of [
    ['heap', '--tree'],
    ['heap', '--area', 'malloc'],
    ['heap', '--by', 'retainer-set'],
    ['objects'],
  ]) {
    const largest = Math.max(...sharesIn(text(...command, ...args)));
    expect(largest, command.join(' ')).toBeLessThanOrEqual(100);
    expect(largest, command.join(' ')).toBeGreaterThan(10);
  }
});

test('SQL tells areas apart, and has the parts', () => {
  const { args, expected } = open('pools');
  const ask = (query: string) => json('sql', args[0], query, ...args.slice(1)).rows;
  const lost = [[expected.lostBlocks, expected.lostBytes]];
  expect(ask("SELECT count(*), sum(bytes) FROM objects WHERE area = 'unreachable'")).toEqual(lost);
  expect(ask("SELECT sum(count), sum(bytes) FROM types WHERE area = 'unreachable'")).toEqual(lost);
  expect(ask("SELECT sum(bytes) FROM memory WHERE kind = 'malloc-free'")).toEqual([[expected.free]]);
});

test('diff gives the change of each part, for two cores and for three', () => {
  const [before, after] = ['before', 'after'].map((name) => ghcFixture(`faults/growth-${name}`));
  const [first, last] = [before, after].map(({ expected }) => sum(Object.values(expected.census)));
  const exe = ['--exe', before.request.exe];
  const live = (...files: string[]) =>
    json('diff', ...files, ...exe).memory.rows.find(({ kind }) => kind === 'live');
  const two = live(before.request.file, after.request.file);
  expect((two.after - two.before) / (last - first)).toBeCloseTo(1, 1);
  expect(live(before.request.file, before.request.file, after.request.file).series).toEqual([
    two.before,
    two.before,
    two.after,
  ]);
  expect(text('diff', before.request.file, after.request.file, ...exe)).toMatch(
    /grew\s+most.*\+4[34]\d kB [^\n]* Live Haskell objects/s,
  );
});

test('diff refuses a C heap against a Haskell one, though both use malloc', () => {
  const [c, haskell] = [open('pools').args, open('buffers').args];
  const { status, stderr } = stillframe(['diff', c[0], ...haskell, '--exe-before', c[2]]);
  expect([status, stderr]).toEqual([1, expect.stringContaining('different runtimes')]);
});
