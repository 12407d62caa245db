import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { counterparts } from '../../../main/analysis/calls/counterparts.ts';
import { CallItems } from '../../../main/analysis/calls/functions.ts';
import { locationIn } from '../../../main/formats/common/profile/script-locations.ts';
import { plainName } from '../../../shared/text/names.ts';
import { SEEDED } from './graphs.ts';

const at = (file: string, line: number, column: number, name = '(anonymous)') => ({
  ...plainName(name, 'frame'),
  ...locationIn(file, line, column),
});

test('functions keep their counterparts when lines are added and the folder changes', async () => {
  const anyFunction = fc.record({
    gap: fc.integer({ min: 1, max: 9 }),
    column: fc.nat(2),
    named: fc.boolean(),
  });
  const anyFile = fc.array(anyFunction, { minLength: 1, maxLength: 60, size: 'max' });
  const anyFolder = fc.constantFrom('/srv/v1', '/srv/v2', '/opt/releases/7/app');
  await fc.assert(
    fc.property(anyFile, fc.nat(60), fc.nat(20), anyFolder, (functions, edited, added, folder) => {
      const version = (root: string, extra: number) => {
        let line = 0;
        return functions.map(({ gap, column, named }, index) => {
          line += gap + (index === edited ? extra : 0);
          return at(`${root}/svc.js`, line, column + 1, named ? `f${index}` : undefined);
        });
      };
      expect([...counterparts(version('/srv/v1', 0), version(folder, added))]).toEqual([...functions.keys()]);
    }),
    SEEDED,
  );
});

test('in a file that did not change, callbacks that only one profile sampled stay apart', () => {
  const [a, b, c] = [3, 8, 20].map((line) => at('/app/a.js', line, 5));
  expect([...counterparts([a, b], [b, c])]).toEqual([-1, 0]);
  const last = at('/app/a.js', 30, 1, 'last');
  expect([...counterparts([a, last], [c, last])]).toEqual([-1, 1]);
});

test('a bundle on one line is matched by columns, under another hash', () => {
  const bundle = (hash: string, shift: number) => [
    at(`/app/main.${hash}.js`, 1, 10, 'render'),
    at(`/app/main.${hash}.js`, 1, 90, 'route'),
    ...[200, 340, 500].map((column) => at(`/app/main.${hash}.js`, 1, column + shift)),
  ];
  expect([...counterparts(bundle('a1', 0), bundle('b2', 140))]).toEqual([0, 1, 2, 3, 4]);
  const { keys } = new CallItems([{ frames: bundle('a1', 0), frameFunction: Int32Array.of(0, 1, 2, 3, 4) }]);
  expect(new Set(keys.ofItem.subarray(0, 5)).size).toBe(5);
});

test('namesakes in unrelated files are not matched', () => {
  expect([...counterparts([at('/app/a.js', 1, 1, 'run')], [at('/app/b.js', 1, 1, 'run')])]).toEqual([-1]);
});
