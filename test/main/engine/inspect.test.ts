import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, it } from 'vitest';
import { ghcFixture } from '../../fixtures/ghc.ts';
import { ALL, analysed, analysedFixture, threadLabelled } from './traces.ts';

const exampleOf = (trace, type) => trace.describe(trace.findTypes(type)[0].subject).example;

function shown({ type, value, size }) {
  if (size) return `${type === 'List' ? 'list' : type} of ${size.toLocaleString('en-GB')}`;
  if (type === 'Char') return `'${value}'`;
  return /String|Text/.test(type) ? `"${value}"` : value;
}

describe('fields', () => {
  it('shows every value of a record, constants included', async () => {
    const { trace, expected } = await analysedFixture('faults/values');
    const { rows } = trace.fields({ ...ALL, object: exampleOf(trace, 'main:Values.Values') });
    expect(rows.map(({ preview }) => preview)).toEqual(expected.fields.map(shown));
    expect(rows.map(({ label }) => label)).toEqual(expected.fields.map((_, index) => `pointer ${index + 1}`));
    expect(rows.find(({ preview }) => preview === 'Nothing').object).toBeNull();
  });

  it('falls back on the stored references when the dump has gone', async () => {
    const { request, expected } = ghcFixture('faults/values');
    const file = path.join(process.env.STILLFRAME_HOME, 'moved.core');
    fs.copyFileSync(request.file, file);
    fs.appendFileSync(file, 'another file');
    const trace = await analysed({ ...request, file });
    fs.rmSync(file);
    const object = exampleOf(trace, 'main:Values.Values');
    expect(trace.object(object)).toMatchObject({
      preview: null,
      note: expect.stringMatching(/no such file/),
    });
    const { rows, total } = trace.fields({ ...ALL, object });
    expect(rows[0]).toMatchObject({ label: 'pointer 1', object: { name: 'Int' }, preview: null });
    expect(total).toBeLessThan(expected.fields.length);
  });

  it.each(['zoo', 'profiled', 'mid-gc'])('agrees with referrers in %s', async (name) => {
    const { trace } = await analysedFixture(name);
    for (const { subject } of trace.census({ ...ALL, by: 'type', sort: 'bytes' }).rows) {
      const object = trace.describe(subject).example;
      const referrers = trace.referrers({ object, offset: 0, limit: 4 }).rows;
      expect(referrers.length).toBeGreaterThan(0);
      const distances = referrers.map((row) => trace.path({ object: row.object.object, fold: false }).length);
      expect(distances).toEqual(distances.toSorted((a, b) => a - b));
      for (const { label, object: from } of referrers) {
        const { rows } = trace.fields({ ...ALL, object: from.object });
        expect(rows.some((row) => row.label === label && row.object?.object === object)).toBe(true);
      }
    }
  });

  it('pages through an array', async () => {
    const { trace } = await analysedFixture('zoo');
    const [{ object: array }] = trace.referrers({ ...ALL, object: exampleOf(trace, 'InBigArray') }).rows;
    const { rows } = trace.fields({ object: array.object, offset: 100, limit: 2 });
    expect(rows.map((row) => [row.label, row.preview, row.object.name])).toEqual([
      ['[100]', 'InBigArray <word: 101>', 'InBigArray'],
      ['[101]', 'InBigArray <word: 102>', 'InBigArray'],
    ]);
    expect(trace.fields({ object: array.object, offset: 1e6, limit: 2 }).rows).toEqual([]);
  });
});

describe('search', () => {
  it('finds addresses, types, modules, lines, functions and threads', async () => {
    const { trace, expected } = await analysedFixture('faults/thunk-chain');
    const search = (text) => trace.search({ text, limit: 20 });
    const [atLine] = search(`Leaks.hs:${expected.at.line}`);
    expect(atLine).toMatchObject({ what: 'source', category: 'thunk' });
    expect(atLine.detail).toMatch(/^100,000 objects/);
    expect(search(`/home/user/demo/Leaks.hs:${expected.at.line}`)[0]).toEqual(atLine);
    expect(search(`eaks.hs:${expected.at.line}`)).toEqual([]);
    expect(search('addLazily')[0].subject).toEqual(atLine.subject);
    expect(search('leaks')[0]).toMatchObject({ what: 'module', name: 'Leaks' });
    expect(search('IORef')[0].what).toBe('type');

    const object = trace.describe(atLine.subject).example;
    const { id } = trace.object(object);
    for (const text of [id, (Number(id) + 2).toString(16)])
      expect(search(text)[0].subject).toEqual({ kind: 'object', object });

    const thread = threadLabelled(trace, 'main');
    for (const text of ['main', trace.thread(thread).id])
      expect(search(text)[0].subject).toEqual({ kind: 'thread', thread });
    expect(search(' ')).toEqual([]);
  });
});
