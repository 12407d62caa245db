// Every command on a small file with an empty library, against a bare Node; and the window's first picture.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { launch, SAMPLE } from '../../e2e/window.ts';
import { ghcFixture } from '../../fixtures/ghc.ts';
import { type Commands, heapCommands, profileCommands, runAll } from '../commands.ts';
import { ask, medians, run, scratchFile, type Trial } from '../harness.ts';
import { costRow, REOPENING, timeRow } from '../rows.ts';
import { appears } from '../window.ts';
import { collapsed, hp } from '../written.ts';

const SAMPLES = 1000;

/** The least of a few, so that no ratio gains from a slow one. */
async function bareNodeSeconds() {
  const seconds: number[] = [];
  while (seconds.length < 5) seconds.push((await run([process.execPath, '-e', '0'], () => {})).seconds);
  return Math.min(...seconds);
}

function smallCommands(): Commands {
  const { request, expected } = ghcFixture('zoo');
  const [{ constructor, count }] = expected.markers;
  const log = scratchFile('small.hp', hp(100));
  return {
    ...heapCommands([request.file, '--exe', request.exe], constructor, count),
    ...profileCommands(scratchFile('small.folded', collapsed(SAMPLES)), SAMPLES),
    timeline: () => ask(['timeline', log], ({ heap }) => assert.equal(heap.length, 100)),
  };
}

/** `library` lists what the others stored. */
function forgetAnalyses(command: string) {
  if (command !== 'library')
    rmSync(join(process.env.STILLFRAME_HOME!, 'traces'), { recursive: true, force: true });
}

/** From starting the program until the page shows a text. */
async function pictureSeconds(text: string, ...args: string[]) {
  const startedMs = performance.now();
  const { app, page } = await launch({ args });
  try {
    await appears(page.getByText(text, { exact: true }));
    return (performance.now() - startedMs) / 1000;
  } finally {
    await app.close();
  }
}

export default [
  {
    input: 'Small files',
    isHeadline: true,
    async *rows() {
      const commands = smallCommands();
      // The very first run of an installation also fills Node's compile cache.
      await medians(() => runAll({ heap: commands.heap, top: commands.top }));
      const { bare, first, again } = await medians(async () => ({
        bare: await bareNodeSeconds(),
        first: await runAll(commands, forgetAnalyses),
        again: await commands.summary().then(commands.summary),
      }));
      for (const [name, cost] of Object.entries({ ...first, 'summary, again': again }))
        yield costRow(`\`${name}\``, cost, ['`node -e 0`', bare, 5]);
    },
  },
  {
    input: 'No file, then the sample',
    isHeadline: true,
    async *rows() {
      const { empty, again } = await medians(async () => {
        await pictureSeconds('Deadlock', SAMPLE);
        return {
          empty: await pictureSeconds('Open the sample'),
          again: await pictureSeconds('Deadlock', SAMPLE),
        };
      });
      yield timeRow('Window: start to first picture', empty, REOPENING);
      yield timeRow('Window: start to stored findings', again);
    },
  },
  {
    input: 'A running `sleep`',
    async *rows() {
      const sleeper = spawn('sleep', ['600']);
      const capture = () => {
        const folder = join(process.env.STILLFRAME_HOME!, 'capture');
        return ask(['capture', String(sleeper.pid), '-o', folder], ({ format }) =>
          assert.equal(format, 'elf-core'),
        );
      };
      yield costRow('`capture`, gcore included', await medians(capture).finally(() => sleeper.kill()));
    },
  },
] satisfies Trial[];
