// `stacks --variables` against gdb, for time and for values, on cores of real programs.
import assert from 'node:assert/strict';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { compareVariables } from '../../fixtures/variables/compare.ts';
import { endingIn, medians, run, STILLFRAME, stillframe, type Trial } from '../harness.ts';
import { missingRow } from '../real/report.ts';
import { timeRow } from '../rows.ts';

const { NATIVE_CORES, DEBUG_DIR = '/usr/lib/debug' } = process.env;
const SCALARS = join(import.meta.dirname, '../../fixtures/variables/scalars.py');

const gdb = (program: string, core: string, ...options: string[]) => [
  ...['gdb', '-q', '-batch', '-nx', '-iex', `set debug-file-directory ${DEBUG_DIR}:/usr/lib/debug`],
  ...[...options, program, core],
];

/** The folder has `program` and its cores. */
function trialOf(name: string): Trial {
  const folder = join(NATIVE_CORES, name);
  const program = join(folder, 'program');
  const cores = readdirSync(folder).flatMap((file) => (file.endsWith('.core') ? join(folder, file) : []));
  const argumentsFor = (core: string) => [
    'stacks',
    core,
    '--exe',
    program,
    '--debug-dir',
    DEBUG_DIR,
    '--variables',
  ];
  return {
    input: name,
    isHeadline: true,
    async *rows() {
      const core = cores[cores.length >> 1];
      const { own, peer } = await medians(async () => ({
        own: await run([...STILLFRAME, ...argumentsFor(core), '--frames', '0'], endingIn(/ = /)),
        peer: await run(gdb(program, core, '-ex', 'thread apply all bt full'), endingIn(/ = /)),
      }));
      yield timeRow('`stacks --variables`', own.seconds, ['`thread apply all bt full`', peer.seconds, 1]);

      const counts = { equal: 0, doubted: 0, differ: 0, onlyHere: 0 };
      for (const one of cores) {
        let wanted;
        await run(
          gdb(program, one, '-x', SCALARS),
          (text) => (wanted = JSON.parse(String(text).trim().split('\n').at(-1))),
        );
        const found = compareVariables((await stillframe(...argumentsFor(one))).answer.threads, wanted);
        for (const difference of [...found.wrong, ...found.missing]) console.error(difference);
        counts.equal += found.equal;
        counts.doubted += found.doubted;
        counts.differ += found.wrong.length + found.missing.length;
        counts.onlyHere += found.onlyHere.length;
      }
      const { equal, doubted, differ, onlyHere } = counts;
      assert.ok(differ <= (equal + doubted) / 100, `${differ} values differ`);
      yield {
        measure: `Scalars that gdb prints, in ${cores.length} cores`,
        result: `${equal} equal, ${doubted} equal but doubted, ${differ} differ; ${onlyHere} more are known`,
      };
    },
  };
}

const missing: Trial = {
  input: 'real cores',
  async *rows() {
    yield await Promise.resolve(missingRow('NATIVE_CORES'));
  },
};

export default NATIVE_CORES ? readdirSync(NATIVE_CORES).map(trialOf) : [missing];
