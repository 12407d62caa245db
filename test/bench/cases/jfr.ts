// From a flight recording of javac at work to the table of functions, against `jfr view hot-methods`.
// JAVA_HOME is a JDK of release 21 or later, with its src.zip.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { ask, cached, INPUTS, medians, runPeer, scratchFile, type Trial } from '../harness.ts';
import { memoryRow, REOPENING, timeRow } from '../rows.ts';

const { JAVA_HOME } = process.env;

/** Leaves out the environment and other processes, so that the file can be passed on. */
const SETTINGS =
  'settings=profile,jdk.InitialEnvironmentVariable#enabled=false,jdk.SystemProcess#enabled=false';

function recording(input: string, seconds: number, settings: string): string {
  const file = join(INPUTS, input);
  if (existsSync(file)) return cached(file);
  assert.ok(JAVA_HOME, `${file} is missing. Set JAVA_HOME to have it made.`);
  mkdirSync(INPUTS, { recursive: true });
  const program = [
    join(import.meta.dirname, '../Compiling.java'),
    join(JAVA_HOME, 'lib/src.zip'),
    scratchFile('classes'),
    String(seconds),
  ];
  execFileSync(
    join(JAVA_HOME, 'bin/java'),
    [`-XX:StartFlightRecording:${settings},filename=${file}.partial`, ...program],
    {
      env: {},
      stdio: ['ignore', 2, 2],
    },
  );
  renameSync(`${file}.partial`, file);
  return file;
}

const againstJdk = (input: string, seconds: number, settings: string): Trial => ({
  input,
  isHeadline: true,
  async *rows() {
    const file = recording(input, seconds, settings);
    let hottest: { name: string; self: number };
    const open = () =>
      ask(
        ['top', file, '--metric', 'CPU samples', '--by', 'metric'],
        ({ profiles }) => ([hottest] = profiles[0].functions),
      );
    // The JDK counts overloads apart, so only the name is compared.
    const hasHottest = (output: Buffer) =>
      assert.ok(output.includes(`${hottest.name}(`), `${hottest.name} is hot`);
    const { first, again, peer } = await medians(async () => ({
      first: await open(),
      again: await open(),
      peer: await runPeer(
        JAVA_HOME ? [join(JAVA_HOME, 'bin/jfr'), 'view', '--width', '200', 'hot-methods', file] : null,
        hasHottest,
      ),
    }));
    yield timeRow('Open', first.seconds, ['`jfr view`', peer?.seconds, 1 / 2]);
    yield memoryRow('Peak memory', first.totalBytes, ['`jfr view`', peer?.totalBytes]);
    yield timeRow('Reopen', again.seconds, REOPENING);
  },
});

export default [
  againstJdk('javac-small.jfr', 10, SETTINGS),
  againstJdk('javac-large.jfr', 120, `${SETTINGS},jdk.ExecutionSample#period=1ms`),
] satisfies Trial[];
