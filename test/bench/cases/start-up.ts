// Every command on a small file with an empty library, against a bare Node; and the window's first picture.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { chromium } from 'playwright-core';
import { commandLine, launch, SAMPLE } from '../../e2e/window.ts';
import { ghcFixture } from '../../fixtures/ghc.ts';
import { type Commands, heapCommands, profileCommands, runAll } from '../commands.ts';
import { ask, asJson, medians, run, runPeer, scratchFile, type Trial } from '../harness.ts';
import { costRow, REOPENING, timeRow, type Yardstick } from '../rows.ts';
import { appears } from '../window.ts';
import { collapsed, hp } from '../written.ts';

/** The `stillframe` command of a package. */
const { PACKAGED } = process.env;

const SAMPLES = 1000;
const ATTACH_AFTER_MS = 2500;

/** The least of a few, so that no ratio gains from a slow one. */
async function bareNodeSeconds() {
  const seconds: number[] = [];
  while (seconds.length < 5) seconds.push((await run([process.execPath, '-e', '0'], () => {})).seconds);
  return Math.min(...seconds);
}

function coreCommands(): Commands {
  const { request, expected } = ghcFixture('zoo');
  const [{ constructor, count }] = expected.markers;
  return heapCommands([request.file, '--exe', request.exe], constructor, count);
}

function textCommands(): Commands {
  const log = scratchFile('small.hp', hp(100));
  return {
    ...profileCommands(scratchFile('small.folded', collapsed(SAMPLES)), SAMPLES),
    timeline: () => ask(['timeline', log], ({ heap }) => assert.equal(heap.length, 100)),
  };
}

/** `library` lists what the others stored. */
function forgetAnalyses(command: string) {
  if (command !== 'library')
    rmSync(join(process.env.STILLFRAME_HOME!, 'traces'), { recursive: true, force: true });
}

/** From starting the program until the page shows a text. Playwright holds the program back while it attaches. */
async function shownSeconds(text: string, ...args: string[]) {
  const startedMs = performance.now();
  const { app, page } = await launch({ args });
  try {
    await appears(page.getByText(text, { exact: true }));
    return (performance.now() - startedMs) / 1000;
  } finally {
    await app.close();
  }
}

/** From starting the program to its first painted text, by the page's own record. Nothing attaches until afterwards. */
async function firstPaintSeconds() {
  const { executablePath, args } = commandLine({ args: ['--remote-debugging-port=0'] });
  const startedMs = Date.now();
  const app = spawn(executablePath, args, { stdio: ['ignore', 'ignore', 'pipe'] });
  const exited = once(app, 'exit');
  try {
    for await (const line of createInterface(app.stderr)) {
      const address = /^DevTools listening on (\S+)/.exec(line)?.[1];
      if (!address) continue;
      await sleep(ATTACH_AFTER_MS);
      const [page] = (await chromium.connectOverCDP(address)).contexts()[0].pages();
      await appears(page.getByText('Open the sample', { exact: true }));
      const paintedMs = await page.evaluate(
        () => performance.timeOrigin + performance.getEntriesByName('first-contentful-paint')[0].startTime,
      );
      return (paintedMs - startedMs) / 1000;
    }
    throw new Error('The window did not start.');
  } finally {
    app.kill();
    await exited;
  }
}

/** `repeated` names the command that is also timed with its analysis stored. */
const againstNode = (input: string, make: () => Commands, repeated: string): Trial => ({
  input,
  isHeadline: true,
  async *rows() {
    const commands = make();
    const { bare, again, first } = await medians(async () => ({
      bare: await bareNodeSeconds(),
      // This also fills Node's compile cache, as the first run of an installation does.
      again: await commands[repeated]().then(commands[repeated]),
      first: await runAll(commands, forgetAnalyses),
    }));
    const yardstick: Yardstick = ['`node -e 0`', bare, 4];
    for (const [name, cost] of Object.entries(first)) yield costRow(`\`${name}\``, cost, yardstick);
    yield costRow(`\`${repeated}\`, again`, again, yardstick);
  },
});

export default [
  againstNode('Small profiles', textCommands, 'top'),
  againstNode('GHC core with 2 MB live', coreCommands, 'summary'),
  {
    input: 'GHC core with 2 MB live, packaged',
    async *rows() {
      const { file, exe } = ghcFixture('zoo').request;
      const args = ['summary', file, '--exe', exe];
      const isCore = ({ format }) => assert.equal(format, 'elf-core');
      const packaged = () => runPeer(PACKAGED ? [PACKAGED, ...args, '--json'] : null, asJson(isCore));
      const own = await medians(() => ask(args, isCore));
      const other = await medians(async () => ({ cost: await packaged() }));
      yield other.cost
        ? costRow('`summary`', other.cost, ['the same on Node', own.seconds, 1])
        : { measure: '`summary`', result: '', of: 'The package is not installed' };
    },
  },
  {
    input: 'No file, then the sample',
    isHeadline: true,
    async *rows() {
      const { empty, again } = await medians(async () => {
        await shownSeconds('Deadlock', SAMPLE);
        return {
          empty: await firstPaintSeconds(),
          again: await shownSeconds('Deadlock', SAMPLE),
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
