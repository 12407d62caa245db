// From a core of Python to its findings, against a Java dump of as many objects.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { installed } from '../../versions/conda.ts';
import { dumpCore } from '../big-heap.ts';
import { bigInput, cached, INPUTS, medians, stillframe, type Trial } from '../harness.ts';
import { memoryRow, timeRow } from '../rows.ts';

const INPUT = 'python-5m.core';

async function core(): Promise<string> {
  const file = join(INPUTS, INPUT);
  if (existsSync(file)) return cached(file);
  const python = join(installed('py3.13', 'python=3.13'), 'bin/python');
  const program = spawn(python, [join(import.meta.dirname, '../orders.py'), '5'], { env: {} });
  await once(program.stdout, 'data');
  dumpCore(program, file);
  program.kill();
  return file;
}

const trial: Trial = {
  input: INPUT,
  isHeadline: true,
  async *rows() {
    const [file, java] = [await core(), bigInput('hprof', 'java-5m.hprof')];
    const { own, javaSeconds } = await medians(async () => {
      const [{ answer, ...cost }, peer] = [
        await stillframe('summary', file),
        await stillframe('summary', java),
      ];
      assert.ok(answer.objects > 5e6 && answer.objects < 5.1e6, 'live objects');
      assert.match(JSON.stringify(answer.findings[0]), /__main__\.ORDERS/);
      return { own: cost, javaSeconds: peer.seconds };
    });
    yield timeRow('To findings', own.seconds, ['java-5m.hprof', javaSeconds, 1.5]);
    yield memoryRow('Peak memory', own.totalBytes);
  },
};

export default [trial];
