import { expect, test } from 'vitest';
import { ghcFile, ghcText } from '../../../fixtures/eventlog.ts';
import { ALL } from '../../engine/traces.ts';
import { opened, openedBytes, selfWeights, warningsOf } from '../eventlog/open.ts';

/** The report's own summary, above its tree: a row of figures for each heavy cost centre. */
const summaryOf = (text: string) =>
  [...text.split(/^.*individual.*$/m)[0].matchAll(/^(\S+) +Main +\S+ +(.*)$/gm)].map(
    ([, label, figures]) => ({
      name: `Main.${label}`,
      figures: figures.trim().split(/ +/).map(Number),
    }),
  );
const ticksOf = (text: string) => Number(/(\d+) ticks/.exec(text)[1]);

test('a -P report’s tree sums to its own summary', async () => {
  const text = ghcText('cost-centres.prof');
  const trace = await opened(ghcFile('cost-centres.prof'));
  expect(summaryOf(text)).toHaveLength(3);
  for (const { name, figures } of summaryOf(text))
    expect([selfWeights(trace, 'time')[name] / 1e6, selfWeights(trace, 'allocation')[name]]).toEqual(
      figures.slice(2),
    );
  expect(trace.profiles()[0]).toMatchObject({ samples: ticksOf(text), total: ticksOf(text) * 1e6 });
  // Each of 2 clerks posts 6 times 2,000 entries.
  expect(selfWeights(trace, 'entries')['Main.post']).toBe(24_000);
  expect(trace.top({ ...ALL, profile: 0, sort: 'self' }).rows[0]).toMatchObject({
    name: 'größe',
    location: { file: 'Ledger.hs', line: 12 },
  });
  expect(warningsOf(trace)).toEqual([]);
});

test('a -p report gives whole ticks back from its percentages, and says that it is rounded', async () => {
  const text = ghcText('rounded.prof');
  const trace = await opened(ghcFile('rounded.prof'));
  expect(trace.profiles()[0].total).toBe(ticksOf(text) * 1e6);
  for (const { name, figures } of summaryOf(text))
    expect((selfWeights(trace, 'time')[name] / 1e4 / ticksOf(text)).toFixed(1)).toBe(figures[0].toFixed(1));
  expect(warningsOf(trace)).toEqual([expect.stringContaining('+RTS -P')]);
});

test('places with spaces, no places, other line ends and blank lines are all read', async () => {
  const text = ghcText('cost-centres.prof');
  const expected = selfWeights(await openedBytes(text), 'allocation');
  const forms = [
    text.replaceAll('Ledger.hs', 'my app/Led ger.hs'),
    text.replace(/SRC|Ledger\.hs\S+|<\S+>/g, ''),
    text.replaceAll('\n', '\r\n\r\n'),
    text.replaceAll(' ', '\u00a0'),
    text.replace(/^COST.*/gm, '\x1b[32m$&\x1b[0m'),
  ];
  for (const form of forms) {
    const trace = await openedBytes(form);
    expect(selfWeights(trace, 'allocation')).toEqual(expected);
    expect(warningsOf(trace)).toEqual([]);
  }
});

test('a text report that is cut says so', async () => {
  const text = ghcText('cost-centres.prof');
  expect(warningsOf(await openedBytes(text.slice(0, text.lastIndexOf('   größe'))))).toEqual([
    expect.stringContaining('cut short'),
  ]);
  expect(warningsOf(await openedBytes(text.slice(0, -3)))).toEqual([expect.stringContaining('cut short')]);
  expect(warningsOf(await openedBytes(text.trimEnd()))).toEqual([]);
  await expect(openedBytes(text.slice(0, text.indexOf('COST CENTRE')))).rejects.toThrow(/no cost centres/);
});

test('a JSON report has the ticks of its eventlog, and its own totals, in any order of keys', async () => {
  const report = JSON.parse(ghcText('json.prof'));
  const sorted = JSON.stringify(
    report,
    (_, value) =>
      value?.constructor === Object
        ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)))
        : value,
    2,
  );
  const edited = sorted.replace(/: ([\d.]+)/g, ': "$1"').replace(/\n\}$/, ',}');
  const fromLog = selfWeights(await opened(ghcFile('json.eventlog')), 'time');
  for (const trace of [
    await opened(ghcFile('json.prof')),
    await openedBytes(sorted),
    await openedBytes(edited),
  ]) {
    expect(selfWeights(trace, 'time')).toEqual(fromLog);
    expect(trace.profiles().slice(0, 2)).toMatchObject([
      { samples: report.total_ticks },
      { total: report.total_alloc },
    ]);
  }
});

