// Goroutines, waits and panics of each release of Go, against what its runtime says.
import { spawnSync } from 'node:child_process';
import { mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import {
  buildThreads,
  dumpedGoroutines,
  expectFaults,
  lineAt,
  listedGoroutines,
} from '../fixtures/go/threads.ts';
import { json, scratchFolder } from '../main/cli/run.ts';
import { dumped, installed } from './conda.ts';

const STRIPPED = ['-trimpath', '-ldflags=-s -w'];
const CGO = { CGO_ENABLED: '1', CC: 'gcc' };
const BUILDS: [version: string, what: string, flags: string[], env?: object][] = [
  ['1.22', 'plain', []],
  ['1.23', 'stripped', STRIPPED],
  ['1.24', 'PIE', ['-buildmode=pie']],
  ['1.25', 'unoptimised', ['-gcflags=-N -l']],
  ['1.26', 'stripped', STRIPPED],
  ['1.22', 'cgo, stripped PIE', ['-buildmode=pie', ...STRIPPED], CGO],
  ['1.26', 'cgo', [], CGO],
];
const CRASHES = [
  ['nil', 'null-pointer'],
  ['call', 'null-pointer'],
  ['index', 'panic'],
  ['error', 'panic'],
  ['number', 'panic'],
  ['map', 'abort'],
  ['unlock', 'abort'],
  ['overflow', 'stack-overflow'],
  ['asleep', 'abort'],
];
const dumpsHere = /^core[^/]*$/.test(readFileSync('/proc/sys/kernel/core_pattern', 'utf8'));

describe.each(BUILDS)('Go %s, %s', { timeout: 120_000 }, (version, _, flags, env) => {
  const folder = mkdtempSync(join(tmpdir(), 'stillframe-go-'));
  const exe = join(folder, 'threads');
  beforeAll(() => void buildThreads(installed(`go${version}`, `go-nocgo=${version}`), exe, flags, env));
  afterAll(() => rmSync(folder, { recursive: true }));

  async function agreeing(how: string) {
    const { file, truth } = await dumped(scratchFolder(), exe, [how]);
    const { threads } = json('stacks', file, '--quick');
    const listed = listedGoroutines(threads);
    // The main goroutine has moved on, and so may one that spins.
    for (const [id, want] of dumpedGoroutines(truth))
      if (id !== '1' && !want.state.startsWith('run')) expect(listed.get(id), id).toEqual(want);
    expect(threads.filter(({ complete }: any) => !complete)).toEqual([]);
    return { file, threads };
  }

  function crashed(how: string) {
    const cwd = scratchFolder();
    const { stderr } = spawnSync('/bin/sh', ['-c', 'ulimit -c unlimited; exec "$0" "$1"', exe, how], {
      cwd,
      env: { GOTRACEBACK: 'crash' },
      encoding: 'utf8',
    });
    return { stderr, crash: json('stacks', join(cwd, readdirSync(cwd)[0]), '--quick').crash };
  }

  test('reports the goroutines that nothing can wake, and no others', async () => {
    const { file } = await agreeing('faulty');
    expectFaults(json('summary', file).findings);
  });

  test('follows goroutines that run, and those in C', async () => {
    const { threads } = await agreeing('busy');
    const stacks = threads
      .filter(({ kind }: any) => kind === 'goroutine')
      .map(({ frames }: any) => frames.map((frame: any) => frame.function).join(' '));
    expect(stacks).toContainEqual(expect.stringContaining('main.spin'));
    if (env)
      expect(stacks).toContainEqual(expect.stringMatching(/pause .*runtime\.cgocall main\._Cfunc_rest/));
  });

  // The runtime does not notice a deadlock in a program with C code.
  test.runIf(dumpsHere).each(CRASHES.filter(([how]) => !env || how !== 'asleep'))(
    'blames %s',
    (how, cause) => {
      const { stderr, crash } = crashed(how);
      const message = /^(?:panic|fatal error): (.*)/m.exec(stderr)![1];
      expect(crash).toMatchObject({ cause, message, frame: { line: lineAt(how) } });
    },
  );

  test.runIf(dumpsHere && env)('blames a fault in C on C', () => {
    expect(crashed('fault').crash).toMatchObject({ cause: 'null-pointer', frame: { kind: 'native' } });
  });
});
