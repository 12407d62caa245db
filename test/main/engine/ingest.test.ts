import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { afterEach, beforeEach, expect, test } from 'vitest';
import { ingest } from '../../../main/engine/ingest.ts';
import { STAGES } from '../../../shared/ingest.ts';
import { ghcFixture } from '../../fixtures/ghc.ts';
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

test('a renamed executable beside the core is found by its build ID', async () => {
  fs.renameSync(path.join(folder, 'app'), path.join(folder, 'server.bin'));
  expect(await sessions()).toBe(2000);
});

test('a damaged analysis is redone', async () => {
  fs.writeFileSync(
    (await run()).tracePath,
    'not a database, but long enough to be taken for one'.repeat(100),
  );
  expect(await sessions()).toBe(2000);
});
