// Expected values follow from how the programs are built: see the fixtures' README.
import { copyFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { ghcFixture } from '../../fixtures/ghc.ts';
import sample from '../../fixtures/sample.json' with { type: 'json' };
import { SAMPLE, json, scratchFolder, stillframe, text } from './run.ts';

const REPLY = sample.cache_leak.constructor;
const fault = (name: string) => ghcFixture(`faults/${name}`).request.file;

describe('summary', () => {
  test('names the sample’s two leaks and its deadlock, with their lines', () => {
    const { format, findings } = json('summary', SAMPLE);
    expect(format).toBe('elf-core');
    expect(findings).toMatchObject([
      { kind: 'deadlock', rule: 'deadlock', ...sample.deadlock.restock.at },
      { kind: 'leak', rule: 'accumulation', ...sample.cache_leak.at },
      { kind: 'leak', rule: 'thunk-chain', ...sample.thunk_leak.at },
    ]);
    expect(findings[0].evidence).toMatchObject([
      sample.deadlock.restock.at,
      sample.deadlock.refund.at,
      { line: 27, text: expect.stringContaining('calls `withMVar`') },
    ]);
  });

  test('text draws the cycle, underlines the source and gives a remedy for each finding', () => {
    const output = text('summary', SAMPLE);
    expect(output).toMatch(
      /┌─▶ Thread “restock”.*:29\n.*MVar used by.*\n.*▼\n.*“refund”.*:38\n.*MVar used by.*\n +└─+┘/,
    );
    expect(output).toMatch(/31 │ .*Map\.insert session.*\n +│ +\^+$/m);
    expect(output.match(/Remedy: /g)).toHaveLength(3);
    expect(output.split('\n').filter((line) => line.length > 100 && !line.includes('│'))).toEqual([]);
  });

  test('a thread that nothing can wake is drawn without a cycle', () => {
    const output = text(
      'summary',
      ghcFixture('crowds').request.file,
      '--exe',
      ghcFixture('crowds').request.exe,
    );
    const drawn = output.slice(output.indexOf('Thread “masked” can never wake'));
    expect(drawn).toMatch(/“masked”.*\n +└ waits for MVar 0x\w+, which no running thread can reach/);
    expect(drawn).not.toContain('┌');
  });

  test('a healthy program has nothing that stands out', () => {
    expect(text('summary', fault('lock-cycle-healthy'))).toMatch(
      /\n\nNothing stands out in the live heap, [^.]*\.\n\nNot examined\n/,
    );
  });

  test('missing system libraries are mentioned only in JSON', () => {
    const call = ['summary', ghcFixture('attached').request.file, '--sysroot', scratchFolder()];
    expect(stillframe(call).stderr).toBe('');
    expect(json(...call).warnings.join()).toContain('libc.so.6');
  });

  test('the sample is whole without its libraries, since its native stack reaches main', () => {
    const { threads, warnings } = json('stacks', SAMPLE, '--sysroot', scratchFolder());
    expect([warnings, threads.filter(({ complete }) => !complete)]).toEqual([[], []]);
    expect(threads.at(-1).frames.at(-1).function).toBe('main');
  });
});

describe('waits in stacks', () => {
  test('deadlocked threads wait for each other, and idle ones are not deadlocked', () => {
    const { threads } = json('stacks', SAMPLE);
    const [restock, refund] = threads.filter(({ deadlocked }) => deadlocked);
    expect(threads.filter(({ deadlocked }) => deadlocked)).toHaveLength(2);
    expect(restock).toMatchObject({ label: 'restock', waitsFor: [refund.id] });
    expect(refund).toMatchObject({ label: 'refund', waitsFor: [restock.id] });
    expect(text('stacks', SAMPLE, '--thread', 'restock')).toContain(
      `(Inventory.hs:36) ${restock.waitsOn[0].id}; Thread “refund” must act first  DEADLOCK`,
    );
  });

  test('threads with one stack but different waits get a line each', () => {
    const output = text('stacks', fault('black-hole-cycle'));
    expect(output).toMatch(/“left”: waiting .*“right” must act first/);
    expect(output).toMatch(/“right”: waiting .*“left” must act first/);
  });

  test('a thread that is picked out of such a group gets only its own wait', () => {
    for (const [own, other] of [
      ['left', 'right'],
      ['right', 'left'],
    ]) {
      const waits = text('stacks', fault('black-hole-cycle'), '--thread', own).match(/Waiting for.*/g);
      expect(waits).toEqual([expect.stringContaining(`“${other}” must act first`)]);
    }
  });

  test('--quick leaves them unknown', () => {
    expect(json('stacks', SAMPLE, '--quick', '--thread', 'restock').threads).toMatchObject([
      { waitsFor: null },
    ]);
  });
});

describe('retainer sets', () => {
  test('have the sizes that +RTS -hr gave', () => {
    const { request, expected } = ghcFixture('profiled');
    const { rows } = json('heap', request.file, '--by', 'retainer-set', '--limit', '0');
    const large = Object.values<number>(expected.census).filter((bytes) => bytes > 50_000);
    expect(large).not.toEqual([]);
    expect(rows.map(({ bytes }) => bytes)).toEqual(expect.arrayContaining(large));
  });

  test('text puts the cache’s TVar first', () => {
    expect(text('heap', SAMPLE, '--by', 'retainer-set')).toMatch(/Retainers.*\n.* 48,000 {2}TVar/);
  });
});

describe('retainers', () => {
  const tree = () => json('retainers', SAMPLE, '--type', REPLY, '--tree', '--limit', '0').tree;

  test('--tree leads from all replies to each worker', () => {
    const rows = tree();
    expect(rows[0]).toMatchObject({ depth: 0, holds: 12_000, name: expect.stringMatching(/Bin$/) });
    expect(rows.filter(({ end }) => end === 'root')).toHaveLength(4);
    expect(text('retainers', SAMPLE, '--type', REPLY, '--tree')).toContain('1 more holder');
  });

  test('ignoring the TVar frees the replies, and ignoring one worker does not', () => {
    const rows = tree();
    const without = (id: string) => json('retainers', SAMPLE, '--type', REPLY, '--ignore', id);
    const freed = without(rows[1].id).without;
    expect(freed).toMatchObject({ count: 12_000, stillAlive: 0 });
    expect(freed.freedBytes).toBeGreaterThan(12_000 * sample.cache_leak.bytes_each);

    const worker = rows.find(({ end }) => end === 'root').id;
    const kept = without(worker);
    expect(kept.without.stillAlive).toBe(12_000);
    expect(kept.tree.map(({ id }) => id)).not.toContain(worker);
  });

  test('--ignore takes types too', () => {
    expect(text('retainers', SAMPLE, '--type', REPLY, '--ignore', 'TVAR', '--ignore', 'Int')).toMatch(
      /Without TVAR and Int, none of them would remain, and \d+ MB/,
    );
  });
});

describe('inspect', () => {
  test('shows the values of a record’s fields, and what refers to it', () => {
    const file = fault('values');
    const [{ id }] = json('objects', file, '--type', 'main:Values.Values').objects;
    const { fields, fieldCount, referrers } = json('inspect', file, id, '--limit', '0');
    expect(fields).toHaveLength(fieldCount);
    expect(fields[0].preview).toMatch(/^123,?456,?789$/);
    expect(json('inspect', file, fields[0].id).referrers).toContainEqual(expect.objectContaining({ id }));
    expect(referrers).not.toEqual([]);
    expect(text('inspect', file, id)).toContain('Grüße, 世界');
  });

  test('gives a variable the place of its nearest holder', () => {
    const [{ id }] = json('objects', SAMPLE, '--type', 'TVAR', '--limit', '1').objects;
    expect(text('inspect', SAMPLE, id)).toMatch(/Nearest holder with a source line: .* \w+\.hs:\d+/);
  });

  test('an unknown id is refused', () => {
    const { status, stdout, stderr } = stillframe(['inspect', SAMPLE, '0x10']);
    expect([status, stdout, stderr]).toEqual([1, '', expect.stringContaining('has the id 0x10')]);
  });
});

describe('diff', () => {
  const [before, after] = [fault('growth-before'), fault('growth-after')];

  test('finds the 5,000 new sessions', () => {
    expect(json('diff', before, after).rows).toContainEqual(
      expect.objectContaining({ name: 'main:Leaks.Session', before: 2000 * 24, after: 7000 * 24 }),
    );
    expect(text('diff', before, after)).toMatch(/\+120 kB .* \+5,000 {2}Session/);
    expect(text('diff', after, before)).toMatch(/−120 kB .* −5,000 {2}Session/);
  });

  test.each(['type', 'source', 'module', 'holder'])('rows by %s add up to both heaps', (by) => {
    const answer = json('diff', before, after, '--by', by, '--limit', '0');
    for (const side of ['before', 'after'])
      expect(answer.rows.reduce((sum, row) => sum + row[side], 0)).toBe(answer[side].bytes);
  });

  test('says what grew, and over three files only what grew at every step', () => {
    expect(text('diff', before, after)).toMatch(
      /An IORef.* with Session holds [^]*\s5,000\s+more\s+of\s+Session/,
    );
    const empty = fault('lock-cycle-healthy');
    const { findings, rows } = json('diff', empty, before, after);
    expect(findings).toMatchObject([{ kind: 'holder', name: expect.stringMatching(/Bin$/), line: 41 }]);
    expect(rows).toContainEqual(
      expect.objectContaining({ name: 'main:Leaks.Session', series: [0, 2000 * 24, 7000 * 24] }),
    );
    expect(json('diff', before, after, after)).toMatchObject({ findings: [], rows: [] });
  });

  test('a file does not differ from itself', () => {
    expect(text('diff', after, after)).toMatch(/\n\nNothing changed\.\n$/);
  });

  test.each([0, 1])('a failure names the file that caused it (%i)', (at) => {
    const { status, stdout, stderr } = stillframe(['diff', ...[before, after].with(at, 'LICENSE')]);
    expect([status, stdout, stderr]).toEqual([1, '', expect.stringMatching(/^LICENSE: .*\n$/)]);
  });

  test('the first file can have an executable of its own', () => {
    const { file, exe } = ghcFixture('faults/growth-before').request;
    const alone = join(scratchFolder(), 'core');
    copyFileSync(file, alone);
    const args = ['diff', alone, SAMPLE, '--sysroot', scratchFolder()];
    expect(stillframe(args).stderr).toMatch(/executable.*--exe-before/);
    expect(json(...args, '--exe-before', exe).rows).toContainEqual(
      expect.objectContaining({ name: REPLY, before: 0, countAfter: 12_000 }),
    );
  });
});
