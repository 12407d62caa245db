// A recording of Ceph's `osdmaptool`, whose library has hundreds of megabytes of DWARF, against perf and LLVM.
import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import {
  endingIn,
  INPUTS,
  medians,
  run,
  scratchFile,
  STILLFRAME,
  stillframe,
  type Trial,
} from '../harness.ts';
import { costRow, REOPENING, timeRow } from '../rows.ts';
import { DEBIAN, inDebian, isInDebian, withFolder } from './debian.ts';
import { type Call, callsOf, comparePlaces, compareStacks } from './native-peers.ts';
import { agreementRow, missingRow } from './report.ts';

const FILE = join(INPUTS, 'ceph.perf.data');
const INPUT = [FILE, '--sysroot', DEBIAN];
/** Its `main` alone takes more stack than perf copies by default. */
const RECORD = 'record -q -N -m 4096 -e cpu-clock:u -F 1999 --call-graph dwarf,32768 --buildid-mmap'.split(
  ' ',
);
const CREATE = '--createsimple 30 --pg-bits 11 --pgp-bits 11 --with-default-pool';
const BALANCE =
  '--mark-up-in --upmap moves --upmap-deviation 1 --upmap-max 300 --health --test-map-pgs-dump --dump json';

/** The root's own perf, which finds its libraries' tables. With `--symfs`, perf 6.1 skips frames. */
const PERF_SCRIPT = [
  ...['sh', '-c', 'exec "$@" <"$0"', FILE],
  ...inDebian(
    DEBIAN,
    ...'perf script -i /dev/stdin -F tid,ip,sym,dso --no-inline --max-stack 1000'.split(' '),
  ),
];

function record(folder: string) {
  // It works on the file `map` alone, and asks no cluster.
  const tool = (options: string) =>
    inDebian(folder, 'osdmaptool', '--no-mon-config', 'map', ...options.split(' '));
  const quietly = ([program, ...args]: string[]) =>
    execFileSync(program, args, { env: { PATH: process.env.PATH }, stdio: ['ignore', 'ignore', 'pipe'] });
  mkdirSync(INPUTS, { recursive: true });
  quietly(tool(`${CREATE} --clobber`));
  quietly(['perf', ...RECORD, '-o', `${FILE}.partial`, '--', ...tool(BALANCE)]);
  renameSync(`${FILE}.partial`, FILE);
}

/** Checks every stack, and every place in the modules that have lines. */
async function* agreement(script: string) {
  const { threads: samples } = (await stillframe('stacks', ...INPUT)).answer;
  const own: Call[][] = samples.map(({ frames }) => callsOf(frames));
  const same = compareStacks(own, script);
  yield agreementRow('Stacks that are the same as perf’s', same, own.length);

  const { modules } = (await stillframe('modules', ...INPUT)).answer;
  for (const { name, debugFile } of modules.filter((module) => module.debugFile && module.inStacks)) {
    const calls = own.flat().filter(({ module }) => module === name);
    const places = await comparePlaces(calls, debugFile);
    const measure = `Places in ${name} with llvm-symbolizer’s functions and lines`;
    yield places === null ? missingRow('llvm-symbolizer', measure) : agreementRow(measure, places, places);
  }
}

export const cephTrial: Trial = {
  input: 'ceph.perf.data',
  async *rows() {
    if (!isInDebian('usr/bin/osdmaptool')) return yield missingRow('osdmaptool');
    if (spawnSync('perf', ['--version']).error || !isInDebian('usr/bin/perf'))
      return yield missingRow('perf');
    if (!existsSync(FILE)) await withFolder('map', '', record);
    const open = () => run([...STILLFRAME, 'top', ...INPUT, '--tree'], endingIn(/OSDMap::calc_pg_upmaps/));
    let script = '';
    const { first, again, peer } = await medians(async () => ({
      first: await open(),
      again: await open(),
      peer: await run(PERF_SCRIPT, (text) => (script = String(text))),
    }));
    yield costRow('Open', first, ['`perf script`, without lines', peer.seconds]);
    yield timeRow('Reopen', again.seconds, REOPENING);
    process.env.STILLFRAME_HOME = scratchFile('library');
    yield* agreement(script);
  },
};
