// What a large source map adds to opening a profile and a heap snapshot. The bundle is real: TypeScript's and
// Svelte's compilers and ESLint, minified, while they work on this project.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'vite';
import { root } from '../../../bin/runtime.js';
import { formatBytes } from '../../../shared/text/format.ts';
import { ask, cached, INPUTS, medians, type Trial } from '../harness.ts';
import { costRow, REOPENING, timeRow, type Yardstick } from '../rows.ts';

/** The recordings are apart from the build, so that its map is found only with `--source`. */
const [BUILD, RECORDINGS] = ['build', 'recordings'].map((name) => join(INPUTS, 'source-maps', name));
const ADDED: Yardstick = ['the limit', 1, 1];

const PROGRAM = `
  import { readFileSync } from 'node:fs';
  import { writeHeapSnapshot } from 'node:v8';
  import { Linter } from '${root}/node_modules/eslint/lib/universal.js';
  import { compile } from '${root}/node_modules/svelte/src/compiler/index.js';
  import ts from '${root}/node_modules/typescript/lib/typescript.js';
  const options = { module: ts.ModuleKind.NodeNext, strict: true, types: [], lib: ['lib.es2024.d.ts'] };
  const host = { ...ts.createCompilerHost(options), getDefaultLibLocation: () => 'node_modules/typescript/lib' };
  const check = (program) => program.getRootFileNames().map((name) => program.getSourceFile(name))
    .filter((file) => program.getSemanticDiagnostics(file));
  globalThis.kept = check(ts.createProgram(ts.sys.readDirectory('shared', ['.ts']), options, host));
  for (const file of ts.sys.readDirectory('renderer', ['.svelte']).slice(0, 30))
    new Linter().verify(compile(readFileSync(file, 'utf8'), {}).js.code, { rules: { 'no-unused-vars': 2 } });
  writeHeapSnapshot(process.argv[2]);`;

async function makeInputs() {
  if (existsSync(join(RECORDINGS, 'app.cpuprofile'))) return;
  for (const folder of [BUILD, RECORDINGS]) mkdirSync(folder, { recursive: true });
  writeFileSync(join(BUILD, 'main.js'), PROGRAM);
  await build({
    configFile: false,
    logLevel: 'error',
    ssr: { noExternal: true },
    build: {
      ssr: join(BUILD, 'main.js'),
      outDir: BUILD,
      emptyOutDir: false,
      minify: true,
      sourcemap: true,
      rolldownOptions: { output: { format: 'cjs', entryFileNames: 'app.cjs' } },
    },
  });
  const profiling = ['--cpu-prof', `--cpu-prof-dir=${RECORDINGS}`, '--cpu-prof-name=app.cpuprofile'];
  const args = [...profiling, join(BUILD, 'app.cjs'), join(RECORDINGS, 'app.heapsnapshot')];
  execFileSync(process.execPath, args, { cwd: root, env: {} });
}

const trialOf = (name: string, command: string, rowsOf: (answer: any) => any[], expected: string): Trial => ({
  input: `Minified compilers, ${name}`,
  async *rows() {
    await makeInputs();
    const mapBytes = statSync(cached(join(BUILD, 'app.cjs.map'))).size;
    const args = [command, cached(join(RECORDINGS, name)), '--limit', '100'];
    const isNamed = (answer: any) => rowsOf(answer).some((row) => row.name === expected);
    const mapped = () =>
      ask([...args, '--source', BUILD], (answer) => {
        assert.deepEqual(answer.warnings, []);
        assert.ok(isNamed(answer));
      });
    const bare = await medians(() => ask(args, (answer) => assert.ok(!isNamed(answer))));
    const { first, again } = await medians(async () => ({ first: await mapped(), again: await mapped() }));
    yield costRow('Open without its map', bare);
    yield costRow('Open', first);
    yield timeRow(`Added by a map of ${formatBytes(mapBytes)}`, first.seconds - bare.seconds, ADDED);
    yield timeRow('Reopen', again.seconds, REOPENING);
  },
});

export default [
  trialOf('app.cpuprofile', 'top', ({ profiles }) => profiles[0].functions, 'scan'),
  trialOf('app.heapsnapshot', 'heap', ({ rows }) => rows, 'NodeObject'),
];
