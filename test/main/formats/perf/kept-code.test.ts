import { readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { beforeEach, expect, test } from 'vitest';
import { ingest } from '../../../../main/engine/ingest.ts';
import { clearLibrary, libraryContents } from '../../../../main/store/library-contents.ts';
import { tracesFolder } from '../../../../main/store/library.ts';
import { TraceFile } from '../../../../main/store/trace-file.ts';
import { perfFixture } from '../../../fixtures/perf.ts';
import { scratch } from '../../../fixtures/unpacked.ts';

beforeEach(() => void (process.env.STILLFRAME_HOME = scratch().folder));

/** Of a fresh copy of the recording and its programs, cut to a share of its length. */
async function stacksOf(share = 1) {
  const { request, data, write } = perfFixture('dwarf');
  const file = write('part.data', data.subarray(0, data.length * share));
  const path = await ingest({ ...request, file, unwinder: 'intervals' }, { through: 'threads' });
  const trace = new TraceFile(path, 'existing');
  const stacks = [
    trace.rows('frames'),
    trace.column('stackFrame').join(),
    trace.column('sampleStack').join(),
  ];
  trace.close();
  return stacks;
}

const keptFiles = () =>
  readdirSync(tracesFolder()).flatMap((name) => (name.endsWith('.module') ? join(tracesFolder(), name) : []));

test('another recording of a build uses its analysis, and has the same stacks', async () => {
  const first = await stacksOf();
  const inodes = () => keptFiles().map((path) => statSync(path).ino);
  const written = inodes();
  expect(written).not.toEqual([]);
  expect(await stacksOf()).toEqual(first);
  expect(inodes()).toEqual(written);
});

test('the analysis of part of the code is added to', async () => {
  const first = await stacksOf();
  clearLibrary();
  await stacksOf(0.5);
  expect(keptFiles()).not.toEqual([]);
  expect(await stacksOf()).toEqual(first);
});

test('a damaged analysis is made again', async () => {
  const first = await stacksOf();
  const [path] = keptFiles();
  const sound = readFileSync(path);
  for (const damaged of [sound.subarray(0, 2), sound.with(-9, ~sound.at(-9)!)]) {
    writeFileSync(path, damaged);
    expect(await stacksOf()).toEqual(first);
    expect(readFileSync(path).equals(damaged)).toBe(false);
  }
});

test('the library lists it under the module, and clears it', async () => {
  await stacksOf();
  expect(libraryContents().entries.map(({ file }) => basename(file!))).toContain('load');
  clearLibrary();
  expect(keptFiles()).toEqual([]);
});
