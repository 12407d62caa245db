// The user's data inside names, and the ways in which a name can reach an export.
import { execFileSync } from 'node:child_process';
import { mkdirSync, readFileSync, realpathSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, expect, test, vi } from 'vitest';
import { withRedactedTrace } from '../../../../main/engine/sharing/redacted-trace.ts';
import { Redactor } from '../../../../main/engine/sharing/redactor.ts';
import { phraseReplacer } from '../../../../main/engine/sharing/phrases.ts';
import { WHOLE_TRACE } from '../../../../shared/notes/notes.ts';
import { sampledThreadKey } from '../../../../shared/text/profiles.ts';
import { hprofFixture } from '../../../fixtures/hprof.ts';
import { nativeFixture } from '../../../fixtures/native.ts';
import { perfFixture } from '../../../fixtures/perf.ts';
import { scratch, unpacked } from '../../../fixtures/unpacked.ts';
import { ALL, analysed } from '../traces.ts';
import { annotate, everyExport, everythingIn, exported, notesOf } from './exporting.ts';

const SECRET = 'swordfish';

afterEach(() => vi.unstubAllEnvs());

const opened = (json: object) => analysed({ file: scratch().write('input.json', JSON.stringify(json)) });
const leaves = (trace, order = {}, word = SECRET) =>
  everythingIn(exported(trace, 'stillframe', order)).includes(word);

function expectOnlyWithValues(trace) {
  expect([leaves(trace), leaves(trace, { withValues: true })]).toEqual([false, true]);
}

const profile = (frames: object[], name = 'main') =>
  opened({
    $schema: 'https://www.speedscope.app/file-format-schema.json',
    shared: { frames },
    profiles: [{ type: 'sampled', name, unit: 'none', samples: [[...frames.keys()]], weights: [1] }],
  });

test('phrases are replaced whole, and the longest first', () => {
  const replace = phraseReplacer(new Map(Object.entries({ a: '1', 'a b': '2', 'c\nd': '3' })));
  expect(replace('a b → a ab a\0c\nd\nc "a"')).toBe('2 → 1 ab 1\x003\nc "1"');
});

test('a note’s zoom goes by the shared name, and still leads to its box', async () => {
  const trace = await profile([{ name: `RegExp: a\n${SECRET}` }]);
  const tree = { kind: 'samples', bottomUp: false, profile: 0 };
  const [{ id }] = trace.treeRows({ ...ALL, tree, parent: 0 }).rows;
  annotate(trace, WHOLE_TRACE, {
    graphs: { heaviest: { zoom: [id] }, changes: { zoom: [`of another ${SECRET}`] } },
  });
  expectOnlyWithValues(trace);
  const shared = await analysed({ file: exported(trace) });
  const path = JSON.parse(notesOf(shared)[0].view).graphs.heaviest.zoom;
  expect(shared.followPath({ tree, path }).at(-1).name).toBe('RegExp');
});

test('a table of changes has no private name of the earlier trace', async () => {
  const [earlier, later] = [
    await profile([{ name: `RegExp: ${SECRET}` }]),
    await profile([{ name: 'work' }]),
  ];
  later.setBaseline(earlier.own.data.file.path);
  const rows = [{ name: `work → RegExp: ${SECRET}` }];
  expect(readFileSync(exported(later, 'csv', { table: { rows } }), 'utf8')).toContain('work → RegExp\r\n');
});

test.each([`Program: app.py ${SECRET}`, `app --password="${SECRET}"`])('a thread called %s', async (name) => {
  const trace = await profile([{ name: 'work' }], name);
  annotate(trace, WHOLE_TRACE, { profile: { threads: trace.profiles()[0].threads.map(sampledThreadKey) } });
  expectOnlyWithValues(trace);
});

test('the counters of a trace', async () => {
  const counter = { ph: 'C', pid: 1, tid: 1, ts: 1, args: { value: 1 } };
  const trace = await opened({
    traceEvents: [
      { ph: 'X', pid: 1, tid: 1, ts: 0, dur: 5, name: 'work' },
      { ...counter, name: `count::${SECRET}`, cat: 'node,node.console' },
      { ...counter, name: 'requests', id: `/users/${SECRET}` },
      { ...counter, name: 'queue length' },
    ],
  });
  expectOnlyWithValues(trace);
  expect(leaves(trace, {}, 'queue length')).toBe(true);
});

test('the name of a regular expression in a perf map', async () => {
  const { request, perfMap } = perfFixture('fp');
  writeFileSync(perfMap, `10000000 8 RegExp.> src: '${SECRET}' flags: ''\n`);
  expectOnlyWithValues(await analysed(request));
});

