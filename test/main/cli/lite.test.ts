import { spawnSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { perfFixture } from '../../fixtures/perf.ts';
import { maze, scratch } from '../../fixtures/unpacked.ts';
import { json, MAIN, ROOT, stillframe, text } from './run.ts';

const MAZE = join(ROOT, 'test/fixtures/no-tables/clang-Os');
const PACKED = ['stacks', `${MAZE}.core.zst`, '--exe', `${MAZE}.zst`, '--lite'];

test.each(['gcc-O2', 'aarch64-gcc-Os'])('%s has gdb’s addresses, and no names', (name) => {
  const { request, truth } = maze(name);
  const { threads, warnings } = json('stacks', request.file, '--exe', request.exe, '--lite');
  expect(threads).toMatchObject([{ kind: 'native', complete: true, end: 'complete' }]);
  expect(threads[0].frames.map(({ address }) => address)).toEqual(truth.frames.map(({ address }) => address));
  expect(Object.keys(threads[0].frames[0])).toEqual(['kind', 'module', 'address', 'method']);
  expect(warnings).toEqual([]);
});

test.each(['dwarf', 'packed'])(
  'the samples of a %s recording have the order and addresses of a full analysis',
  (name) => {
    const { request, folder, samples } = perfFixture(name);
    const stacks = (...more: string[]) =>
      json('stacks', request.file, '--sysroot', folder, '--debug-dir', folder, ...more).threads.map(
        ({ id, end, frames }) => [
          id,
          end,
          frames.flatMap(({ address, inlined, repeat = 1 }) => Array(inlined ? 0 : repeat).fill(address)),
        ],
      );
    const lite = stacks('--lite');
    expect(lite).toHaveLength(samples.length);
    expect(lite).toEqual(stacks());
  },
);

test('nothing stays in the library, even of a compressed input', () => {
  const { folder } = scratch();
  expect(stillframe(PACKED, { STILLFRAME_HOME: folder }).stdout).toMatch(
    /^Thread \d+.*crashed\n {2}maze\+0x40/,
  );
  expect(readdirSync(join(folder, 'traces'))).toEqual([]);
});

test('a cut stack says so, and a filter that matches nothing gives no threads', () => {
  expect(text(...PACKED, '--unwinder', 'tables')).toContain('This stack is not whole');
  expect(json(...PACKED, '--thread', 'nobody')).toEqual({ threads: [], warnings: [] });
});

test('an input without native stacks is refused', () => {
  const file = scratch().write('anr.txt', '"main" prio=5 tid=1 Native\n  at a.B.c(B.java:1)\n');
  expect(stillframe(['stacks', file, '--lite'])).toMatchObject({
    status: 1,
    stdout: '',
    stderr: expect.stringContaining('Leave out --lite'),
  });
});

test.skipIf(process.platform === 'win32')('a closed pipe ends it quietly', () => {
  const { stderr } = spawnSync('sh', ['-c', '"$@" | true', 'sh', process.execPath, MAIN, ...PACKED], {
    encoding: 'utf8',
  });
  expect(stderr).toBe('');
});
