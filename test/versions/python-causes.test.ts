import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { scratch } from '../fixtures/unpacked.ts';
import { checkHeapClaims } from '../main/analysis/findings/heap-checker.ts';
import { ALL, analysed } from '../main/engine/traces.ts';
import { dumped, installed, PYTHONS, pythonFolder } from './conda.ts';

async function traceOf(folder: string, health: string) {
  const args = [join(import.meta.dirname, 'causes.py'), health];
  const { file, truth } = await dumped(scratch().folder, join(folder, 'bin/python'), args);
  return { trace: await analysed({ file }), truth };
}

test.each(PYTHONS)('Python %s: causes, a failed task, and constants', async (version) => {
  const { trace, truth } = await traceOf(pythonFolder(version), 'faulty');
  const about = (name) => trace.findings().find(({ title }) => title.includes(name));
  expect(['Planner.eta', '.page', '.failures', '.jobs', '.events', 'drain'].map((name) => about(name)?.rule)).toEqual([
    'function-cache', 'function-cache', 'saved-exceptions', 'queue-backlog', 'queue-backlog', 'failed-task',
  ]); // prettier-ignore
  expect(about('Planner.eta').text).toMatch(/an unbounded .* on a method/);
  const source = readFileSync(join(import.meta.dirname, 'causes.py'), 'utf8').split('\n');
  expect(source[about('Planner.eta').location.line - 1]).toMatch(/@.*cache/);
  expect(about('.page').text).toMatch(/`bytes` objects.* a bounded `lru_cache` keeps\.$/);
  expect(about('.jobs').text).toContain('Nothing is waiting');
  expect([about('drain').title, about('drain').location.line]).toEqual([
    expect.stringContaining('`JSONDecodeError`'),
    truth.line,
  ]);
  checkHeapClaims(trace);

  const shown = (rows) => rows.map(({ label, preview }) => `${label}=${preview}`);
  const fieldsOf = (object) => trace.fields({ object, ...ALL }).rows;
  const exampleIn = (name) => about(name).heapClaims.find(({ claim }) => claim === 'entries').example;
  const { thread } = trace.threads(ALL).rows.find(({ label }) => label === 'patient');
  expect(shown(trace.locals(thread).rows.filter(({ frame }) => frame.name.endsWith(' patient'))).sort()).toEqual([
    'again=function patient.<locals>.<lambda>', 'shared="captured"', 'timeout=None', 'tries=3',
  ]); // prettier-ignore
  expect(shown(fieldsOf(exampleIn('Planner.eta'))).slice(1, 3)).toEqual(['owner=None', 'stops=3']);
  expect(trace.object(exampleIn('.failures')).preview).toBe('ValueError("bad frame")');
  expect(shown(fieldsOf(exampleIn('.failures')))).toContain('__traceback__=traceback check at causes.py:25');
  const { cache } = about('.page').heapClaims.find(({ claim }) => claim === 'memoized');
  const { rows } = trace.entries({ object: cache, order: 'own', ...ALL });
  expect([rows.length, rows[0].value.object.type]).toEqual([200, 'bytes']);
});

test('small views of NumPy are blamed, but not those that cover their base', async () => {
  const { trace } = await traceOf(installed('pydata', 'python=3.12', 'django', 'pandas', 'numpy'), 'faulty');
  const views = trace.findings().filter(({ rule }) => rule === 'array-views');
  expect(views.map(({ title }) => title)).toEqual([expect.stringContaining('.tails')]);
  expect(trace.object(views[0].heapClaims.at(-1).example).preview).toBe(
    'ndarray(shape=(5, 3), dtype=float64, view)',
  );
  checkHeapClaims(trace);
});

test.each(['3.12', '3.14'])('Python %s: the healthy twin is quiet', async (version) => {
  expect((await traceOf(pythonFolder(version), 'healthy')).trace.findings()).toEqual([]);
});
