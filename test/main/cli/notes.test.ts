import { copyFileSync, rmSync } from 'node:fs';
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