test('a method of RegExp is a name of code', async () => {
  expect(leaves(await profile([{ name: 'RegExp.prototype.exec' }]), {}, 'RegExp.prototype.exec')).toBe(true);
});

test('a function without a line, directly in someone’s home folder', async () => {
  expect(leaves(await profile([{ name: 'work', file: `/home/${SECRET}/app.py` }]))).toBe(false);
});

test.each(['USER', 'LOGNAME'])('an unusual home folder that is named after the sender’s %s', async (name) => {
  const trace = await profile([
    { name: 'work', file: `/scratch/${SECRET}/shop/app.py`, line: 1 },
    { name: 'rest', file: `/other/${SECRET}/app.py` },
  ]);
  expect([leaves(trace), leaves(trace, {}, '…/app.py')]).toEqual([false, true]);
  vi.stubEnv(name, SECRET);
  expect([leaves(trace), leaves(trace, {}, '~/shop/app.py')]).toEqual([false, true]);
});

test('the folder that the sender’s home is a link to', async () => {
  const folder = realpathSync(scratch().folder);
  mkdirSync(join(folder, SECRET));
  symlinkSync(join(folder, SECRET), join(folder, 'link'));
  vi.stubEnv('HOME', join(folder, 'link'));
  expect(leaves(await profile([{ name: 'work', file: join(folder, SECRET, 'app.py'), line: 1 }]))).toBe(
    false,
  );
});

test('a home folder that only the place of the executable gives away', async () => {
  const { request, write } = nativeFixture('eh-fault');
  const home = join(request.sysroot, SECRET);
  mkdirSync(join(home, '.cabal'), { recursive: true });
  const trace = await analysed({ ...request, exe: write(`${SECRET}/.cabal/eh`, readFileSync(request.exe)) });
  annotate(trace, { ...WHOLE_TRACE, kind: 'frame', names: [join(home, 'main.c')] });
  expect(leaves(trace)).toBe(false);
});

test('the folders of the user’s own files, in problems and in a note’s view', async () => {
  const { request } = nativeFixture('eh-fault');
  const { exe } = nativeFixture('fp-fault').request;
  const { folder, write } = scratch();
  write('eh', readFileSync(exe));
  const trace = await analysed({ file: write('core', readFileSync(request.file)), sysroot: request.sysroot });
  expect(JSON.stringify(trace.modules())).toContain(folder);
  annotate(trace, WHOLE_TRACE, { module: join(folder, 'eh') });
  expect(leaves(trace, {}, folder)).toBe(false);
});

test.each(['HOME=/u/kim', 'USER=kim'])('the home of a program that ran with %s', async (setting) => {
  const { request, core, write } = nativeFixture('eh-fault');
  // The program had no environment, so one is written just before its path, over its arguments.
  const variable = Buffer.from(`\0${setting}\0`);
  const end = core.lastIndexOf(`/eh${'\0'.repeat(9)}`);
  variable.copy(core, core.lastIndexOf(0, end) + 1 - variable.length);
  const trace = await analysed({ ...request, file: write('homely', core) });
  annotate(trace, { ...WHOLE_TRACE, kind: 'frame', names: ['/u/kim/shop/main.c'] });
  expect([leaves(trace, {}, '/u/kim'), leaves(trace, {}, '~/shop/main.c')]).toEqual([false, true]);
});

function expectNowhere(trace, word = SECRET) {
  expect(everyExport(trace).flatMap(([what, bytes]) => (bytes.includes(word) ? what : []))).toEqual([]);
}

test('a process’s arguments, and hosts in the names of threads and events', async () => {
  const call = { ph: 'X', ts: 0, dur: 5 };
  const trace = await opened({
    traceEvents: [
      { ph: 'M', pid: 1, tid: 1, name: 'process_name', args: { name: `/opt/shop serve ${SECRET}` } },
      { ph: 'M', pid: 2, tid: 2, name: 'thread_name', args: { name: `poll db.${SECRET}.org` } },
      { ...call, pid: 1, tid: 1, name: `connect ${SECRET}.internal` },
      { ...call, pid: 2, tid: 2, name: `connect ${SECRET}:5432` },
      { ...call, pid: `${SECRET}.local`, tid: `${SECRET}@example.org`, name: 'work' },
    ],
  });
  const eventTrack = trace.timeline().tracks.find(({ name }) => name.includes('serve')).name;
  annotate(trace, WHOLE_TRACE, { timeline: { eventTrack } });
  expectNowhere(trace);
  expectOnlyWithValues(trace);
  const shared = await analysed({ file: exported(trace) });
  expect(shared.timeline().tracks.map(({ name }) => name)).toEqual(['poll … (2)', 'shop … (1)', 'Thread …']);
  expect(JSON.parse(notesOf(shared)[0].view).timeline.eventTrack).toBe('shop … (1)');
  const names = shared.top({ ...ALL, profile: 0, sort: 'name' }).rows.map(({ name }) => name);
  expect(names).toEqual(['connect …', 'connect … #2', 'work']);
});

