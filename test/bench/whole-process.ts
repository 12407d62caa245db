// Ours and a peer's command side by side, start-up included.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, openSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { root } from '../../bin/runtime.js';
import { formatSeconds, medians, type Row, timed } from './harness.ts';

export const STILLFRAME = [process.execPath, join(root, 'bin/stillframe.js')];

export type Cost = { seconds: number; bytes: number };

/** The output goes to a file, and must end in `whole`. Null if the program is not installed. */
export async function measure(
  what: string,
  [program, ...args]: string[],
  whole: RegExp,
): Promise<Cost | null> {
  try {
    return await medians(what, async () => {
      const folder = process.env.STILLFRAME_HOME!;
      const output = openSync(join(folder, 'output'), 'w');
      const startedMs = performance.now();
      const child = spawn(program, args, { cwd: folder, stdio: ['ignore', output, 'ignore'] });
      closeSync(output);
      const { answer, seconds, totalBytes } = await timed(child.pid!, () => once(child, 'exit'), startedMs);
      assert.equal(answer[0], 0, `${what} failed`);
      assert.match(readFileSync(join(folder, 'output')).subarray(-65536).toString(), whole, what);
      return { seconds, bytes: totalBytes };
    });
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'ENOENT') throw error;
    console.error(`${program} cannot be run, so there is no comparison with it.`);
    return null;
  }
}

export function against(
  { of, target, ...row }: Omit<Row, 'result'>,
  ours: Cost | null,
  peer: Cost | null,
): Row {
  assert.ok(ours);
  const result = formatSeconds(ours.seconds);
  if (!peer) return { ...row, result };
  return {
    ...row,
    result,
    ratio: ours.seconds / peer.seconds,
    of: `${of} (${formatSeconds(peer.seconds)})`,
    target,
  };
}
