// Cores of pandoc, ShellCheck and GHC at work, against their runtimes' own census of that very moment.
import assert from 'node:assert/strict';
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import {
  closeSync,
  existsSync,
  mkdirSync,
  openSync,
  readdirSync,
  readFileSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { root } from '../../../bin/runtime.js';
import { formatCount } from '../../../shared/text/format.ts';
import { ask, INPUTS, medians, type Trial } from '../harness.ts';
import { memoryRow, REOPENING, timeRow } from '../rows.ts';
import { DEBIAN, inDebian, isInDebian, withFolder } from './debian.ts';
import { agreementRow, missingRow, times } from './report.ts';

interface Program {
  name: string;
  /** The file that it is given after `options`. */
  source: string;
  text(): string;
  options: string[];
  /** Whether it takes `+RTS -hT`. */
  hasCensus: boolean;
  /** It is dumped at the first census, or else major collection, after it has grown this large. */
  residentBytes: number;
}

interface Truth {
  /** From `+RTS -S`. */
  liveBytes: number;
  /** From `+RTS -hT`. */
  bytesByType: Record<string, number> | null;
}

const textOf = (folder: string, names = readdirSync(folder).filter((name) => name.endsWith('.md'))) =>
  names.map((name) => readFileSync(join(folder, name), 'utf8')).join('\n');

const record = (n: number) => `
data R${n} = A${n} { name${n} :: String, parts${n} :: M.Map Int [R${Math.max(n - 1, 0)}] } | B${n} Double (Maybe R${n})
  deriving (Eq, Ord, Show, Read, Data, Generic)`;

const PROGRAMS: Program[] = [
  {
    name: 'pandoc',
    source: 'manual.md',
    text: () => textOf(join(root, 'docs')).repeat(20),
    options: ['-f', 'gfm', '-t', 'latex', '-o', 'manual.tex'],
    hasCensus: true,
    residentBytes: 250e6,
  },
  {
    name: 'shellcheck',
    source: 'scripts.sh',
    text: () => textOf(join(DEBIAN, 'usr/bin'), ['ldd', 'tzselect', 'zgrep', 'zdiff']).repeat(8),
    options: ['--shell=bash'],
    hasCensus: false,
    residentBytes: 120e6,
  },
  {
    name: 'ghc',
    source: 'Records.hs',
    text: () =>
      `module Records where\nimport Data.Data\nimport GHC.Generics\nimport qualified Data.Map as M${times(400, record)}`,
    options: ['-v0', '-O', '-c'],
    hasCensus: true,
    residentBytes: 350e6,
  },
];

/** Has gdb run on until a write has ended that held `text` at `offset`. The registers are x86-64's. */
const untilWritten = (text: string, offset: string) => [
  `condition 1 $rax >= 8 && *(long *)($rsi + ${offset}) == ${Buffer.from(text).readBigUInt64LE()}`,
  'continue',
];

/** The runtime reports a major collection, after its census if there is one, before the program goes on. */
const dumpAfterCollection = (core: string, hasCensus: boolean) => [
  'catch syscall write',
  ...(hasCensus ? untilWritten('BEGIN_SA', '0') : []),
  ...untilWritten('en:  1)\n', '$rax - 8'),
  `gcore ${core}`,
  'kill',
];

const residentBytesOf = (pid: number) =>
  1024 * Number(/VmRSS:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))?.[1] ?? 0);

function lastCensus(profile: string) {
  const bytesByType: Record<string, number> = {};
  for (const [, type, bytes] of profile
    .split('BEGIN_SAMPLE')
    .at(-1)!
    .matchAll(/^(.+)\t(\d+)$/gm))
    bytesByType[type] = (bytesByType[type] ?? 0) + Number(bytes);
  return bytesByType;
}

async function dump(
  { name, source, options, hasCensus, residentBytes }: Program,
  folder: string,
  core: string,
) {
  const runtime = ['+RTS', '-S', ...(hasCensus ? ['-hT', '-i2', '-pocensus'] : [])];
  const [program, ...args] = inDebian(folder, name, ...options, source, ...runtime);
  const log = openSync(join(folder, 'collections'), 'w');
  const child = spawn(program, args, { stdio: ['ignore', 'ignore', log] });
  closeSync(log);
  const ended = once(child, 'exit');
  try {
    while (residentBytesOf(child.pid!) < residentBytes) {
      await setTimeout(20);
      assert.equal(child.exitCode, null, `${name} ended before it was dumped`);
    }
    const commands = [
      `set sysroot ${DEBIAN}`,
      `attach ${child.pid}`,
      ...dumpAfterCollection(core, hasCensus),
    ].flatMap((command) => ['-ex', command]);
    execFileSync('gdb', ['-batch', '-nx', '-readnever', ...commands], { stdio: 'pipe' });
  } finally {
    child.kill('SIGKILL');
    await ended;
  }
  const read = (file: string) => readFileSync(join(folder, file), 'utf8').trim();
  const [, , live] = read('collections').split('\n').at(-1)!.trim().split(/ +/);
  const truth: Truth = {
    liveBytes: Number(live),
    bytesByType: hasCensus ? lastCensus(read('census.hp')) : null,
  };
  writeFileSync(`${core}.json`, JSON.stringify(truth));
}

/** A census skips most small pinned arrays, while the live figure counts their blocks whole. */
function checkHeap({ rows, bytes, warnings }, { liveBytes, bytesByType }: Truth) {
  const own = Object.fromEntries(rows.map((row) => [row.name, row.bytes]));
  assert.match(warnings.join('\n'), /^The program was built without -finfo-table-map.*$/);
  if (bytesByType) assert.deepEqual({ ...own, ARR_WORDS: 0 }, { ...bytesByType, ARR_WORDS: 0 });
  assert.ok(bytes <= liveBytes && bytes > 0.98 * liveBytes, `${bytes} of ${liveBytes} live bytes`);
}

const trialOf = (program: Program): Trial => ({
  input: `${program.name}.core`,
  async *rows() {
    if (!isInDebian(`usr/bin/${program.name}`)) return yield missingRow(program.name);
    const core = join(INPUTS, `${program.name}.core`);
    mkdirSync(INPUTS, { recursive: true });
    if (!existsSync(`${core}.json`))
      await withFolder(program.source, program.text(), (folder) => dump(program, folder, core));
    const truth: Truth = JSON.parse(readFileSync(`${core}.json`, 'utf8'));
    let heap: any;
    const open = () => ask(['heap', core, '--limit', '0'], (answer) => checkHeap((heap = answer), truth));
    const { first, again } = await medians(async () => ({ first: await open(), again: await open() }));
    yield timeRow(`Open ${formatCount(heap.objects)} closures`, first.seconds);
    yield memoryRow('Peak memory', first.totalBytes, ['live bytes', truth.liveBytes]);
    yield timeRow('Reopen', again.seconds, REOPENING);
    yield agreementRow('Live bytes, of those of `+RTS -S`', heap.bytes, truth.liveBytes);
    if (!truth.bytesByType) return;
    const same = heap.rows.filter(({ name, bytes }) => truth.bytesByType![name] === bytes);
    yield agreementRow('Types with the bytes of `+RTS -hT`', same.length, heap.rows.length);
  },
});

export const haskellTrials = PROGRAMS.map(trialOf);
