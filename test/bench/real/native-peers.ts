// Compares the samples of a recording with perf's stacks, and their names and lines with llvm-symbolizer's.
import assert from 'node:assert/strict';
import { basename } from 'node:path';
import { runPeer, scratchFile } from '../harness.ts';

/** One frame of the machine's stack, with the calls that were inlined into it first. */
export interface Call {
  module: string | null;
  /** In the instruction that was running, so one before a return address. */
  address: number;
  frames: { function: string | null; file: string | null; line: number | null }[];
}

export function callsOf(frames: any[]): Call[] {
  const calls: Call[] = [];
  let inlined: any[] = [];
  for (const frame of frames.flatMap((each) => Array(each.repeat).fill(each))) {
    inlined.push(frame);
    if (frame.inlined) continue;
    calls.push({
      module: frame.module,
      address: Number(frame.address) - Math.sign(calls.length),
      frames: inlined,
    });
    inlined = [];
  }
  return calls;
}

/** Versions of perf give addresses in memory or in the file, which agree within a page. */
const spotOf = (module: string | null, address: number) => `${module} ${(address % 4096).toString(16)}`;

/** `script` has the fields `tid,ip,sym,dso`. Counts the equal stacks; in the rest perf must have stopped early. */
export function compareStacks(own: Call[][], script: string) {
  const theirs = script
    .trim()
    .split('\n\n')
    .map((sample) =>
      [...sample.matchAll(/^\t *(\w+) .*\((\/.+)\)$/gm)].map(([, address, path]) =>
        spotOf(basename(path), parseInt(address.slice(-3), 16)),
      ),
    );
  assert.equal(own.length, theirs.length, 'number of samples');
  return own.filter((calls, sample) => {
    const stack = calls.map(({ module, address }) => spotOf(module, address));
    assert.deepEqual(stack.slice(0, theirs[sample].length), theirs[sample], `sample ${sample}`);
    return stack.length === theirs[sample].length;
  }).length;
}

/** Gives the number of addresses compared, or null if llvm-symbolizer is not installed. */
export async function comparePlaces(calls: Call[], debugFile: string) {
  const byAddress = new Map(calls.map(({ address, frames }) => [address, frames]));
  const addresses = scratchFile('addresses', [...byAddress.keys()].join('\n'));
  const options = ['--output-style=JSON', '--functions=short', `--obj=${debugFile}`, `@${addresses}`];
  let answers: any[] = [];
  if (!(await runPeer(['llvm-symbolizer', ...options], (output) => (answers = JSON.parse(String(output))))))
    return null;
  assert.equal(answers.length, byAddress.size);
  for (const { Address, Symbol: theirs } of answers) {
    const own = byAddress.get(Number(Address))!;
    const agrees = own.length === theirs.length && own.every((frame, depth) => isSame(frame, theirs[depth]));
    assert.ok(agrees, `at ${Address}: ${JSON.stringify({ own, theirs })}`);
  }
  return answers.length;
}

/** What every spelling of a name has. Types are spelt in many ways, and `basic_ostream` may be abbreviated. */
const bare = (name: string) => /^~?(?:basic_)?(\w*)/.exec(name)![1];

const isSame = (own: Call['frames'][number], { FunctionName, FileName, Line }) =>
  (own.line ?? 0) === Line &&
  basename(own.file ?? '') === basename(FileName) &&
  !own.function?.startsWith('_Z') &&
  (own.function ?? '').includes(bare(FunctionName));