test('the query of a script that Node has made a URL of', async () => {
  const { folder, write } = scratch();
  write(
    'hot.cjs',
    `require('vm').runInThisContext('(function spin() { for (const end = Date.now() + 60; Date.now() < end; ); })()', { filename: '/srv/shop/app.js?user=a/${SECRET} b' })`,
  );
  execFileSync(process.execPath, ['--cpu-prof', '--cpu-prof-name=hot.cpuprofile', 'hot.cjs'], {
    cwd: folder,
    env: {},
  });
  const file = join(folder, 'hot.cpuprofile');
  expect(readFileSync(file, 'utf8')).toMatch(/app\.js(%3F|\?)user/);
  expectNowhere(await analysed({ file }));
});

test('an address that is eight bytes of data', async () => {
  const address = `0x${Buffer.from('drowssap').toString('hex')}`;
  const trace = await analysed({
    file: scratch().write('stacks.folded', `${address};main 2\nmain;0x10 1\n`),
  });
  expectNowhere(trace, address.slice(2));
  expect([leaves(trace, {}, '0x10'), leaves(trace, { withValues: true }, address)]).toEqual([true, true]);
});

test('the Share dialog counts the names of threads that it does not list', async () => {
  const traceEvents = Array.from({ length: 250 }, (_, tid) => [
    { ph: 'M', pid: 1, tid, name: 'thread_name', args: { name: `worker ${tid}` } },
    { ph: 'X', pid: 1, tid, ts: 0, dur: 5, name: 'work' },
  ]).flat();
  const preview = (await opened({ traceEvents })).sharePreview({ withValues: false, withSource: false });
  expect([preview.threadLabels.length, preview.threadLabelCount]).toEqual([200, 250]);
});

test('the title of a note on a type that the analysis does not have', async () => {
  const trace = await profile([{ name: 'work' }]);
  annotate(trace, { ...WHOLE_TRACE, kind: 'type', names: [`{${SECRET}, title}`] });
  expectNowhere(trace);
  expect(trace.notesMarkdown()).toContain('Type (private)');
});

test('a thread’s host, where a name has its label without the digits', async () => {
  const own = await analysed(hprofFixture('shop'));
  const dump = Buffer.from(unpacked('hprof/shop.hprof'));
  const label = own.threads(ALL).rows.find(({ label }) => label?.length >= 12).label;
  const host = 'zq7-db:5432'.padStart(label.length, 'z');
  for (let at; (at = dump.indexOf(label)) >= 0;) dump.write(host, at);
  const trace = await analysed({ file: scratch().write('renamed.hprof', dump) });
  expect(trace.own.data.rows('sites').map(({ mergeKey }) => mergeKey)).toContain(
    `Thread “${host.replace(/\d+/g, '#')}”`,
  );
  expectNowhere(trace, '-db:');
});

test('every function has the same id in an export as its owner’s id becomes', async () => {
  const files = [
    '/scratch/login/shop/server.mjs',
    '/scratch/login/shop/lib/price.mjs',
    '/scratch/login/tools/server.mjs',
    '/net/a/lib/price.mjs',
    'https://example.org/p.js',
    '/home/login/app.js',
  ];
  const names = ['work', '(anonymous)', `RegExp: ${SECRET}`, 'RegExp: other'];
  const trace = await profile(
    files.flatMap((file) => names.flatMap((name) => [1, 9].map((line) => ({ name, file, line, col: 1 })))),
  );
  const idsOf = (queries) =>
    new Map(queries.top({ ...ALL, profile: 0, sort: 'name' }).rows.map(({ frame, id }) => [frame, id]));
  withRedactedTrace(trace.own, { withValues: false, withSource: false }, ({ queries, names }) => {
    const mapped = Array.from(idsOf(trace), ([frame, id]) => [frame, names().name(id)]);
    expect(new Map(mapped)).toEqual(idsOf(queries));
  });
});

test('a pool’s host, where a finding has its label without the last number', () => {
  const threads = ['poll zq7-db:5432', 'pool-2-thread-1'].map((label) => ({ label }));
  const { code } = new Redactor([{ rows: (table) => (table === 'threads' ? threads : []) } as never], false);
  expect(code('9 threads named “poll zq7-db:#”')).not.toContain('-db');
  expect(code('9 threads named “pool-2-thread-#”')).toBe('9 threads named “pool-2-thread-#”');
});
