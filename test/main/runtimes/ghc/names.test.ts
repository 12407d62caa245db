import { expect, test } from 'vitest';
import { sourceName } from '../../../../main/runtimes/ghc/code-names.ts';
import { ghcFixture } from '../../../fixtures/ghc.ts';
import { analysed, strip, withEditedExecutable } from './analysed.ts';

test.each([
  ['$wgo', 'go'],
  ['$w$sinsert', 'insert'],
  ['insert_$sgo4', 'insert'],
  ['$fShowOrder_$cshowsPrec', 'showsPrec of ShowOrder'],
  ['$w$cshowsPrec', 'showsPrec'],
  ['$fMonadIO', 'instance MonadIO'],
  ['$fld:Server:cache', 'cache'],
  ['$sel:cache:Server', 'cache'],
  ['sha256', 'sha256'],
  ['$', '$'],
  ['$!', '$!'],
])('the symbol %s stands for %s', (symbol, name) => {
  expect(sourceName(symbol)).toBe(name);
});

const namesOf = (threads, label) => threads.find((thread) => thread.label === label).frames;

test('a fragment that the optimiser numbered is named after its function, as a guess', async () => {
  const { threads } = await analysed(ghcFixture('zoo').request, 'threads');
  // `nm` puts this frame in Main_main1_info.
  expect(namesOf(threads, 'main').at(-3)).toMatchObject({ fullName: 'Main.main', approximate: true });
});

test('blocking frames keep their names without symbols', async () => {
  const { threads } = await analysed(withEditedExecutable(ghcFixture('zoo').request, strip), 'threads');
  const labels = ['masked', 'in-prompt', 'thrower', 'thunk-waiter'];
  expect(labels.map((label) => namesOf(threads, label)[0].name)).toEqual([
    'takeMVar',
    'readMVar',
    'throwTo',
    'forcing a value',
  ]);
});

test('an evaluated CAF has its source line without symbols', async () => {
  const { request, expected } = ghcFixture('faults/large-caf');
  const { trace } = await analysed(withEditedExecutable(request, strip), 'paths');
  const [list] = trace.findTypes('ghc-prim:GHC.Types.:');
  const [head] = trace.objects({ offset: 0, limit: 1, subject: list.subject }).rows;
  const caf = trace.path({ object: head.object, fold: false }).find(({ category }) => category === 'global');
  expect(caf).toMatchObject({ name: `CAF ${expected.name}`, location: { line: expected.at.line } });
});
