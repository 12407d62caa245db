// From a core of Go to its findings, against a Java dump, object for object.
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { buildGo } from '../../fixtures/go/threads.ts';
import { dumped, installed } from '../../versions/conda.ts';
import { bigInput, medians, scratchFile, stillframe, type Trial } from '../harness.ts';
import { memoryRow, timeRow } from '../rows.ts';

async function* rows() {
  const java = bigInput('hprof', 'java-5m.hprof');
  const source = join(import.meta.dirname, '../go-heap');
  const exe = buildGo(source, installed('go1.26', 'go-nocgo=1.26'), scratchFile('orders'));
  const { file, truth } = await dumped(scratchFile(''), exe, ['5']);
  const { own, javaSeconds } = await medians(async () => {
    const [{ answer, ...cost }, peer] = [
      await stillframe('summary', file),
      await stillframe('summary', java),
    ];
    assert.ok(Math.abs(answer.objects - truth) < 100, 'live objects');
    return { own: cost, javaSeconds: (peer.seconds / peer.answer.objects) * answer.objects };
  });
  yield timeRow('To findings', own.seconds, ['as many Java objects', javaSeconds, 1.5]);
  yield memoryRow('Peak memory', own.totalBytes);
}

export default [{ input: 'Go core, 5 million objects', isHeadline: true, rows }] satisfies Trial[];
