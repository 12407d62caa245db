// Sampling a stripped program without unwind tables, against the same samples with them. Needs cc, strip and perf.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { root } from '../../../bin/runtime.js';
import { formatCount } from '../../../shared/text/format.ts';
import { ask, INPUTS, medians, stillframe, type Trial } from '../harness.ts';
import { recordCalls } from '../record.ts';
import { costRow } from '../rows.ts';

const SQLITE = join(root, 'node_modules/better-sqlite3/deps/sqlite3');
const LOAD = join(import.meta.dirname, '../../fixtures/no-tables/queries.c');
const FOLDER = join(INPUTS, 'no-tables');
const DATA = join(FOLDER, 'recording/perf.data');

/** Both builds are stripped, and differ only in their `.eh_frame`. Each has a folder, to hide it from the other. */
function record() {
  const program = join(FOLDER, 'queries');
  for (const build of ['with', 'without']) mkdirSync(join(FOLDER, build), { recursive: true });
  const flags = ['-O2', '-s', '-fomit-frame-pointer', '-Wl,--build-id', `-I${SQLITE}`];
  execFileSync('cc', [...flags, LOAD, join(SQLITE, 'sqlite3.c'), '-lm', '-o', program]);
  execFileSync('strip', [
    '-R',
    '.eh_frame',
    '-R',
    '.eh_frame_hdr',
    program,
    '-o',
    join(FOLDER, 'without/queries'),
  ]);
  recordCalls(DATA, program);
  renameSync(program, join(FOLDER, 'with/queries'));
}

async function measure(build: string) {
  const input = [DATA, '--exe', join(FOLDER, build, 'queries')];
  let samples: any[] = [];
  const cost = await medians(() =>
    ask(['top', ...input], async () => (samples = (await stillframe('stacks', ...input)).answer.threads)),
  );
  return { cost, samples };
}

const addresses = ({ frames }) => frames.map(({ address }) => address).join();
const usesIntervals = ({ frames }) => frames.some(({ method }) => method === 'intervals');

async function* rows() {
  if (!existsSync(join(FOLDER, 'with/queries'))) record();
  const [tabled, untabled] = [await measure('with'), await measure('without')];
  const { length } = tabled.samples;
  const same = tabled.samples.filter(
    (sample, at) => addresses(sample) === addresses(untabled.samples[at]),
  ).length;
  assert.ok(same >= length * 0.99, `only ${same} of ${length} stacks are the same`);
  assert.ok(untabled.samples.filter(usesIntervals).length > length * 0.9, 'tables were found after all');
  yield costRow('`top` without tables', untabled.cost, ['with them', tabled.cost.seconds, 2]);
  yield { measure: 'Stacks that are the same', result: `${formatCount(same)} of ${formatCount(length)}` };
}

export default [{ input: 'Samples of SQLite', isHeadline: true, rows }] satisfies Trial[];
