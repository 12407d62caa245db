// A dump of javac in the midst of a compilation, against the JVM's own histogram of that moment.
import assert from 'node:assert/strict';
import { execFileSync, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { sumOf } from '../commands.ts';
import { ask, INPUTS, medians, scratchFile, type Trial } from '../harness.ts';
import { costRow, REOPENING, timeRow } from '../rows.ts';
import { agreementRow, missingRow, times } from './report.ts';

const FILE = join(INPUTS, 'javac.hprof');
const HISTOGRAM = `${FILE}.txt`;
const CLASSES = 5000;
const LAST_ANALYSED = 'Service200';

const service = (n: number) => `
class Service${n}<T extends Comparable<T>> {
  record Entry(String name, int size) {}
  private final Map<T, List<Entry>> entries = new TreeMap<>();
  Map<String, Integer> sizes(Service${Math.max(n - 1, 0)}<T> other) {
    return entries.values().stream().flatMap(List::stream).filter(entry -> entry.size() > other.hashCode())
      .collect(Collectors.groupingBy(Entry::name, Collectors.summingInt(Entry::size)));
  }
}`;

async function dump() {
  const source = scratchFile(
    'Services.java',
    `import java.util.*; import java.util.stream.*;${times(CLASSES, service)}`,
  );
  // Otherwise the collector leaves gaps, which the histogram counts as arrays.
  const args = [
    '-XX:MarkSweepDeadRatio=0',
    join(import.meta.dirname, 'PausedCompiler.java'),
    source,
    LAST_ANALYSED,
  ];
  const java = spawn('java', args, {
    cwd: dirname(source),
    env: { PATH: process.env.PATH },
    stdio: ['ignore', 'pipe', 2],
  });
  const ended = once(java, 'exit');
  const jmap = (option: string) => execFileSync('jmap', [option, String(java.pid)]);
  try {
    await Promise.race([once(java.stdout!, 'data'), ended]);
    mkdirSync(INPUTS, { recursive: true });
    rmSync(FILE, { force: true });
    // The first collection sets the JVM's cleaners to work.
    jmap('-histo:live');
    jmap(`-dump:live,file=${FILE}`);
    writeFileSync(HISTOGRAM, jmap('-histo:live'));
  } finally {
    java.kill();
    await ended;
  }
}

type Total = { count: number; bytes: number };

/** By name, since several loaders may have a class of one name. */
function totalsOf(rows: (Total & { name: string })[]) {
  const totals = new Map<string, Total>();
  for (const { name, count, bytes } of rows) {
    const before = totals.get(name) ?? { count: 0, bytes: 0 };
    totals.set(name, { count: before.count + count, bytes: before.bytes + bytes });
  }
  return totals;
}

const PRIMITIVES = {
  Z: 'boolean',
  B: 'byte',
  C: 'char',
  S: 'short',
  I: 'int',
  J: 'long',
  F: 'float',
  D: 'double',
};

/** From the JVM's `[[I` to `int[][]`. */
const spelt = (name: string) =>
  name.replace(
    /^(\[+)(?:L(.+);|(.))$/,
    (_, depth, type, letter) => (type ?? PRIMITIVES[letter]) + '[]'.repeat(depth.length),
  );

const histogramOf = (text: string) =>
  totalsOf(
    [...text.matchAll(/^ *\d+: +(\d+) +(\d+) +(\S+)/gm)].map(([, count, bytes, name]) => ({
      name: spelt(name).replace('/0x', '+0x'),
      count: Number(count),
      bytes: Number(bytes),
    })),
  );

/**
 * The compiler's own classes must agree. A dump omits the fields of `Class` objects and those that the JVM adds, so
 * some of the JDK's have fewer objects or bytes; and sizes are Eclipse MAT's, which packs fields less tightly.
 */
function checkCompiler(own: Map<string, Total>, theirs: Map<string, Total>) {
  const names = [...theirs.keys()].filter((name) => name.startsWith('com.sun.tools.javac.'));
  assert.ok(names.includes('com.sun.tools.javac.tree.JCTree$JCLambda'));
  for (const name of names) assert.equal(own.get(name)?.count, theirs.get(name)!.count, `count of ${name}`);
  const [bytes, expected] = [own, theirs].map((totals) =>
    sumOf(
      names.map((name) => totals.get(name)),
      'bytes',
    ),
  );
  assert.ok(Math.abs(bytes / expected - 1) < 0.01, `${bytes} bytes for ${expected}`);
}

export const javacTrial: Trial = {
  input: 'javac.hprof',
  async *rows() {
    if (!existsSync(HISTOGRAM)) {
      if (spawnSync('jmap', ['-h']).error) return yield missingRow('A JDK');
      await dump();
    }
    const theirs = histogramOf(readFileSync(HISTOGRAM, 'utf8'));
    let own = new Map<string, Total>();
    const open = () =>
      ask(['heap', FILE, '--limit', '0'], ({ rows, warnings }) => {
        assert.deepEqual(warnings, []);
        checkCompiler((own = totalsOf(rows)), theirs);
      });
    const { first, again } = await medians(async () => ({ first: await open(), again: await open() }));
    yield costRow('Open', first);
    yield timeRow('Reopen', again.seconds, REOPENING);
    const same = [...theirs].filter(([name, total]) => isDeepStrictEqual(own.get(name), total));
    yield agreementRow('Classes with the count and bytes of `jmap -histo:live`', same.length, theirs.size);
    const [bytes, expected] = [own, theirs].map((totals) => sumOf([...totals.values()], 'bytes'));
    yield agreementRow('Bytes, of jmap’s', bytes, expected);
  },
};
