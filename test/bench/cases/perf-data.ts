// perf.data to a named call tree, against perf and samply.
import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { formatCount } from '../../../shared/text/format.ts';
import { bigInput, endingIn, INPUTS, medians, run, runPeer, STILLFRAME, type Trial } from '../harness.ts';
import { recordCalls } from '../record.ts';
import { peerRows, REOPENING, timeRow } from '../rows.ts';
import { openInWindow, tableShown } from '../window.ts';

const SAMPLY = process.env.SAMPLY?.split(' ') ?? ['samply'];

/** Node is a large C++ program. Here it loads TypeScript, and has it parse one of its own files some times over. */
function nodeRecording(name = 'node.perf.data', parsed = 'lib.es2025.full.d.ts', rounds = 12) {
  const file = join(INPUTS, name);
  const typescript = fileURLToPath(import.meta.resolve('typescript'));
  const load = `const ts = require(${JSON.stringify(typescript)});
    const text = require('fs').readFileSync(${JSON.stringify(join(dirname(typescript), parsed))}, 'utf8');
    for (let round = 0; round < ${rounds}; round++) ts.createSourceFile('lib.ts', text, ts.ScriptTarget.Latest);`;
  if (!existsSync(file)) recordCalls(file, process.execPath, '-e', load);
  return file;
}

function sampleCount(file: string): string {
  const ids = execFileSync('perf', ['script', '-F', 'tid', '-G', '-i', file], { maxBuffer: Infinity });
  return formatCount(ids.toString().trim().split('\n').length);
}

function trialsOf(input: string, made: () => string, name: string): Trial[] {
  async function* inTerminal() {
    const file = made();
    const { peer, samply, first, again } = await medians(async () => {
      const peer = await runPeer(['perf', 'script', '--no-inline', '-i', file], endingIn(/cpu-clock/));
      const whole = endingIn(new RegExp(` ${peer ? sampleCount(file) : '[\\d,]+'} samples[^]*${name}`));
      const open = () => run([...STILLFRAME, 'top', file, '--tree'], whole);
      const samply = await runPeer(
        [...SAMPLY, 'import', '--save-only', '-o', 'profile.json', file],
        () => {},
      );
      return { peer, samply, first: await open(), again: await open() };
    });
    yield* peerRows(first, '`perf script`', peer, 0.5, 1);
    yield timeRow('Open', first.seconds, ['`samply import`', samply?.seconds, 1]);
    yield timeRow('Reopen', again.seconds, REOPENING);
  }
  async function* inWindow() {
    yield timeRow(
      'Window: open',
      (await medians(() => openInWindow(made(), tableShown('Profile', 'Call tree')))).seconds,
    );
  }
  return [
    { input, isHeadline: true, rows: inTerminal },
    { input, rows: inWindow },
  ];
}

/** The library has the analysis of machine code from another recording of the same build. */
async function* afterAnother() {
  const [earlier, file] = [nodeRecording('node-earlier.perf.data'), nodeRecording()];
  const { peer, later } = await medians(async () => {
    const open = (own: string) => run([...STILLFRAME, 'top', own, '--tree'], endingIn(/v8::/));
    const peer = await runPeer(['perf', 'script', '--no-inline', '-i', file], endingIn(/cpu-clock/));
    await open(earlier);
    return { peer, later: await open(file) };
  });
  yield timeRow('Open, after another recording', later.seconds, ['`perf script`', peer?.seconds, 1]);
}

export default [
  ...trialsOf(
    'python.perf.data',
    () => bigInput('perf', 'python.perf.data'),
    'Py_BytesMain[^]*_PyEval_EvalFrameDefault',
  ),
  ...trialsOf('node.perf.data', nodeRecording, 'v8::'),
  { input: 'node.perf.data', rows: afterAnother },
  ...trialsOf('node-long.perf.data', () => nodeRecording('node-long.perf.data', 'lib.dom.d.ts', 40), 'v8::'),
];
