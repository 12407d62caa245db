import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { scratch } from '../fixtures/unpacked.ts';
import { checkHeapClaims } from '../main/analysis/findings/heap-checker.ts';
import { everyExport } from '../main/engine/sharing/exporting.ts';
import { ALL, analysed } from '../main/engine/traces.ts';
import { dumped, installed, pythonFolder } from './conda.ts';

const script = (name: string) => join(import.meta.dirname, 'python-heap', name);
const python = (version: string) => join(pythonFolder(version), 'bin/python');

/** conda-forge's own executable has the interpreter inside it. */
function withLibpython(folder: string) {
  const lib = join(pythonFolder('3.12'), 'lib');
  const input = 'int Py_BytesMain(int, char **); int main(int n, char **a) { return Py_BytesMain(n, a); }';
  execFileSync('gcc', ['-xc', '-', '-s', '-o', 'host', `-L${lib}`, `-Wl,-rpath,${lib}`, '-lpython3.12'], {
    cwd: folder,
    input,
  });
  return join(folder, 'host');
}

async function opened(folder: string, program: string, args: string[], env = {}) {
  const { file, truth } = await dumped(folder, program, args, env);
  return { trace: await analysed({ file }), truth };
}

const countsOf = (trace) =>
  Object.fromEntries(
    trace.census({ by: 'type', sort: 'bytes', ...ALL }).rows.map((row) => [row.fullName, row.count]),
  );
const partOf = (trace, wanted: string) =>
  trace.info().memory.rows.find(({ role }) => role === wanted)?.bytes ?? 0;
const sizesIn = (trace, sizes) =>
  sizes.map(([id, type]) => [id, type, trace.object(trace.findObject(id)).bytes]);

describe.each([
  ...['3.11', '3.12', '3.13', '3.14', '3.15', '3.13t', '3.14t'].map((version) => [
    version,
    () => python(version),
    () => ({}),
  ]),
  ['3.12 as a library', withLibpython, () => ({ PYTHONHOME: pythonFolder('3.12') })],
  ['3.13 without pymalloc', () => python('3.13'), () => ({ PYTHONMALLOC: 'malloc' })],
])('Python %s', (version, program, env) => {
  let [trace, truth] = [];
  beforeAll(async () => {
    const folder = mkdtempSync(join(tmpdir(), 'stillframe-test-'));
    ({ trace, truth } = await opened(folder, program(folder), [script('depot.py')], env()));
    return () => rmSync(folder, { recursive: true });
  });

  test('has the counts and sizes that it gives itself, with its garbage apart', () => {
    const counts = countsOf(trace);
    const found = Object.keys(truth.counts).map((name) => [name, counts[`__main__.${name}`] ?? 0]);
    expect(Object.fromEntries(found)).toEqual({ ...truth.counts, Cycle: 0 });
    expect(sizesIn(trace, truth.sizes)).toEqual(truth.sizes);
    expect(partOf(trace, 'garbage') / truth.garbage).toBeCloseTo(1.05, 1);
    expect([trace.info().warnings, partOf(trace, 'unreachable')]).toEqual([[], 0]);
  });

  test.each([
    ['InLocal', /^Thread “worker secret7781” <frame> frame work mine/],
    ['InLoop', /frame work <stack>/],
    ['InCell', /module __main__ CLOSURE function .*<lambda> captured/],
    ['InGenerator', /GENERATOR generator produce pending/],
    ['InClass', /class Registry table list \[0\]/],
    ['InTraceback', /ERROR ValueError __traceback__ .* doomed/],
    ['InCache', /module __main__ cached/],
    ['InThreadLocal', /\["value"\]/],
    ['InC', /^Held by C code/],
  ])('names the way to an %s', (type, way) => {
    const { example } = trace.describe(trace.findTypes(`__main__.${type}`)[0].subject);
    const steps = trace.path({ object: example, fold: false });
    expect(
      steps
        .map(({ edge, name }) => `${edge} ${name}`)
        .join(' ')
        .trim(),
    ).toMatch(way);
  });

  test('blames holders by their names, for blocks from malloc too', () => {
    const findings = trace.findings();
    expect(findings.map(({ title }) => /`(.*)`/.exec(title)[1]).sort()).toEqual([
      'Broker.unacked',
      'Buffer.pointer',
      '__main__.SEEN',
    ]);
    const { location } = findings.find(({ title }) => title.includes('SEEN'));
    // The class itself, or before 3.13 its first method.
    expect([location.file, location.line]).toEqual([script('depot.py'), /^3\.1[12]/.test(version) ? 6 : 5]);
    checkHeapClaims(trace);
  });

  test.runIf(version === '3.13')('keeps keys, names from data and threads’ names out of exports', () => {
    const all = everyExport(trace).map(([what, bytes]) => [
      what,
      /customer-secret|set_from_data|secret7781/.test(bytes),
    ]);
    expect(all.filter(([, isLeaked]) => isLeaked)).toEqual([]);
  });
});

test.each(['3.11', '3.14', '3.14t'])(
  'Python %s in a collection has its dying objects as garbage',
  async (version) => {
    const { trace, truth } = await opened(scratch().folder, python(version), [script('collecting.py')]);
    expect(countsOf(trace)['__main__.Dying']).toBe(1);
    expect(partOf(trace, 'garbage') / truth.garbage).toBeCloseTo(1, 1);
    expect(trace.info().warnings[0].message).toMatch(/was collecting garbage/);
    expect(
      trace
        .findings()
        .map(({ rule }) => rule)
        .sort(),
    ).toEqual(['duplicates', 'uncollected-cycles']);
  },
);

test.each(['django', 'pandas'])(
  'a healthy %s process has its own counts, and no finding',
  async (library) => {
    const program = join(installed('pydata', 'python=3.12', 'django', 'pandas', 'numpy'), 'bin/python');
    const { trace, truth } = await opened(scratch().folder, program, [script('census.py'), library]);
    const counts = countsOf(trace);
    // The collector does not list every one of the first three, and counting makes a few of the next two.
    const hasMore = [
      'dict',
      'tuple',
      '_contextvars.ContextVar',
      'weakref.ReferenceType',
      'builtin_function_or_method',
    ];
    const differing = Object.entries(truth.counts).filter(([name, count]) =>
      hasMore.includes(name) ? counts[name] < count : counts[name] !== count,
    );
    expect(differing).toEqual([]);
    expect(sizesIn(trace, truth.sizes)).toEqual(truth.sizes);
    expect([trace.findings(), trace.info().warnings, partOf(trace, 'garbage')]).toEqual([[], [], 0]);
  },
);
