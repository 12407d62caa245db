// From a core of C to its findings, against a Java dump, object for object.
import assert from 'node:assert/strict';
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { dumpCore } from '../big-heap.ts';
import { bigInput, cached, INPUTS, medians, stillframe, type Trial } from '../harness.ts';
import { growth, memoryRow, timeRow } from '../rows.ts';

const grown = growth();

async function coreOf(millions: number, isTyped: boolean): Promise<string> {
  const suffix = isTyped ? '' : '-plain';
  const [file, exe] = [join(INPUTS, `malloc-${millions}m${suffix}.core`), join(INPUTS, `blocks${suffix}`)];
  if (existsSync(file)) return cached(file);
  if (!existsSync(exe))
    execFileSync('cc', [
      '-O1',
      isTyped ? '-g' : '-g0',
      '-fno-builtin',
      join(import.meta.dirname, '../blocks.c'),
      '-o',
      exe,
    ]);
  const program = spawn(exe, [String(millions)], { env: {} });
  await once(program.stdout, 'data');
  dumpCore(program, file);
  program.kill();
  return file;
}

/** The table is in random order, which is the worst case for every cache. `isTyped` gives the program DWARF. */
function trialOf(millions: number, isTyped: boolean): Trial {
  return {
    input: `malloc-${millions}m.core${isTyped ? ', with DWARF' : ''}`,
    isHeadline: millions === 10,
    async *rows() {
      const java = bigInput('hprof', millions === 1 ? 'java-1m.hprof' : 'java-5m.hprof');
      const file = await coreOf(millions, isTyped);
      const { own, javaSeconds } = await medians(async () => {
        const [{ answer, ...cost }, peer] = [
          await stillframe('summary', file),
          await stillframe('summary', java),
        ];
        assert.ok(
          Math.abs(answer.objects - answer.outside.unreachable.objects - millions * 990_000) < 100,
          'live blocks',
        );
        return { own: cost, javaSeconds: (peer.seconds / peer.answer.objects) * millions * 1e6 };
      });
      yield timeRow('To findings', own.seconds, ['as many Java objects', javaSeconds, 1]);
      yield memoryRow('Peak memory', own.totalBytes);
      if (!isTyped) yield* grown(millions, own);
    },
  };
}

export default [trialOf(1, false), trialOf(10, false), trialOf(10, true)];
