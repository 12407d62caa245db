// Sampling a stripped program without unwind tables, against the same samples with them. Needs cc, strip and perf.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { root } from '../../../bin/runtime.js';
import { formatCount } from '../../../shared/format.ts';
import { bigInputs, formatSeconds, medians, type Row, stillframe } from '../harness.ts';

const SQLITE = join(root, 'node_modules/better-sqlite3/deps/sqlite3');
const LOAD = join(import.meta.dirname, '../../fixtures/no-tables/queries.c');

/** Both builds are stripped, and differ only in their `.eh_frame`. Each has a folder, to hide it from the other. */
function record(folder: string) {
  const run = (program: string, ...args: string[]) =>
    execFileSync(program, args, { cwd: folder, env: { PATH: process.env.PATH }, stdio: ['ignore', 2, 2] });
  for (const build of ['with', 'without']) mkdirSync(join(folder, build), { recursive: true });
  run(
    'cc',
    '-O2',
    '-s',
    '-fomit-frame-pointer',
    '-Wl,--build-id',
    `-I${SQLITE}`,
    LOAD,
    join(SQLITE, 'sqlite3.c'),
    '-lm',
    '-o',
    'queries',
  );
  run(
    'perf',
    'record',
    '-q',
    '-N',
    '-e',
    'cpu-clock:u',
    '-F',
    '4999',
    '--call-graph',
    'dwarf',
    '-o',
    'partial',
    './queries',
  );
  run('strip', '-R', '.eh_frame', '-R', '.eh_frame_hdr', 'queries', '-o', 'without/queries');
  renameSync(join(folder, 'queries'), join(folder, 'with/queries'));
  renameSync(join(folder, 'partial'), join(folder, 'recording/perf.data'));
}

export default async function noTables(): Promise<Row[]> {
  const folder = join(bigInputs('perf'), 'no-tables');
  const data = join(folder, 'recording/perf.data');
  mkdirSync(join(folder, 'recording'), { recursive: true });
  if (!existsSync(data)) record(folder);

  const measure = async (build: string) => {
    const args = [data, '--exe', join(folder, build, 'queries')];
    const { seconds } = await medians(`${build} tables`, async () => ({
      seconds: (await stillframe('top', ...args)).seconds,
    }));
    let samples;
    await medians(
      `the stacks ${build} tables`,
      async () => ((samples = (await stillframe('stacks', ...args)).answer.threads), {}),
    );
    return { seconds, samples };
  };
  const [tabled, untabled] = [await measure('with'), await measure('without')];
  const addresses = ({ frames }) => frames.map(({ address }) => address).join();
  const usesIntervals = ({ frames }) => frames.some(({ method }) => method === 'intervals');
  const { length } = tabled.samples;
  const same = tabled.samples.filter(
    (sample, at) => addresses(sample) === addresses(untabled.samples[at]),
  ).length;
  assert.ok(same >= length * 0.99, `only ${same} of ${length} stacks are the same`);
  assert.ok(untabled.samples.filter(usesIntervals).length > length * 0.9, 'tables were found after all');

  const input = `SQLite, ${formatCount(length)} samples`;
  return [
    {
      input,
      measure: '`top` without tables',
      result: formatSeconds(untabled.seconds),
      ratio: untabled.seconds / tabled.seconds,
      of: `with them (${formatSeconds(tabled.seconds)})`,
      target: 2,
    },
    { input, measure: 'stacks that are the same', result: formatCount(same) },
  ];
}
