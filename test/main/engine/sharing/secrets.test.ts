// Real programs with secrets in them. No export may have one, packed or not.
import { execFileSync } from 'node:child_process';
import { copyFileSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { WHOLE_TRACE } from '../../../../shared/notes/notes.ts';
import { hprofFixture } from '../../../fixtures/hprof.ts';
import { scratch, unpacked } from '../../../fixtures/unpacked.ts';
import { V8_PROGRAMS } from '../../../fixtures/v8.ts';
import { ALL } from '../traces.ts';
import { annotate, everyExport, everythingIn, exported, withSource } from './exporting.ts';

const SECRET = 'swordfish';
const HOME_NAME = 'accountname';

const found = (bytes: Buffer, words: string[]) =>
  words.filter((word) => bytes.includes(word) || bytes.includes(word, 0, 'utf16le'));

function expectNoneOf(trace, ...words: string[]) {
  for (const [what, bytes] of everyExport(trace)) expect(found(bytes, words), what).toEqual([]);
}

const withValues = (trace) => everythingIn(exported(trace, 'stillframe', { withValues: true }));

function homeFolder() {
  const home = join(scratch().folder, 'home', HOME_NAME);
  mkdirSync(home, { recursive: true });
  return home;
}

test('a V8 snapshot: environment, arguments, strings, keys, patterns, URLs and its home folder', async () => {
  const home = homeFolder();
  const [program, file] = [join(home, 'secrets.cjs'), join(home, 'heap.heapsnapshot')];
  copyFileSync(join(V8_PROGRAMS, 'secrets.cjs'), program);
  execFileSync(process.execPath, [program, file, `--password=${SECRET}`], {
    env: { WORD: SECRET, NUMBER: '1530417726', HOME: home },
  });
  const trace = await withSource({ file });

  const types = trace.census({ ...ALL, by: 'type', sort: 'bytes' }).rows;
  const telling = types.find(({ name }) => name.includes(SECRET));
  annotate(trace, trace.anchorOf(telling.subject), { zoom: [`${telling.name}\0null`], search: SECRET });
  expectNoneOf(trace, SECRET, HOME_NAME, '1530417726');
  const rows = types.map(({ name, fullName, module }) => ({ name, fullName, module, preview: SECRET }));
  expect(found(everythingIn(exported(trace, 'csv', { table: { rows } })), [SECRET, HOME_NAME])).toEqual([]);

  const open = exported(trace, 'stillframe', { withValues: true });
  expect(everythingIn(open).includes(`${SECRET} as a value`)).toBe(true);
  const passedOn = exported(await withSource({ file: open }));
  expect(found(everythingIn(passedOn), [SECRET])).toEqual([]);
});

test('a V8 profile: the pattern of a hot regular expression, and its home folder', async () => {
  const home = homeFolder();
  writeFileSync(
    join(home, 'hot.cjs'),
    'const p = new RegExp(`(a|b)*${process.argv[2]}`); for (let i = 0; i < 20; i++) p.test("ab".repeat(1500));',
  );
  execFileSync(process.execPath, ['--cpu-prof', '--cpu-prof-name=hot.cpuprofile', 'hot.cjs', SECRET], {
    cwd: home,
    env: {},
  });
  const trace = await withSource({ file: join(home, 'hot.cpuprofile') });
  expectNoneOf(trace, SECRET, HOME_NAME);
  expect(withValues(trace).includes(SECRET)).toBe(true);
});

test('a Java heap dump', async () => {
  const trace = await withSource(hprofFixture('shop'));
  expectNoneOf(trace, SECRET);
  expect(withValues(trace).includes(SECRET)).toBe(true);
});

test.each(['core', 'eventlog'])(
  'a Haskell %s: environment, arguments, strings, keys, buffers and messages',
  async (kind) => {
    const home = homeFolder();
    for (const name of [kind, 'app']) writeFileSync(join(home, name), unpacked(`secrets/${name}`));
    expect(unpacked(`secrets/${kind}`).includes(SECRET)).toBe(true);
    const trace = await withSource({ file: join(home, kind) });
    annotate(trace, WHOLE_TRACE);
    expectNoneOf(trace, SECRET, HOME_NAME);
    expect(withValues(trace).includes(SECRET)).toBe(true);
  },
);
