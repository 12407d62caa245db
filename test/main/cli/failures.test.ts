import fs from 'node:fs';
import { join } from 'node:path';
import { zstdDecompressSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { ghcFixture } from '../../fixtures/ghc.ts';
import { ROOT, SAMPLE, scratchFolder, stillframe } from './run.ts';

test.each([
  ['stakcs core --json', /neither a command nor a file. Did you mean stacks\?/],
  ['stacks', /missing required argument/],
  ['stacks core --jsno', /Did you mean --json/],
  ['heap core --by colour', /type, source, module/],
  ['heap core --tree --by module', /cannot be used with/],
  ['heap core --limit -1', /whole number/],
  ['heap core --source no-such-folder', /no such folder/],
  ['heap core --map nothing', /FROM=DIR/],
  ['heap core --by retainer-set --sort name', /only by bytes/],
  ['diff core', /missing required argument 'AFTER'/],
  ['diff a b --by retainer-set', /type, source, module, holder/],
  ['inspect core', /missing required argument 'ID'/],
  ['capture shop', /number of a process/],
  ['capture 0', /number of a process/],
  ['retainers core', /--type NAME or --id ID/],
  ['retainers core --type A --id 0x1', /cannot be used with/],
])('"%s" is a wrong call', (call, message) => {
  const { status, stdout, stderr } = stillframe(call.split(' '));
  expect(stderr).toMatch(message);
  expect([status, stdout]).toEqual([2, '']);
});

test.each(['--help', 'help heap', '--version'])('"%s" is not', (call) => {
  expect(stillframe(call.split(' '))).toMatchObject({ status: 0, stderr: '' });
});

describe('input that cannot be analysed gets one message and leaves nothing', () => {
  function expectRefusal(content: Buffer | null, message: RegExp, ...options: string[]) {
    const [file, home] = [join(scratchFolder(), 'input'), scratchFolder()];
    if (content) fs.writeFileSync(file, content);
    const { status, stdout, stderr } = stillframe(['heap', file, ...options], { STILLFRAME_HOME: home });
    expect(stderr.split('\n')).toEqual([expect.stringMatching(message), '']);
    expect(stderr.startsWith(`${file}: `)).toBe(true);
    expect([status, stdout]).toEqual([1, '']);
    expect(
      fs.readdirSync(home, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile()),
    ).toEqual([]);
  }
  const packed = () => fs.readFileSync(SAMPLE);
  const exe = ['--exe', join(ROOT, 'assets/sample/shop')];

  test('a truncated core', () => {
    const core = zstdDecompressSync(packed());
    expectRefusal(core.subarray(0, core.length >> 1), /cut short|truncated/, ...exe);
  });
  test('a truncated compressed core', () => expectRefusal(packed().subarray(0, -100), /truncated/, ...exe));
  test('a missing executable', () => expectRefusal(packed(), /executable.*--exe/));
  test('the wrong executable', () => {
    expectRefusal(packed(), /executable.*--exe/, '--exe', ghcFixture('zoo').request.exe);
  });
  test('an unrelated file', () => expectRefusal(Buffer.from('Shopping list\n'), /core dump/));
  test('an empty file', () => expectRefusal(Buffer.alloc(0), /empty/));
  test('no file', () => expectRefusal(null, /no such file/));
});

test.each(['heap FILE', 'objects FILE', 'retainers FILE --id 0x1', 'inspect FILE 0x1', 'diff FILE LICENSE'])(
  '"%s" refuses a file without a heap',
  (call) => {
    const file = 'test/fixtures/android/anr.txt';
    const { status, stdout, stderr } = stillframe(call.replace('FILE', file).split(' '));
    expect(stderr.split('\n')).toEqual([expect.stringContaining(`${file}: it has no heap`), '']);
    expect([status, stdout]).toEqual([1, '']);
  },
);
