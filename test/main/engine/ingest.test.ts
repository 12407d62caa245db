import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { gzipSync, zstdCompressSync } from 'node:zlib';
import { afterEach, beforeEach, expect, test } from 'vitest';
import { ingest } from '../../../main/engine/ingest.ts';
import { STAGES } from '../../../shared/input/ingest.ts';
import { ghcFixture } from '../../fixtures/ghc.ts';
import { nativeFixture } from '../../fixtures/native.ts';
import { json } from '../cli/run.ts';
import { analysed } from './traces.ts';

let folder;
let file;

function place(fixture: string) {
  const { request } = ghcFixture(fixture);
  fs.copyFileSync(request.file, file);
  fs.copyFileSync(request.exe, path.join(folder, 'app'));
}

beforeEach(() => {
  folder = fs.mkdtempSync(path.join(os.tmpdir(), 'ingest-'));
  file = path.join(folder, 'core');
  place('faults/growth-before');
});
afterEach(() => fs.rmSync(folder, { recursive: true }));

async function run(through?, request = { file }) {
  const [phases, stages] = [[], []];
  const tracePath = await ingest(request, {
    through,
    onProgress: ({ phase }) => phases.push(phase),
    onStage: (_, stage) => stages.push(stage),
  });
  return { phases, stages, tracePath };
}

const sessions = async () => (await analysed({ file })).findTypes('Session')[0].count;

test('only the stages that are needed run, later runs go on from there, and a stored analysis is reused', async () => {
  expect((await run('waits')).stages).toEqual(['threads', 'census', 'waits']);
  const rest = await run();
  expect(rest.stages).toEqual(STAGES);
  expect(rest.phases).toContain('Finding dominators');
  expect(rest.phases).not.toContain('Tracing the heap');
  expect((await run()).phases).toEqual([]);
});

test('another dump under the same name is analysed afresh', async () => {
  expect(await sessions()).toBe(2000);
  place('faults/growth-after');
  expect(await sessions()).toBe(7000);
});

test('a stored analysis does not excuse a wrong executable', async () => {
  await run();
  await expect(run(undefined, { file, exe: ghcFixture('zoo').request.exe })).rejects.toThrow(
    'is not the executable that was dumped',
  );
});

test('values are still read once the executable has moved from where it was given to beside the core', async () => {
  const [given, beside] = ['a/b/app', 'app'].map((name) => path.join(folder, name));
  fs.mkdirSync(path.dirname(given), { recursive: true });
  fs.renameSync(beside, given);
  const session = json('objects', file, '--exe', given, '--type', 'Session').objects[0].id;
  const want = json('inspect', file, session, '--exe', given);
  fs.renameSync(given, beside);
  expect(json('inspect', file, session)).toEqual(want);
});

test('a renamed executable beside the core is found by its build ID', async () => {
  fs.renameSync(path.join(folder, 'app'), path.join(folder, 'server.bin'));
  expect(await sessions()).toBe(2000);
});

test('a compressed executable beside the core is found, past one that is damaged', async () => {
  const exe = path.join(folder, 'app');
  fs.writeFileSync(`${exe}.zst`, zstdCompressSync(fs.readFileSync(exe)).subarray(0, 1000));
  fs.writeFileSync(`${exe}.gz`, gzipSync(fs.readFileSync(exe), { level: 1 }));
  fs.rmSync(exe);
  const trace = await analysed({ file });
  expect(trace.findTypes('Session')[0].count).toBe(2000);
  expect(trace.modules()[0].file).toBe(`${exe}.gz`);
  // This opens the dump again.
  expect(trace.own.contents()).not.toBeNull();
  fs.rmSync(`${exe}.gz`);
  fs.copyFileSync(ghcFixture('faults/growth-before').request.exe, exe);
  expect((await analysed({ file })).own.contents()).not.toBeNull();
});

test('a compressed executable of another build is named as that', async () => {
  fs.rmSync(path.join(folder, 'app'));
  fs.copyFileSync(
    path.join(import.meta.dirname, '../../fixtures/native/eh.zst'),
    path.join(folder, 'app.zst'),
  );
  await expect(run()).rejects.toThrow('app.zst is not the executable that was dumped');
});

test.each([
  ['eh', 'found'],
  ['fp', 'missing'],
])('a native core opens beside a compressed %s, and its executable is %s', async (build, status) => {
  const { exe, ...request } = nativeFixture('eh-fault').request;
  fs.rmSync(exe);
  fs.copyFileSync(path.join(import.meta.dirname, `../../fixtures/native/${build}.zst`), `${exe}.zst`);
  expect((await analysed(request)).modules().find(({ name }) => name === 'eh')).toMatchObject({ status });
});

test('a damaged analysis is redone', async () => {
  fs.writeFileSync(
    (await run()).tracePath,
    'not a database, but long enough to be taken for one'.repeat(100),
  );
  expect(await sessions()).toBe(2000);
});

test('values are still read once the debug folder that held the executable has moved', async () => {
  const [first, second] = ['a/b/first', 'a/b/second'].map((name) => path.join(folder, name));
  fs.mkdirSync(first, { recursive: true });
  fs.renameSync(path.join(folder, 'app'), path.join(first, 'app'));
  const session = json('objects', file, '--debug-dir', first, '--type', 'Session').objects[0].id;
  const want = json('inspect', file, session, '--debug-dir', first);
  fs.renameSync(first, second);
  expect(json('inspect', file, session, '--debug-dir', second)).toEqual(want);
});
