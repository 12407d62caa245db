import { expect, test } from 'vitest';
import { findAll } from '../../../../main/analysis/findings/findings.ts';
import { summary } from '../../../../main/cli/commands/summary.ts';
import { NO_STACK } from '../../../../main/models/stacks.ts';

/** Each thread recurses in a function of its own, and the first is the deepest. */
function deepThreads(count: number) {
  const all = Array.from({ length: count }, (_, at) => at);
  const depths = Int32Array.from(all, (at) => 20_000 - at);
  const threads = all.map((at) => ({
    kind: 'native',
    id: `${at}`,
    label: null,
    stack: at,
    depth: depths[at],
  }));
  return findAll(
    {
      threads: threads as never,
      frames: all.map((at) => ({ name: `f${at}`, location: null })) as never,
      stacks: { parent: new Int32Array(count).fill(NO_STACK), frame: Int32Array.from(all), repeat: depths },
      crashes: [],
      waits: [],
      threadWaits: [],
      awaitsTask: () => false,
    },
    null,
    [],
  );
}

test.each([
  [5, [0, 0, 0, 0, 0]],
  [11, [0, 0, 0, 0, 0, 0, 0, 3]],
])('of %i findings of one rule, eight are kept and the last counts the rest', (count, omitted) =>
  expect(deepThreads(count).map((finding) => finding.omitted ?? 0)).toEqual(omitted),
);

test('deep stacks that were not examined are counted', () =>
  expect(deepThreads(23)[0].text).toContain('23 threads have 10,000 frames or more'));

test('the summary says what it leaves out, in words and in JSON', () => {
  const trace = {
    info: () => ({ threadCount: 0, states: [], notExamined: [] }),
    findings: () => deepThreads(11),
    profiles: () => [],
    modules: () => [],
    crash: () => null,
    quietSamples: () => null,
  } as never;
  expect(JSON.stringify([...summary(trace).text()])).toContain('3 more findings of this kind are not shown.');
  const [whole, cut] = [summary(trace).json(), summary(trace, 2).json()] as never[];
  expect([whole, cut]).toMatchObject([{ omittedFindings: 3 }, { omittedFindings: 9 }]);
});
