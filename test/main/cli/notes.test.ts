import { copyFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { json, SAMPLE, scratchFolder, stillframe, text } from './run.ts';

test('notes survive moving the dump and losing the analysis, and can be edited, removed and restored', () => {
  const { id } = json(
    'note',
    'add',
    SAMPLE,
    'first \u001b[2J',
    '--type',
    'CachedReply',
    '--author',
    'Tester',
  );
  const moved = [join(scratchFolder(), 'other name'), '--exe', join(SAMPLE, '../shop')];
  copyFileSync(SAMPLE, moved[0]);
  rmSync(join(process.env.STILLFRAME_HOME, 'traces'), { recursive: true });
  expect(text('note', 'list', ...moved)).toMatch(/Type CachedReply.*Tester.*first \\u001b/s);
  text('note', 'edit', ...moved, id.slice(0, 6), 'second');
  text('note', 'remove', SAMPLE, id);
  expect(json('note', 'list', SAMPLE).notes).toEqual([]);
  text('note', 'restore', SAMPLE, id);
  expect(json('note', 'list', SAMPLE).notes).toMatchObject([
    { id, text: 'second', author: 'Tester', on: { file: 'src/Cache.hs', gone: false } },
  ]);
});

test('notes from another snapshot are not merged', () => {
  const other = join(import.meta.dirname, '../../fixtures/stillframe/version-1-eventlog.stillframe');
  const { status, stderr } = stillframe(['note', 'merge', SAMPLE, other]);
  expect([status, stderr]).toEqual([1, expect.stringContaining('comes from another snapshot')]);
});

test('a reply says how to merge it, and is listed under its note', () => {
  const folder = scratchFolder();
  const [file, sent, reply] = ['a b.folded', 'sent.stillframe', 'reply.stillframe'].map((name) =>
    join(folder, name),
  );
  writeFileSync(file, 'main;parse 3\n');
  const { id } = json('note', 'add', file, 'Slow', '--frame', 'parse');
  text('note', 'add', file, 'Unrelated');
  text('export', file, '-o', sent);
  const receiver = { STILLFRAME_HOME: join(folder, 'receiver') };
  stillframe(['note', 'add', sent, 'I know', '--reply', id.slice(0, 8)], receiver);
  stillframe(['export', sent, '-o', reply], receiver);

  for (const command of [['summary'], ['note', 'list']])
    expect(stillframe([...command, reply]).stderr).toContain(`stillframe note merge '${file}' ${reply}`);
  expect(text('note', 'merge', file, reply)).toBe('1 new note came in.\n');
  expect(json('note', 'list', file).notes).toMatchObject([
    { text: 'Slow' },
    { text: 'I know', replyTo: id, on: { title: 'Frame parse' } },
    { text: 'Unrelated' },
  ]);
});
