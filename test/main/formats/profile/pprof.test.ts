import { Profile, StringTable } from 'pprof-format';
import { expect, test } from 'vitest';
import { expectedRows, fixture, read } from './reading.ts';

test.each([
  ['cpu', 'samples', 'cpu'],
  ['heap', 'inuse_space', 'inuse_space'],
])('Go’s %s profile has the figures of go tool pprof', (name, type, first) => {
  const { rows, profiles } = read(fixture(`${name}.pb.gz`));
  expect(profiles[0].name).toBe(first);
  const weigh = (keep) =>
    rows.filter((row) => row.profile === type && keep(row)).reduce((sum, { weight }) => sum + weight, 0);
  for (const { name: own, figures } of expectedRows(`${name}.pb.expected`))
    expect([weigh(({ leaf }) => leaf === own), weigh(({ stack }) => stack.split(';').includes(own))]).toEqual(
      figures,
    );
});

test('an inlined function comes before its host, with its own line', () => {
  const { frames } = read(fixture('cpu.pb.gz')).rows.find(({ leaf }) => leaf === 'main.inlined')!;
  expect(frames.slice(0, 2)).toMatchObject([
    { inlined: true, module: 'main', location: { line: 13 } },
    { inlined: false, name: 'main.heavy', location: { line: 18 } },
  ]);
});

test('units are scaled, threads come from labels, and addresses and negative values are reported', () => {
  const stringTable = new StringTable();
  const text = (value: string) => stringTable.dedup(value);
  const label = [
    { key: text('thread name'), str: text('worker') },
    { key: text('user'), str: text('secret') },
  ];
  const profile = new Profile({
    stringTable,
    sampleType: [{ type: text('wall'), unit: text('milliseconds') }],
    location: [{ id: 2n ** 60n, address: 0xffff_ffff_8100_0001n }],
    sample: [3, -2].map((value) => ({ locationId: [2n ** 60n], value: [value], label })),
  });
  const { rows, warnings } = read(profile.encode());
  expect(rows).toMatchObject([{ stack: '0xffffffff81000001', weight: 3e6, thread: { label: 'worker' } }]);
  expect(warnings).toEqual([expect.stringMatching(/bare addresses/), expect.stringMatching(/1 negative/)]);
});

test('a profile that is cut anywhere never passes for whole', () => {
  const bytes = fixture('cpu.pb.gz');
  for (let length = 1; length < bytes.length; length += 7)
    expect(() => read(bytes.subarray(0, length))).toThrow(expect.objectContaining({ name: 'InputError' }));
});
