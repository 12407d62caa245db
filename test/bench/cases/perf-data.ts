// perf.data to a named call tree, against perf and samply. SAMPLY may give a command for the latter.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { formatBytes, formatCount } from '../../../shared/format.ts';
import { bigInputs, type Row } from '../harness.ts';
import { against, measure, STILLFRAME } from '../whole-process.ts';

const SAMPLY = process.env.SAMPLY?.split(' ') ?? ['samply'];

function sampleCount(file: string): string {
  const ids = execFileSync('perf', ['script', '-F', 'tid', '-G', '-i', file], { maxBuffer: Infinity });
  return formatCount(ids.toString().trim().split('\n').length);
}

export default async function perfData(): Promise<Row[]> {
  const input = 'python.perf.data';
  const file = join(bigInputs('perf'), input);
  const perf = await measure('perf', ['perf', 'script', '--no-inline', '-i', file], /Py_BytesMain/);
  const samply = await measure(
    'samply',
    [...SAMPLY, 'import', '--save-only', '-o', 'profile.json', file],
    /^/,
  );
  const count = perf ? sampleCount(file) : '[\\d,]+';
  const whole = new RegExp(` ${count} samples[^]*Py_BytesMain[^]*_PyEval_EvalFrameDefault`);
  const ours = await measure('top', [...STILLFRAME, 'top', file, '--tree'], whole);
  assert.ok(ours);
  const row = { input, measure: '`top --tree`' };
  const rows = [against({ ...row, of: '`samply import`', target: 1 }, ours, samply)];
  if (!perf) return rows;
  return [
    against({ ...row, of: '`perf script --no-inline`', target: 0.5 }, ours, perf),
    {
      input,
      measure: 'peak memory',
      result: formatBytes(ours.bytes),
      ratio: ours.bytes / perf.bytes,
      of: `perf (${formatBytes(perf.bytes)})`,
      target: 1,
    },
    ...rows,
  ];
}
