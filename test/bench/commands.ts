// Every command on a heap or a profile, with a check of its answer. Each gives its time and memory.
import assert from 'node:assert/strict';
import { readFileSync, statSync } from 'node:fs';
import { ask, scratchFile, stillframe } from './harness.ts';
import type { Cost } from './rows.ts';

export type Commands = Record<string, () => Promise<Cost>>;

export const sumOf = (rows: any[], field: string): number => rows.reduce((sum, row) => sum + row[field], 0);

export const hasCount = (type: string, count: number) => (answer: any) => {
  const row = answer.rows.find(({ name }) => name === type);
  assert.equal(row?.count, count, `count of ${type}`);
  assert.ok(row.retained >= row.bytes, `retained size of ${type}`);
};

/** The first profile of each thread is all that the benchmark's files have. */
export const weighs = (total: number) => (answer: any) =>
  assert.equal(sumOf(answer.profiles, 'total'), total);

const isUnchanged = ({ rows }) => assert.ok(rows.every(({ before, after }) => before === after));

export function exported(input: string[], extension: string, check: (file: string) => unknown) {
  const output = scratchFile(`exported${extension}`);
  return ask(['export', ...input, '-o', output], () => check(output));
}

const holding = (text: string) => (file: string) =>
  assert.ok(readFileSync(file).includes(text), `${text} is in ${file}`);

/** `input` is a file and its options. It has `count` objects of `type`. */
export function heapCommands(input: string[], type: string, count: number): Commands {
  const on = (command: string[], check: (answer: any) => unknown) => () => ask([...command, ...input], check);
  const addsUp = ({ rows, bytes }) => assert.equal(sumOf(rows, 'bytes'), bytes);
  const grouped = (by: string) => on(['heap', '--by', by, '--limit', '0'], addsUp);
  const exe = input.slice(1);
  let id: string;
  return {
    stacks: on(['stacks'], ({ threads }) => assert.ok(threads.some(({ kind }) => kind === 'haskell'))),
    modules: on(['modules'], ({ modules }) => assert.ok(modules.length > 0)),
    heap: on(['heap', '--limit', '0'], hasCount(type, count)),
    'heap --by source': grouped('source'),
    objects: on(['objects', '--type', type], ({ objects }) => {
      assert.equal(objects[0].type, type);
      id = objects[0].id;
    }),
    retainers: on(['retainers', '--type', type], ({ paths }) => assert.equal(paths[0].at(-1).type, type)),
    inspect: () =>
      ask(['inspect', input[0], id, ...exe], (answer) => assert.ok(JSON.stringify(answer).includes(type))),
    summary: on(['summary'], ({ format }) => assert.equal(format, 'elf-core')),
    'heap --by retainer-set': grouped('retainer-set'),
    diff: on(['diff', input[0]], isUnchanged),
    'sql, every object': () =>
      ask(['sql', ...input, `SELECT count(*) FROM objects WHERE type = '${type}'`], ({ rows }) =>
        assert.deepEqual(rows, [[count]]),
      ),
    'note add': () => ask(['note', 'add', ...input, 'Why so many?', '--author', 'bench'], () => {}),
    'note list': on(['note', 'list'], ({ notes }) => assert.equal(notes[0].text, 'Why so many?')),
    'export .html': () => exported(input, '.html', holding('</script>')),
    'export .svg': () => exported(input, '.svg', holding('</svg>')),
    'export .csv': () => exported(input, '.csv', holding(type)),
    library: () => ask(['library'], ({ entries }) => assert.ok(entries.length > 0)),
  };
}

/** Exports a whole heap, and opens the export as its recipient would. */
export async function shareHeap(input: string[], type: string, count: number) {
  let file = '';
  const writing = await exported(input, '.stillframe', (written) => (file = written));
  const opening = await ask(['heap', file, '--limit', '0'], hasCount(type, count));
  return { writing, opening, fileBytes: statSync(file).size };
}

/** The samples of `file` weigh `total`. */
export function profileCommands(file: string, total: number): Commands {
  const readBack = (extension: string) => () =>
    exported([file], extension, async (written) => weighs(total)((await stillframe('top', written)).answer));
  return {
    top: () => ask(['top', file], weighs(total)),
    'top --tree': () => ask(['top', file, '--tree'], weighs(total)),
    'diff of profiles': () => ask(['diff', file, file], isUnchanged),
    'sql, every sample': () =>
      ask(['sql', file, 'SELECT sum(weight) FROM samples'], ({ rows }) => assert.deepEqual(rows, [[total]])),
    'export .folded': readBack('.folded'),
    'export .speedscope.json': readBack('.speedscope.json'),
    'export .pb.gz': readBack('.pb.gz'),
  };
}

/** One after another, so each finds the stages that those before it have stored. */
export async function runAll(
  commands: Commands,
  before: (name: string) => void = () => {},
): Promise<Record<string, Cost>> {
  const costs: Record<string, Cost> = {};
  for (const [name, command] of Object.entries(commands)) {
    before(name);
    costs[name] = await command();
  }
  return costs;
}
