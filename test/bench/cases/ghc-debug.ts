// From a ghc-debug snapshot to stored retained sizes, against ghc-debug's census alone.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { bigInputs, formatSeconds, medians, stillframe, type Row } from '../harness.ts';

/** The census took this long on a machine where GHC collected the 20-million-closure heap in `gcSeconds`. */
const BASELINE = { censusSeconds: 8.3, gcSeconds: 0.96 };
/** By ghc-debug's count, which includes a few static closures. */
const CLOSURES = 3_501_756;

async function collectionSeconds(folder: string) {
  const program = spawn(join(folder, 'big'), ['20', '+RTS', '-T'], { env: {} });
  const [line] = await once(createInterface(program.stdout), 'line');
  program.kill('SIGKILL');
  await once(program, 'exit');
  return JSON.parse(line).gc_ns / 1e9;
}

export default async function ghcDebug(): Promise<Row[]> {
  const input = 'big.snapshot';
  const programs = bigInputs('ghc');
  const file = join(bigInputs('ghc-debug'), input);
  const { gcSeconds, seconds } = await medians(input, async () => {
    const gcSeconds = await collectionSeconds(programs);
    const { answer, seconds } = await stillframe('heap', file, '--limit', '0');
    const closures = answer.rows.reduce((sum, { count }) => sum + count, 0);
    assert.ok(Math.abs(closures / CLOSURES - 1) < 0.001, `${closures} closures`);
    assert.ok(answer.rows[0].retained > 0, 'retained sizes');
    return { gcSeconds, seconds };
  });
  const census = (BASELINE.censusSeconds * gcSeconds) / BASELINE.gcSeconds;
  return [
    { input, measure: 'ghc-debug’s census (stated, scaled by GC time)', result: formatSeconds(census) },
    {
      input,
      measure: 'Open',
      result: formatSeconds(seconds),
      ratio: seconds / census,
      of: 'census',
      target: 1 / 5,
    },
  ];
}
