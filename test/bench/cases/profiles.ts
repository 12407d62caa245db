// From a million samples to stored stacks and the table of functions, against speedscope's importer alone.
// SPEEDSCOPE names the folder of npm's speedscope package, installed anywhere outside the project.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { formatBytes } from '../../../shared/format.ts';
import { bigInputs, formatSeconds, medians, stillframe, timed, type Row } from '../harness.ts';

const INPUTS = ['samples-1m.cpuprofile', 'samples-1m-lines.txt', 'samples-1m-merged.txt'];
const SAMPLES = 1e6;

function speedscope(folder: string, file: string) {
  const startedMs = performance.now();
  const script = join(import.meta.dirname, '../speedscope-import.ts');
  const child = spawn(process.execPath, ['--max-old-space-size=8192', script, folder, file], {
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  const answer = async () => JSON.parse((await Promise.all([text(child.stdout), once(child, 'exit')]))[0]);
  return timed(child.pid!, answer, startedMs);
}

async function measure(input: string, file: string, peerFolder: string | undefined): Promise<Row[]> {
  const { seconds, bytes, peerSeconds, peerBytes } = await medians(input, async () => {
    const own = await stillframe('top', file);
    const [{ total, samples, unit }] = own.answer.profiles;
    assert.equal(unit === 'count' ? total : samples, SAMPLES);
    const peer = peerFolder ? await speedscope(peerFolder, file) : null;
    if (peer) assert.equal(total, peer.answer.total * (unit === 'count' ? 1 : 1000));
    return {
      seconds: own.seconds,
      bytes: own.totalBytes,
      peerSeconds: peer?.seconds ?? 0,
      peerBytes: peer?.totalBytes ?? 0,
    };
  });
  const against = (ratio: number, target: number) => (peerFolder ? { ratio, of: 'speedscope', target } : {});
  const peerResult = peerFolder
    ? `${formatSeconds(peerSeconds)}, ${formatBytes(peerBytes)}`
    : 'not run: set SPEEDSCOPE';
  return [
    { input, measure: 'speedscope’s importer', result: peerResult },
    { input, measure: 'Open', result: formatSeconds(seconds), ...against(seconds / peerSeconds, 1 / 5) },
    { input, measure: 'Peak memory', result: formatBytes(bytes), ...against(bytes / peerBytes, 1 / 4) },
  ];
}

export default async function profiles(): Promise<Row[]> {
  const folder = bigInputs('profiles');
  const rows: Row[] = [];
  for (const input of INPUTS)
    rows.push(...(await measure(input, join(folder, input), process.env.SPEEDSCOPE)));
  return rows;
}
