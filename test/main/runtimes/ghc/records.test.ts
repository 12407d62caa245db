import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { describe, expect, it, onTestFinished } from 'vitest';
import { openTrace } from '../../../../main/engine/engine.ts';
import { ingest } from '../../../../main/engine/ingest.ts';
import { withRedactedTrace } from '../../../../main/engine/sharing/redacted-trace.ts';
import { readModule } from '../../../../main/runtimes/ghc/records/declarations.ts';
import { fitFields, place } from '../../../../main/runtimes/ghc/records/fit.ts';
import { ghcFixture } from '../../../fixtures/ghc.ts';
import { ALL } from './analysed.ts';

async function records(name = 'records', through = 'paths') {
  const { request, folder, expected } = ghcFixture(name);
  const settings = { folders: [folder], mappings: [], choices: {} };
  const trace = await openTrace(await ingest(request, { through }), () => settings);
  onTestFinished(() => trace.close());
  const example = (type) => {
    const { rows } = trace.census({ ...ALL, by: 'type', sort: 'bytes' });
    return trace.describe(rows.find((row) => row.name === type).subject).example;
  };
  function editSource(edit: (text: string) => string) {
    const copy = mkdtempSync(join(tmpdir(), 'stillframe-records-'));
    onTestFinished(() => rmSync(copy, { recursive: true }));
    for (const file of ['Main.hs', 'Types.hs'])
      writeFileSync(join(copy, file), edit(readFileSync(join(folder, file), 'utf8')));
    settings.folders = [copy];
    return copy;
  }
  const preview = (type) => trace.object(example(type)).preview;
  return { trace, settings, expected, example, preview, editSource };
}

describe('records', () => {
  it('shows what the program’s own `show` printed', async () => {
    const { expected, preview, editSource } = await records();
    editSource((text) => `\ufeff${text.replaceAll('\n', '\r\n')}`);
    for (const line of expected.shown)
      expect(preview(line.split(' ')[0])).toBe(line.replace('UserId ', '').replace("(4,'y')", "(4, 'y')"));
  });

  it('names fields, paths and referrers, and follows the source settings', async () => {
    const { trace, settings, example, preview } = await records();
    const { rows } = trace.fields({ ...ALL, object: example('Server') });
    expect(rows.map(({ label }) => label)).toEqual(['port', 'counter', 'pending']);
    expect(rows[2].preview).toMatch(/^thunk/);
    const { object } = rows[2].object;
    const edges = () => [
      trace.path({ object, fold: true }).at(-1).edge,
      trace.referrers({ ...ALL, object }).rows[0].label,
      trace.retainers({ ...ALL, subject: { kind: 'object', object }, trail: [] }).rows[0].edge,
    ];
    expect(edges()).toEqual(Array(3).fill('pending'));
    settings.folders = [];
    expect(edges()).toEqual(Array(3).fill('pointer 2'));
    expect(preview('Plain')).toBe('Plain <pointer: "1"; words: 5, 6>');
  });

  it.each([
    ['another module', 'module Main', 'module Other'],
    ['one more field', 'entryHits,', 'entryHits, entryMisses,'],
    ['other types', 'entryAt :: !UTCTime', 'entryAt :: !String'],
    ['a conditional field', '  , entryBytes', '#if A\n  , entryBytes'],
  ])('takes no names from a declaration with %s', async (_, from, to) => {
    const { preview, editSource } = await records();
    editSource((text) => text.replace(from, to));
    expect(preview('Entry')).toMatch(/^Entry <pointers: /);
  });

  it('leaves out the fields on which layouts disagree', async () => {
    const { preview, editSource } = await records();
    editSource((text) =>
      text.replace('GADTs', 'NoStrictData').replace('!Int, counter :: !(IORef Int)', '!A, counter :: !B'),
    );
    expect(preview('Server')).toMatch(/^Server \{port = \?, counter = \?, pending = thunk/);
  });

  it('takes StrictData from a manifest', async () => {
    const { preview, editSource } = await records();
    const previews = ['', 'default-extensions: StrictData'].map((setting) => {
      const folder = editSource((text) => text.replace('{-# LANGUAGE StrictData #-}', ''));
      writeFileSync(join(folder, 'demo.cabal'), `name: demo\nexecutable app\n  ${setting}\n`);
      return preview('Account');
    });
    expect(previews).toEqual([
      expect.stringMatching(/^Account </),
      expect.stringMatching(/^Account \{owner = 12/),
    ]);
  });

  it('exports names only with the source', async () => {
    const { trace, example } = await records();
    const exported = (withSource) =>
      withRedactedTrace(
        trace.own,
        { withValues: true, withSource },
        ({ queries }) => queries.object(example('Circle')).preview,
      );
    expect(exported(false)).not.toContain('radius');
    expect(exported(true)).toContain('radius');
  });

  it('finds the places that trying every layout finds', async () => {
    const anything = () => true;
    const way = fc
      .array(fc.constantFrom(anything, 1, 2, 4, 8), { maxLength: 2 })
      .map((slots) => ({ slots, form: 'opaque', type: '' }));
    const fields = fc.array(fc.array(way, { minLength: 1, maxLength: 3 }), { minLength: 1, maxLength: 4 });
    const property = fc.property(
      fields,
      fc.integer({ min: 1, max: 2 }),
      fc.nat(2),
      (all, pointers, words) => {
        const layouts = all
          .reduce(
            (heads, ways) =>
              heads.flatMap((head) =>
                ways.map((one) => [...head, place(one, head.at(-1)?.end ?? { pointer: 0, byte: 0 })]),
              ),
            [[]],
          )
          .filter(
            (layout) =>
              layout.at(-1).end.pointer === pointers && Math.ceil(layout.at(-1).end.byte / 8) === words,
          );
        const keys = (places) => new Set(places.map((one) => `${one.pointers}/${one.offsets}`));
        const found = fitFields(all, { targets: Array(pointers).fill({ kind: 'unknown', name: '' }), words });
        expect(found?.map(keys)).toEqual(
          layouts[0]?.map((_, at) => keys(layouts.map((layout) => layout[at]))),
        );
      },
    );
    await fc.assert(property, { seed: 1, numRuns: 300 });
  });

  it('reads any text to its end', async () => {
    const word = fc.constantFrom(
      ...'\ndata \nnewtype \ntype \nimport T a = | :: => -> , . ! ( ) { } {- -} " ` :+ where forall deriving \n#if'.split(
        ' ',
      ),
    );
    const property = fc.property(
      fc.array(word, { maxLength: 30, size: 'max' }),
      (words) => void readModule(`data T ${words.join(' ')}`),
    );
    await fc.assert(property, { seed: 1, numRuns: 2000 });
  });
});
