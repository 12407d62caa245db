// A snapshot of TypeScript's compiler as it checks this project, against Chrome DevTools' engine.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { root } from '../../../bin/runtime.js';
import { ask, asJson, INPUTS, medians, runPeer, type Trial } from '../harness.ts';
import { peerRows, REOPENING, timeRow } from '../rows.ts';
import { agreementRow } from './report.ts';

const { DEVTOOLS } = process.env;
const FILE = join(INPUTS, 'tsc.heapsnapshot');

/** The checker asks now and then whether it should stop, which gives a moment in the midst of its work. */
const CHECK = `
  const ts = require('typescript');
  const program = ts.createProgram(['main/cli/main.ts'], { module: ts.ModuleKind.NodeNext, strict: true, types: ['node'] });
  const files = program.getSourceFiles().filter((file) => !file.isDeclarationFile);
  let isLate = false;
  const isCancellationRequested = () => isLate && (v8.writeHeapSnapshot(process.argv[1]), process.exit());
  const token = { isCancellationRequested, throwIfCancellationRequested: isCancellationRequested };
  files.forEach((file, index) => ((isLate = index > 0.9 * files.length), program.getSemanticDiagnostics(file, token)));`;

const linesOf = (rows: any[]) =>
  rows.map(({ name, count, bytes, retained }) => [name, count, bytes, retained].join(' | ')).sort();

export const typeScriptTrial: Trial = {
  input: 'tsc.heapsnapshot',
  async *rows() {
    mkdirSync(INPUTS, { recursive: true });
    if (!existsSync(FILE)) execFileSync(process.execPath, ['-e', CHECK, FILE], { cwd: root, env: {} });
    let [own, theirs]: string[][] = [];
    const open = () =>
      ask(['heap', FILE, '--limit', '0'], ({ rows, warnings }) => {
        assert.deepEqual(warnings, []);
        assert.ok(rows.some(({ name }) => name === 'NodeObject'));
        own = linesOf(rows);
      });
    const { first, again, peer } = await medians(async () => ({
      first: await open(),
      again: await open(),
      peer: await runPeer(
        DEVTOOLS
          ? [process.execPath, join(import.meta.dirname, 'devtools-classes.ts'), DEVTOOLS, FILE]
          : null,
        asJson(({ rows }) => assert.deepEqual(own, (theirs = linesOf(rows)))),
      ),
    }));
    yield* peerRows(first, 'DevTools', peer, 1 / 4, 0.4);
    yield timeRow('Reopen', again.seconds, REOPENING);
    if (peer)
      yield agreementRow('Classes with DevTools’ count, size and retained size', own.length, theirs.length);
  },
};