test('a JSON report is known whichever of its keys comes first', async () => {
  const entries = Object.entries(JSON.parse(ghcText('json.prof')));
  const want = selfWeights(await opened(ghcFile('json.eventlog')), 'time');
  for (let first = 0; first < entries.length; first++) {
    const turned = Object.fromEntries([...entries.slice(first), ...entries.slice(0, first)]);
    const trace = await openedBytes(JSON.stringify(turned));
    expect([selfWeights(trace, 'time'), warningsOf(trace)]).toEqual([want, []]);
  }
});

test.each([
  ['as GHC pads them', (text: string) => text],
  ['with single spaces', (text: string) => text.replace(/(?<=\S) +/g, ' ')],
])('entries that run into the number of their row are read %s', async (_, save) => {
  const text = ghcText('cost-centres.prof');
  const want = selfWeights(await openedBytes(text), 'allocation');
  for (const entries of ['31234567890', '8007199254740991']) {
    const trace = await openedBytes(
      save(text.replace(/^( +größe .* \d+) +\d+(?= +\d+\.\d )/m, `$1${entries}`)),
    );
    expect(selfWeights(trace, 'entries')['Main.größe']).toBe(Number(entries));
    expect([selfWeights(trace, 'allocation'), warningsOf(trace)]).toEqual([want, []]);
  }
});

test.each([
  ['cost-centres.prof', /\(51 ticks/, '(510 ticks', /contradicts itself.* 51 ticks where its header has 510/],
  [
    'cost-centres.prof',
    /^( +größe .*) 40 /m,
    '$1 400 ',
    /contradicts itself.* 411 ticks where its header has 51/,
  ],
  ['cost-centres.prof', /^( +größe .*?)78\.4(.*)78\.4/m, '$198.4$298.4', /contradicts itself: at line/],
  ['cost-centres.prof', /^( +post .*?)19\.6/m, '$1oops', /^(?!.*cut short).*1 line could not be read/],
  ['cost-centres.prof', /[^]*/, '$&$&', /^Only the file’s first report/],
  ['rounded.prof', /^(MAIN +MAIN +\S+ +\d+ +\d+ +)\S+/m, '$150.0', /contradicts itself/],
  ['json.prof', /"total_alloc":\s*/, '$&9', /contradicts itself.* bytes where/],
  ['json.prof', /[^]*/, '$&$&', /^Only the file’s first JSON document/],
])('%s with %s changed to %s says what is wrong', async (name, from, to, warning) => {
  expect(warningsOf(await openedBytes(ghcText(name).replace(from, to))).join(' ')).toMatch(warning);
});

test('a JSON report may be very deep, or cut', async () => {
  const head =
    '{"program": "p", "arguments": [], "total_ticks": 20000, "tick_interval": 10, "cost_centres": [{"id": 1, "label": "go", "module": "M"}], "profile": ';
  const nodes = '{"id": 1, "ticks": 1, "children": ['.repeat(20_000);
  const [whole, cut] = [
    await openedBytes(`${head}${nodes}${']}'.repeat(20_000)}}`),
    await openedBytes(head + nodes),
  ];
  for (const trace of [whole, cut]) expect(selfWeights(trace, 'time')).toEqual({ 'M.go': 200e6 });
  expect([whole, cut].map(warningsOf)).toEqual([[], [expect.stringContaining('cut short')]]);
});

test('retainer sets are listed, alone or after a report', async () => {
  const sets = ghcText('retainers.prof');
  for (const text of [sets, sets + ghcText('cost-centres.prof'), ghcText('cost-centres.prof') + sets]) {
    const trace = await openedBytes(text);
    expect(selfWeights(trace, 'retainer sets')['Main.main']).toBe(sets.match(/<Main\.main>/g).length);
    if (text === sets) expect(warningsOf(trace)).toEqual([expect.stringContaining('without sizes')]);
    else expect(selfWeights(trace, 'entries')['Main.post']).toBe(24_000);
  }
});
