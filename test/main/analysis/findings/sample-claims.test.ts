import * as fc from 'fast-check';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Profile, StringTable } from 'pprof-format';
import { expect, test } from 'vitest';
import { measureOf } from '../../../../main/analysis/findings/samples/measures.ts';
import {
  anyFolded,
  type Folded,
  foldedFrom,
  nameOf,
  roleOf,
  writeFolded,
} from '../../../fixtures/collapsed.ts';
import { json, scratchFolder, stillframe, text } from '../../cli/run.ts';
import { analysed } from '../../engine/traces.ts';
import { SEEDED, sum } from '../graphs.ts';
import { checkSampleFinding, type Role } from './sample-checker.ts';

const fileOf = (stacks: Folded) => writeFolded(join(scratchFolder(), `run.folded`), stacks);
const titlesOf = async (file: string) => (await analysed({ file })).findings().map(({ title }) => title);
const titles = (...lines: string[]) => titlesOf(fileOf(foldedFrom(...lines)));
/** Work in which nothing stands out. */
const EVEN = [...'abcdefghij'].map((name) => `main;${name} 10`);

function pprofOf(type: string, unit: string, stacks: Folded): string {
  const stringTable = new StringTable();
  const names = [...new Set(stacks.flatMap(([calls]) => calls))];
  const profile = new Profile({
    sampleType: [{ type: stringTable.dedup(type), unit: stringTable.dedup(unit) }],
    sample: stacks.map(([calls, weight]) => ({
      locationId: calls.map((name) => names.indexOf(name) + 1).reverse(),
      value: [weight],
    })),
    location: names.map((_, at) => ({ id: at + 1, line: [{ functionId: at + 1, line: 7 }] })),
    function: names.map((name, at) => ({
      id: at + 1,
      name: stringTable.dedup(name),
      filename: stringTable.dedup('a.go'),
    })),
    stringTable,
  });
  const file = join(scratchFolder(), `run.pb`);
  writeFileSync(file, profile.encode());
  return file;
}

test('every claim holds, and a function that runs in a quarter of enough samples is never passed over', async () => {
  const seen = new Set<string>();
  await fc.assert(
    fc.asyncProperty(anyFolded, async (stacks) => {
      const trace = await analysed({ file: fileOf(stacks) });
      const findings = trace.findings();
      for (const finding of findings) checkSampleFinding(trace, finding, roleOf);
      for (const { claim } of findings.flatMap(({ sampleClaims }) => sampleClaims!)) seen.add(claim);
      const busy = stacks.filter(([calls]) => calls.at(-1) !== '(idle)');
      const weightOf = (some: Folded) => sum(some.map(([, count]) => count));
      const byLeaf = Map.groupBy(busy, ([calls]) => nameOf(calls.at(-1)!));
      const isHot = [...byLeaf].some(
        ([name, own]) => name !== '[unknown]' && weightOf(own) * 4 >= weightOf(busy),
      );
      if (weightOf(busy) < 50) expect(findings).toEqual([]);
      else if (isHot) expect(findings).not.toEqual([]);
      expect(trace.quietSamples() === null).toBe(findings.length > 0);
      trace.close();
    }),
    { ...SEEDED, numRuns: 80 },
  );
  expect([...seen]).toEqual(expect.arrayContaining(['owns', 'spent-on', 'at-line', 'through', 'reached-by']));
});

test('the claims hold on a real profile', async () => {
  const trace = await analysed({
    file: join(import.meta.dirname, '../../../fixtures/profiles/work.cpuprofile.zst'),
  });
  const findings = trace.findings();
  expect(findings[0].title).toMatch(/^\d+% of the sampled time is spent in `heavy`/);
  const marks: Record<string, Role> = { '(idle)': 'idle', '(garbage collector)': 'collector' };
  for (const finding of findings)
    checkSampleFinding(trace, finding, ({ name, location }) => marks[name] ?? (location ? 'own' : 'library'));
});

test('the claims hold on each metric of a flight recording, whose deep stacks are cut', async () => {
  const trace = await analysed({
    file: join(import.meta.dirname, '../../../fixtures/jfr/ledger-17.jfr.zst'),
  });
  const findings = trace.findings().filter(({ sampleClaims }) => sampleClaims);
  expect(findings.map(({ rule }) => rule)).toEqual(expect.arrayContaining(['hot-path', 'long-waits']));
  for (const finding of findings) {
    checkSampleFinding(trace, finding, ({ name }) =>
      /^Ledger\./.test(name) ? 'own' : /^ReentrantLock.*\.(un)?lock$/.test(name) ? 'lock' : 'library',
    );
    expect(finding.text).not.toContain('may be more');
  }
});

test.each([
  ['main;hash 100', '50% of the samples are in `hash`.'],
  ['main;copy;memcpy 100', '50% of the samples are in `copy` and the library code that it calls.'],
  ['(garbage collector) 100', '50% of the samples are in the garbage collector.'],
  [
    'main;save;pthread_mutex_lock;futex_abstimed_wait 100',
    '50% of the samples are in the functions of locks.',
  ],
])('%s stands out, and a little of it does not', async (line, title) => {
  expect(await titles(...EVEN, line)).toEqual([title]);
  expect(await titles(...EVEN, line.replace(/100$/, '10'))).toEqual([]);
});

