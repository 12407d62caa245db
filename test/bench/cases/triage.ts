// Grouping many cores of one program, against a shell loop that only prints their stacks.
import assert from 'node:assert/strict';
import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { ask, cached, endingIn, INPUTS, medians, run, type Trial } from '../harness.ts';
import { memoryRow, timeRow } from '../rows.ts';

const CORES = 200;
/** The program has as many, and takes them in turn. */
const FAULTS = 5;

/** The kernel writes them, each from a run of its own, so their addresses, threads and depths differ. */
function coresOf(exe: string): string {
  const folder = join(INPUTS, 'faults-cores');
  mkdirSync(folder, { recursive: true });
  if (!existsSync(exe))
    execFileSync('c++', ['-O2', '-g', '-pthread', join(import.meta.dirname, '../faults.cpp'), '-o', exe]);
  for (let at = 0; at < CORES; at++) {
    const core = join(folder, `${at}.core`);
    if (!existsSync(core)) {
      // One arena keeps the cores small.
      const command = 'ulimit -c unlimited; MALLOC_ARENA_MAX=1 exec "$0" "$1"';
      spawnSync('sh', ['-c', command, exe, String(at)], { cwd: folder });
      const written = readdirSync(folder).find((name) => name.startsWith('core'));
      assert.ok(written, 'No core was written. Set kernel.core_pattern to "core".');
      renameSync(join(folder, written), core);
    }
    cached(core);
  }
  return folder;
}

const trial: Trial = {
  input: `${CORES} cores of one C++ program`,
  async *rows() {
    const exe = join(INPUTS, 'faults');
    const folder = coresOf(exe);
    const hasPeer = spawnSync('eu-stack', ['--version']).status === 0;
    // Without a server to ask for debug files, and without lines or inlined calls, eu-stack is at its fastest.
    const loop = 'for core in "$0"/*; do DEBUGINFOD_URLS= eu-stack --core "$core" -e "$1" || exit; done';
    const { own, peer } = await medians(async () => ({
      own: await ask(['triage', folder], ({ groups }) =>
        assert.deepEqual(
          groups.map(({ files }: { files: string[] }) => files.length),
          Array(FAULTS).fill(CORES / FAULTS),
        ),
      ),
      peer: hasPeer ? await run(['sh', '-c', loop, folder, exe], endingIn(/ work/)) : null,
    }));
    yield timeRow('Triage', own.seconds, ['a loop over eu-stack', peer?.seconds, 0.5]);
    yield memoryRow('Peak memory', own.totalBytes);
  },
};

export default [trial];
