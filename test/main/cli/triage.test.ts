// Expected groups follow from the programs that were crashed: see the fixtures' sources.
import { copyFileSync, mkdirSync, readdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { causeFixture } from '../../fixtures/causes.ts';
import { nativeBytes } from '../../fixtures/native.ts';
import { json, ROOT, SAMPLE, scratchFolder, stillframe } from './run.ts';

const FIXTURES = join(ROOT, 'test/fixtures');
const namesIn = ({ groups }) => groups.map(({ files }) => files.map((file) => basename(file)));

/** One fault at two depths, another fault, and all that else gathers in such a folder. */
function crowdedFolder() {
  const folder = scratchFolder();
  const write = (name: string, bytes: Uint8Array | string) => writeFileSync(join(folder, name), bytes);
  write('a-null', nativeBytes('eh-null.core'));
  write('b-cut', nativeBytes('eh-fault.core').subarray(0, 100));
  write('core.1', nativeBytes('eh-fault.core'));
  write('deep.gz', gzipSync(nativeBytes('eh-recursion.core')));
  copyFileSync(join(FIXTURES, 'native/eh.zst'), join(folder, 'eh.zst'));
  write('empty', '');
  write('run.log', 'started\n');
  symlinkSync('core.1', join(folder, 'latest'));
  mkdirSync(join(folder, 'monday'));
  write('monday/core.7', nativeBytes('eh-fault.core'));
  write('monday/smaps', '');
  write('monday/eh', nativeBytes('eh'));
  mkdirSync(join(folder, 'other'));
  return folder;
}

test('groups the dumps of a folder, accounts for its other files, and stores nothing', () => {
  const [folder, home] = [crowdedFolder(), scratchFolder()];
  const { status, stdout } = stillframe(['triage', folder, '--sysroot', folder, '--json'], {
    STILLFRAME_HOME: home,
  });
  const answer = JSON.parse(stdout);
  expect(status).toBe(0);
  expect(namesIn(answer)).toEqual([['core.1', 'deep.gz', 'monday'], ['a-null']]);
  expect(answer.groups.map(({ title }) => title)).toEqual([
    expect.stringMatching(/^SIGSEGV .*in `peek` at crash.c:20 under `load`\.$/),
    expect.stringMatching(/^SIGSEGV .*in `call_hook` at crash.c:36/),
  ]);
  expect(answer.groups[0].example.stacks[0].frames[0]).toMatchObject({ function: 'peek', line: 20 });
  expect(answer.unread).toMatchObject([{ file: join(folder, 'b-cut') }]);
  expect(answer.passedOver.map((file) => basename(file))).toEqual(['eh.zst', 'empty', 'other', 'run.log']);
  expect(readdirSync(join(home, 'traces'))).toEqual([]);
});

test('the text starts with how many were read and how many were not', () => {
  const folder = crowdedFolder();
  const { stdout, stderr } = stillframe(['triage', folder, 'LICENSE', '--sysroot', folder, '--limit', '1']);
  expect(stdout).toMatch(
    /^4 dumps in 2 groups\. 2 files could not be read\.\n[^]*3 dumps of eh \(75%\)[^]*1 more/,
  );
  expect(stderr).toContain('LICENSE: it is neither a core nor a minidump.');
});

test('fails if it read no dump', () => {
  for (const name of [scratchFolder(), 'LICENSE', 'no-such-file'])
    expect(stillframe(['triage', name])).toMatchObject({ status: 1, stdout: '' });
});

test('one fault is one group through any handler and in any thread, and different faults are apart', ({
  skip,
}) => {
  const ways = [
    ['reraise', 'blocked', 'abort', 'info', 'kill'],
    ['assert', 'assert-handled'],
    ['overflow', 'thread-overflow'],
    ['throw'],
    ['double-free'],
    ['bad-free'],
  ];
  const files = ways.map((group) => group.map((way) => join(FIXTURES, `causes/x86-${way}.core.zst`)));
  const { groups, warnings } = json('triage', ...files.flat());
  // Handlers are seen through only with the very libraries that the cores were made with.
  skip(warnings.some((warning) => warning.includes('Libraries not found')));
  expect(groups.map((group) => group.files)).toEqual(files);
  const { line, said } = causeFixture('x86-assert');
  expect(groups[1]).toMatchObject({
    cause: 'assertion',
    title: `A failed assertion in \`check_stock\` at die.cpp:${line}.`,
    example: { message: said },
  });
  expect(groups[2].title).toBe('A stack overflow in a recursion of `descend`.');
});

test('a deadlock is named as one, and a dump whose waits were not traced claims nothing', () => {
  const { groups } = json('triage', join(FIXTURES, 'locks/container.core.zst'), SAMPLE);
  expect(groups).toMatchObject([
    { kind: 'deadlock', title: expect.stringMatching(/^Deadlock, with threads in /) },
    {
      kind: 'no-crash',
      title: expect.stringMatching(/^No crash recorded, with threads in /),
      caveat: expect.stringContaining('were not looked for'),
    },
  ]);
});