test('a library function that many call is named itself', async () => {
  const copying = EVEN.map((line) => line.replace(' ', ';memcpy '));
  const trace = await analysed({ file: fileOf(foldedFrom(...EVEN, ...copying)) });
  const [finding, ...others] = trace.findings();
  expect([finding.title, others]).toEqual(['50% of the samples are in `memcpy` itself.', []]);
  checkSampleFinding(trace, finding, ({ name }) => (name === 'memcpy' ? 'library' : 'own'));
});

test('weight that is spread out is followed to the innermost function that has most of it', async () => {
  const deep = EVEN.map((line) => line.replace('main;', 'main;compile;check;x').replace('10', '20'));
  const trace = await analysed({ file: fileOf(foldedFrom(...EVEN, ...deep)) });
  const [finding, ...others] = trace.findings();
  expect([finding.title, others]).toEqual(['67% of the samples are in `check` and all that it calls.', []]);
  checkSampleFinding(trace, finding, () => 'own');
});

test('idleness is left out, and is said where it is most of the profile', async () => {
  expect(await titles(...EVEN, '(idle) 900', 'main;loop;epoll_wait 900', 'XRE_InitChildProcess 900')).toEqual(
    [],
  );
  expect(await titles(...EVEN, 'main;hash 100', '(idle) 800')).toEqual([
    '50% of the busy samples are in `hash`, but 80% of the profile is idle.',
  ]);
  // A thread that is sampled on the CPU is working, whatever its function is called.
  expect(
    await titlesOf(pprofOf('cpu', 'nanoseconds', foldedFrom('main.loop;epoll_wait 5000000000'))),
  ).toEqual(['100% of the CPU time is spent in `main.loop` and the library code that it calls.']);
});

test('too few samples, and code without names, are not judged', async () => {
  const quiet = async (...lines: string[]) =>
    (await analysed({ file: fileOf(foldedFrom(...lines)) })).quietSamples();
  expect(await quiet('main;hash 49', '(idle) 51')).toContain(
    'fewer than 50 samples besides the 51% that is idle',
  );
  expect(await quiet(...EVEN, 'main;[unknown] 100')).toContain('Code without a name has 50%');
});

test.each([
  ['inuse_space', 'bytes', 'main.load 900000000', '100% of the memory in use comes from `main.load`.'],
  ['alloc_space', 'bytes', 'main.load 900000000', '100% of the allocated memory comes from `main.load`.'],
  ['goroutine', 'count', 'main.serve 900', '100% of the `goroutine` count is in `main.serve`.'],
  ['delay', 'nanoseconds', 'main.save 9000000000', '100% of the recorded waiting is charged to `main.save`.'],
])(
  'a profile of %s is worded by what it measures, and a small one is quiet',
  async (type, unit, line, title) => {
    expect(await titlesOf(pprofOf(type, unit, foldedFrom(line)))).toEqual([title]);
    expect(await titlesOf(pprofOf(type, unit, foldedFrom(line.replace(/00$/, ''))))).toEqual([]);
  },
);

test('a mutex profile is not said to show who waited', async () => {
  const textOf = async (method: string) => {
    const file = pprofOf('delay', 'nanoseconds', foldedFrom(`main.save;sync.(*Mutex).${method} 9000000000`));
    return (await analysed({ file })).findings()[0].text;
  };
  expect(await textOf('Unlock')).toContain('the code that released the lock');
  expect(await textOf('Lock')).not.toContain('released');
});

test('only what is known to be CPU time is called that', () => {
  const nouns = ['cpu-clock:u', 'CPU samples', 'wall', 'Time'].map(
    (name) => measureOf({ name, unit: 'nanoseconds' }).noun,
  );
  expect(nouns).toEqual(['CPU time', 'sampled time', 'sampled time', 'sampled time']);
  expect(measureOf({ name: 'stalled-cycles-frontend', unit: 'count' }).kind).toBe('events');
});

test('summary and exports have the finding, and exports leave out a private name', () => {
  const file = fileOf(foldedFrom(...EVEN, 'main;RegExp: ^secret-[0-9]+$ 100'));
  expect(text('summary', file)).toMatch(/1\. 50% of the samples are in .*secret/);
  expect(stillframe(['summary', file, '--fail-on', 'hot']).status).toBe(3);
  const shared = join(scratchFolder(), 'out.stillframe');
  text('export', file, '-o', shared);
  expect(json('summary', shared).findings).toMatchObject([
    { kind: 'hot', title: expect.stringMatching(/^50% (?!.*secret)/) },
  ]);
});

test('three functions that have most of the time between them are each named', async () => {
  const found = await titles('main;build;a 44', 'main;build;b 40', 'main;build;c 36', ...EVEN.slice(3));
  expect(found.map((title) => /`(\w+)`/.exec(title)?.[1])).toEqual(['a', 'b', 'c']);
});
