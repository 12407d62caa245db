// The figures are those in the sample's source: 12,000 visitors of 11 requests each, and 4 workers.
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, existsSync, openSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { ghcFixture } from '../../fixtures/ghc.ts';
import { MAIN, SAMPLE, json, stillframe, text } from './run.ts';

const REPLY = 'main:Cache.CachedReply';

describe('stacks', () => {
  test('JSON has the frames that the runtime itself decoded', () => {
    const { request, expected } = ghcFixture('zoo');
    const { threads, warnings } = json('stacks', request.file, '--exe', request.exe);
    const repeated = (frames: { repeat: number }[]) =>
      frames.flatMap((frame) => Array(frame.repeat).fill(frame));
    const whole = expected.threads.filter((thread) => !thread.partial && thread.state.startsWith('Blocked'));
    expect(whole).not.toEqual([]);
    for (const { id, label, state, frames } of whole) {
      const thread = threads.find((found) => found.id === String(id));
      expect(thread).toMatchObject({ kind: 'haskell', label, state });
      // A foreign call's native frames need system libraries that the fixture lacks.
      if (!state.startsWith('BlockedOnCCall')) expect(thread.complete).toBe(true);
      expect(repeated(thread.frames.filter(({ kind }) => kind === 'haskell'))).toMatchObject(
        repeated(frames)
          .filter(({ type }) => type !== 'UNDERFLOW_FRAME')
          .map(({ info, type, ipe }) => ({
            address: info,
            type,
            ...(ipe?.file && { function: ipe.label, module: ipe.module, file: ipe.file, span: ipe.span }),
          })),
      );
    }
    expect(warnings).toBeInstanceOf(Array);
  });

  test('text groups the workers and underlines source, without colour in a pipe', () => {
    const output = text('stacks', SAMPLE);
    expect(output).toMatch(/^4 threads, .*\n.*“worker-1”/m);
    expect(output).toMatch(/Inventory\.hs:\d+\n +\d+ │ .*withMVar.*\n +│ +\^+$/m);
    expect(output).not.toContain('\x1b');
  });

  test('threads can be picked', () => {
    const labels = (...options: string[]) =>
      json('stacks', SAMPLE, ...options).threads.map(({ label }) => label);
    expect(labels('--state', 'BlockedOnSTM')).toEqual(['worker-1', 'worker-2', 'worker-3', 'worker-4']);
    expect(labels('--thread', 'worker', '--limit', '1')).toEqual(['worker-1']);
  });
});

describe('heap', () => {
  test.each(['type', 'source', 'module'])('rows by %s add up to the whole', (by) => {
    const { objects, bytes, rows } = json('heap', SAMPLE, '--by', by, '--limit', '0');
    expect(rows.reduce((sum, row) => sum + row.bytes, 0)).toBe(bytes);
    expect(rows.reduce((sum, row) => sum + row.count, 0)).toBe(objects);
  });

  test('JSON has full names and text short ones', () => {
    expect(json('heap', SAMPLE).rows).toContainEqual(expect.objectContaining({ name: REPLY, count: 12_000 }));
    expect(text('heap', SAMPLE, '--filter', 'CachedReply')).toMatch(/ 12,000 {2}\S*CachedReply/);
  });

  test('the tree folds the cache, and no node outweighs its parent', () => {
    expect(text('heap', SAMPLE, '--tree')).toMatch(/[└├] Map\.Bin × 12,000/);
    const above: number[] = [];
    for (const { depth, retained } of json('heap', SAMPLE, '--tree', '--min-percent', '0').tree) {
      expect(retained).toBeLessThanOrEqual(above[depth - 1] ?? Infinity);
      above[depth] = retained;
    }
  });
});

describe('objects', () => {
  test('--limit 0 lists each object once, largest first', () => {
    const { objects } = json('objects', SAMPLE, '--type', REPLY, '--limit', '0');
    const sizes = objects.map(({ retained }) => retained);
    expect(new Set(objects.map(({ id }) => id)).size).toBe(12_000);
    expect(sizes).toEqual(sizes.toSorted((left, right) => right - left));
  });

  test('takes every name that heap prints', () => {
    const [, name] = /(\S+ \(ARR_WORDS\)|ARR_WORDS)/.exec(text('heap', SAMPLE))!;
    expect(json('objects', SAMPLE, '--type', name, '--limit', '1').objects).toMatchObject([
      { type: 'ARR_WORDS' },
    ]);
  });

  test('an unknown type gets near names', () => {
    const { status, stderr } = stillframe(['objects', SAMPLE, '--type', 'CachedRepyl']);
    expect(stderr).toMatch(/Did you mean \S*CachedReply\?\n$/);
    expect(status).toBe(1);
  });

  test('a closed pipe ends quietly', async () => {
    const child = spawn(process.execPath, [MAIN, 'objects', SAMPLE, '--limit', '0']);
    child.stdout.once('data', () => child.stdout.destroy());
    const [errors, [status]] = await Promise.all([child.stderr.toArray(), once(child, 'close')]);
    expect([status, errors.join('')]).toEqual([0, '']);
  });

  test.runIf(existsSync('/dev/full')).each([[[]], [['--json']]])('a full disk is said once %j', (form) => {
    const full = openSync('/dev/full', 'w');
    const { status, stderr } = spawnSync(process.execPath, [MAIN, 'objects', SAMPLE, ...form], {
      stdio: ['ignore', full, 'pipe'],
      encoding: 'utf8',
    });
    closeSync(full);
    expect(stderr).toMatch(/^stillframe: ENOSPC.*\n$/);
    expect(status).toBe(1);
  });
});

describe('retainers', () => {
  test('a reply is held through the cache’s TVar', () => {
    const [path] = json('retainers', SAMPLE, '--type', REPLY).paths;
    expect(path.at(-1).type).toBe(REPLY);
    expect(path.map(({ type }) => type).join()).toMatch(/TVAR.*Bin/);
    expect(path.every(({ repeat }) => repeat === 1)).toBe(true);
    expect(text('retainers', SAMPLE, '--type', 'CachedReply')).toMatch(/Map\.insert session.*\n +│ +\^+$/m);
  });

  test('a long path is folded and still ends with the object', () => {
    const { objects } = json('objects', SAMPLE, '--type', 'THUNK_1_1', '--limit', '60000');
    const { id } = objects.at(-1);
    const [path] = json('retainers', SAMPLE, '--id', id).paths;
    expect(path.length).toBeLessThan(100);
    expect(path.reduce((sum, { repeat }) => sum + repeat, 0)).toBeGreaterThan(10_000);
    expect(path.at(-1)).toMatchObject({ id, repeat: 1 });
  });

  test('an unknown id is refused', () => {
    const { status, stderr } = stillframe(['retainers', SAMPLE, '--id', '0x10']);
    expect([status, stderr]).toEqual([1, expect.stringContaining('no live object has the id 0x10')]);
  });
});
