import fs from 'node:fs';
import { join } from 'node:path';
import { gunzipSync, zstdCompressSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { ingest } from '../../../main/engine/ingest.ts';
import { requireDisk, requireRoomFor } from '../../../main/engine/room.ts';
import { formatCount } from '../../../shared/text/format.ts';
import { type Limited, LIMITS } from '../../../shared/input/limits.ts';
import { snapshotOf, underGlobal } from '../../fixtures/v8/writer.ts';
import { MAIN, ROOT } from '../cli/run.ts';
import { run, setting } from './setting.ts';

const pprof = gunzipSync(fs.readFileSync(join(ROOT, 'test/fixtures/profiles/cpu.pb.gz')));
const event = (args: string) => `{"traceEvents":[{"ph":"X","ts":1,"name":"a","args":${args}}]}`;
const lines = (line: (at: number) => string) => Array.from({ length: 200 }, (_, at) => line(at)).join('');

test('the manual states each limit', () => {
  const manual = fs.readFileSync(join(ROOT, 'docs/limits.md'), 'utf8');
  for (const limit of Object.values(LIMITS)) expect(manual).toContain(` ${formatCount(limit)} `);
});

test.each([
  ['zeros', () => Buffer.concat(Array(20_000).fill(zstdCompressSync(Buffer.alloc(2 ** 24)))), /zeros/],
  ['one line', () => `a;b 1\n${'a'.repeat(2e7)}`, /line of more than 16 MB/],
  ['nesting', () => event('['.repeat(5e6) + ']'.repeat(5e6)), /objects and arrays/],
  ['empty samples', () => Buffer.concat([pprof, Buffer.alloc(2.2e7, '\x12\0')]), /pprof records/],
])('a bomb of %s is refused in little memory, and leaves nothing', async (_, content, message) => {
  const { write, stored } = setting();
  const args = ['--max-old-space-size=128', MAIN, 'summary', write('bomb', content())];
  expect(await run(process.execPath, args)).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(message),
  });
  expect(stored()).toEqual([]);
});

test.each<[Limited, () => string | Buffer]>([
  ['objects', () => JSON.stringify(snapshotOf(underGlobal([], ...Array(200).fill({ name: 'a' }))))],
  ['references', () => JSON.stringify(snapshotOf(underGlobal(Array(200).fill(['property', 'a', 1]))))],
  ['samples', () => lines((at) => `f${at} 1\n`)],
  ['distinct frames', () => lines((at) => `f${at} 1\n`)],
  ['sampled threads', () => lines((at) => `work ${at} 1.5: 1 cycles:\n\t1 f (a)\n\n`)],
  ['items in one JSON value', () => event(`[${'1,'.repeat(40_000)}1]`)],
])('with a low limit on %s, an input past it is refused', async (what, content) => {
  const file = setting().write('input', content());
  const limit = LIMITS[what];
  LIMITS[what] = 100;
  try {
    await expect(ingest({ file })).rejects.toThrow(`more than 100 ${what}`);
  } finally {
    LIMITS[what] = limit;
  }
});

test('work that cannot fit is refused, with what it needs', () => {
  setting();
  expect(() => requireDisk(1e18)).toThrow(/needs at least .* free/);
  expect(() => requireRoomFor({ objects: 1e15, references: 0 })).toThrow(/at least/);
  expect(() => requireRoomFor({ objects: 1e6, references: 1e6 })).not.toThrow();
});
