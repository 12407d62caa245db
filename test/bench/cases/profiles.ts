// From a million samples to stored stacks and the table of functions, against speedscope's importer alone.
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { profileCommands, runAll } from '../commands.ts';
import { ask, asJson, bigInput, medians, runPeer, type Trial } from '../harness.ts';
import { costRow, peerRows, REOPENING, timeRow } from '../rows.ts';

const { SPEEDSCOPE } = process.env;
const PEER = [
  process.execPath,
  '--max-old-space-size=8192',
  join(import.meta.dirname, '../speedscope-import.ts'),
];
const SAMPLES = 1e6;
const MERGED = 'samples-1m-merged.txt';

const againstSpeedscope = (input: string): Trial => ({
  input,
  isHeadline: true,
  async *rows() {
    const file = bigInput('profiles', input);
    let weight: number;
    const open = () =>
      ask(['top', file], ({ profiles: [{ total, samples, unit }] }) => {
        assert.equal(unit === 'count' ? total : samples, SAMPLES);
        // speedscope's times are in microseconds.
        weight = unit === 'count' ? total : total / 1000;
      });
    const { first, again, peer } = await medians(async () => ({
      first: await open(),
      again: await open(),
      peer: await runPeer(
        SPEEDSCOPE ? [...PEER, SPEEDSCOPE, file] : null,
        asJson(({ total }) => assert.equal(weight, total)),
      ),
    }));
    yield* peerRows(first, 'speedscope', peer, 1 / 5, 1 / 4);
    yield timeRow('Reopen', again.seconds, REOPENING);
  },
});

export default [
  ...['samples-1m.cpuprofile', 'samples-1m-lines.txt', MERGED].map(againstSpeedscope),
  {
    input: MERGED,
    async *rows() {
      const costs = await medians(() => runAll(profileCommands(bigInput('profiles', MERGED), SAMPLES)));
      for (const [name, cost] of Object.entries(costs)) yield costRow(`\`${name}\``, cost);
    },
  },
] satisfies Trial[];
