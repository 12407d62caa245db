import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { collapsedLine } from '../../../../main/formats/collapsed/syntax.ts';
import { expectedRows, fixture, read, SEEDED, sumBy } from './reading.ts';

test('collapsed stacks are those that splitting each line gives, whatever their neighbours share', async () => {
  const name = fc.constantFrom(
    'a',
    'ab',
    'abcd',
    'abcde',
    'abcdefg:<',
    'abcdefghijklmnop',
    'abcdefghijklmnoq',
    'f(int, char)',
    'größe',
    '#<Class:A>',
    'x 1 y',
  );
  const line = fc.record({
    names: fc.array(name, { minLength: 1, maxLength: 6 }),
    weight: fc.integer({ min: 1, max: 2 ** 40 }),
  });
  const ending = fc.constantFrom('\n', '\r\n', '\r', ' \n\n');
  await fc.assert(
    fc.property(fc.array(line, { maxLength: 40 }), ending, fc.boolean(), (lines, ending, isSorted) => {
      const want = lines.map(({ names, weight }) => [names.join(';'), weight]);
      if (isSorted) want.sort();
      want.push(['a;b', 0.5]);
      const got = read(want.map((row) => row.join(' ')).join(ending));
      expect([got.rows.map(({ stack, weight }) => [stack, weight]), got.warnings]).toEqual([want, []]);
    }),
    SEEDED,
  );
});

test('collapsed stacks carry across blocks, with many names and a very long line', () => {
  const stacks = Array.from({ length: 30_000 }, (_, at) => `main;step${at % 7};function${at % 9001}`);
  stacks.unshift(Array(60_000).fill('again').join(';'));
  expect(read(stacks.map((stack) => `${stack} 1\n`).join('')).rows.map(({ stack }) => stack)).toEqual(stacks);
});

test('whatever its functions are called, what is written as collapsed stacks is read as them', async () => {
  const lookAlikes = fc.constantFrom(
    ...[
      '$main',
      '404',
      '?',
      '',
      '#',
      '# x',
      '//app:main',
      'MDMP',
      'PERFILE2',
      'hdrbhetb',
      'JOB "a"',
      'JAVA PROFILE 1.0.2',
    ],
    ...[
      '{"traceEvents":[',
      '[{"ph":"X"}]',
      '{"snapshot":{',
      'SQLite format 3',
      'events: a',
      'heap profile: 1',
      '*version',
    ],
    ...[
      'sh 8 [001] 1.6: faults:',
      '"main" prio=5 tid=1',
      'ANR in shop',
      'Time and Allocation Profiling Report',
      'a\0b\n',
    ],
  );
  const name = fc.oneof(lookAlikes, fc.string({ unit: 'binary' }));
  const line = (maxLength: number) =>
    fc.tuple(fc.array(name, { minLength: 1, maxLength }), fc.constantFrom(1, 25, 0.25, 1e-7, 1e21));
  const lines = fc.constantFrom(1, 4).chain((depth) => fc.array(line(depth), { minLength: 1, maxLength: 4 }));
  await fc.assert(
    fc.property(lines, (lines) => {
      const { format, rows } = read(lines.map(([names, weight]) => collapsedLine(names, weight)).join(''));
      expect([format, rows.map(({ frames, weight }) => [frames.length, weight])]).toEqual([
        'collapsed',
        lines.map(([names, weight]) => [names.length, weight]),
      ]);
    }),
    { seed: 1, numRuns: 500 },
  );
  expect(read(collapsedLine(['$main'], 5)).byStack).toEqual({ $main: 5 });
  expect(read(collapsedLine(Array(90).fill('n'.repeat(3900)), 5)).rows[0].frames).toHaveLength(90);
});

test('stray lines and two columns of weights are reported, and comments are not', () => {
  expect(read('# a note\na;b 1\noops\na 2').warnings).toEqual([expect.stringMatching(/^1 line .* line 3\./)]);
  expect(read('a;b 1 2\na;c 3 4').warnings).toEqual([expect.stringMatching(/two numbers/)]);
});

test('one frame and a figure are a stack only if the line ends', () => {
  expect(read('main 5\n').rows).toMatchObject([{ stack: 'main', weight: 5 }]);
  expect(() => read('main 5')).toThrow(/one unfinished line/);
});

test('py-spy’s collapsed stacks have places, and an empty stack', () => {
  const { rows, warnings } = read(fixture('work.folded'));
  const lines = fixture('work.folded').toString().trimEnd().split('\n');
  expect([rows.map(({ weight }) => weight), warnings]).toEqual([
    lines.map((line) => Number(line.split(' ').at(-1))),
    [],
  ]);
  expect(rows.find(({ leaf }) => leaf === 'heavy')!.frames[1]).toMatchObject({
    name: '<module>',
    location: { file: 'work.py', line: 12 },
  });
});

test.each([
  ['graph', 'graph', 'complete'],
  ['lines', 'graph', 'complete'],
  ['few-fields', 'graph', 'complete'],
  ['flat', 'flat', 'not-recorded'],
])('perf script (%s) has the samples that perf report counts', (name, recording, end) => {
  const { format, rows, warnings } = read(fixture(`${name}.perf.txt`).toString().trimEnd());
  const want = Object.fromEntries(
    expectedRows(`${recording}.perf.expected`).map(({ name, figures }) => [name, figures[0]]),
  );
  expect([
    format,
    sumBy(
      rows,
      ({ leaf }) => leaf,
      () => 1,
    ),
    warnings,
  ]).toEqual(['perf-script', want, []]);
  expect(rows[0].end).toBe(end);
  if (name === 'lines')
    expect(rows[0].frames.slice(0, 2).map(({ location }) => location!.line)).toEqual([3, 5]);
});

const LAYOUTS = fixture('fields.perf.txt')
  .toString()
  .split(/^=== /m)
  .slice(1)
  .map((part) => [...part.slice(0, part.indexOf('\n')).split(' '), part.slice(part.indexOf('\n') + 1)]);

test.each(LAYOUTS)(
  'perf script of a %s recording with -F %s has what perf report counts',
  (name, fields, text) => {
    const column = /^\+|period/.test(fields) ? 1 : 0;
    const want = expectedRows(`fields-${name}.perf.expected`).map(({ name, figures }) => [
      name,
      figures[column],
    ]);
    const copies = [text, text.replaceAll('\n', '\r\n'), text.replaceAll('\t', '        ')];
    if (fields.startsWith('+')) copies.push(text.replace(/^[\t ]+/gm, ''));
    for (const [at, copy] of copies.entries()) {
      const { format, rows, warnings } = read(copy);
      expect([format, sumBy(rows, ({ leaf }) => leaf), warnings], `copy ${at}`).toEqual([
        'perf-script',
        Object.fromEntries(want),
        [],
      ]);
      const last = rows.findLast(({ leaf }) => leaf === 'light')!;
      expect(last.stack, `copy ${at}`).toBe(name === 'flat' ? 'light' : '__libc_start_call_main;main;light');
      expect(last.thread.label).toBe(/^\+|comm/.test(fields) ? 'work' : null);
    }
  },
);

test.each([
  ['0x401100/0x401200/P/-/-/3  0x401300/0x401400/M/-/-/1 '],
  ['price+0x4(/opt/shop)/main+0x9(/opt/shop)/P/-/-/3/CALL/- '],
  ['\t IPC: 0.52 (52/100) '],
  ['some later field'],
])('perf’s field %s is no part of a frame', (field) => {
  const line = `            shop    10  5.000001:  1000 cycles:            401100 price+0xc (/opt/shop+0x1100) ${field}\n`;
  expect(read(line).rows).toMatchObject([{ frames: [{ name: 'price', module: 'shop' }] }]);
});

test.each([
  [
    'LShop;::order->LShop;::price->Lx/Round$1;::<init>',
    ['Lx/Round$1;::<init>', 'LShop;::price', 'LShop;::order'],
  ],
  ['shop.Cart::add(I)V->shop.Item::price()J', ['shop.Item::price()J', 'shop.Cart::add(I)V']],
  ['LShop;::price in LShop;::order', ['LShop;::price', 'LShop;::order']],
  ['Box::operator->', ['Box::operator->']],
  ['RegExp:a->b', ['RegExp:a->b']],
])('perf’s frame %s is the methods %j', (symbol, names) => {
  const [{ frames }] = read(`java 10 5.1: 1 cycles:\n\t7f00 ${symbol}+0x4b (/tmp/perf-10.map)\n`).rows;
  expect(frames.map(({ name, inlined }) => [name, inlined])).toEqual(
    names.map((name, at) => [name, at < names.length - 1]),
  );
});

test('of an event on several kinds of core, the busiest comes first, and a large rest is mentioned', () => {
  const text = (atom: number) =>
    [
      `${atom} cpu_atom/cycles/P`,
      '9 cpu_atom/instructions/',
      '1000 cpu_core/cycles/P',
      '8 cpu_core/instructions/',
    ]
      .map((event, at) => `shop 10 5.${at}: ${event}:\n\t1000 f${at} (/bin/shop)\n\n`)
      .join('');
  const { profiles, rows, warnings } = read(text(10));
  expect(profiles.map(({ name }) => name)).toEqual([
    'cpu_core/cycles/P',
    'cpu_atom/cycles/P',
    'cpu_atom/instructions/',
    'cpu_core/instructions/',
  ]);
  expect(rows[2]).toMatchObject({ leaf: 'f2', profile: 'cpu_core/cycles/P' });
  expect(warnings).toEqual([expect.stringMatching(/^cpu_atom.instructions/)]);
  expect(read(text(3000)).warnings[0]).toMatch(/^cpu_atom.cycles.* 75(\.0)?% .* cpu_core.cycles/);
});

test('perf’s headings are read with any of their optional columns', async () => {
  const columns = fc.record({
    command: fc.constantFrom('dd', 'Web Content', 'kworker/0:1', 'GC Thread#0', 'a.out'),
    process: fc.constantFrom('', '40/'),
    cpu: fc.constantFrom('', '[003]'),
    time: fc.constantFrom('', '12.000500:'),
    period: fc.constantFrom('', '250'),
    event: fc.constantFrom('cycles', 'cycles:ppp', 'sched:sched_switch', 'cpu/event=0x3c/'),
    isFlat: fc.boolean(),
  });
  await fc.assert(
    fc.property(columns, ({ command, process, cpu, time, period, event, isFlat }) => {
      const frame = 'ffffffff8104f45a run(int, void (*)(int))+0x1f (/opt/my app/lib (deleted))';
      const heading = `${command.padStart(isFlat ? 16 : 0)} ${process}41 ${cpu} ${time} ${period} ${event}:`;
      const [row, ...others] = read(isFlat ? `${heading} ${frame}` : `${heading} \n\t${frame}`).rows;
      expect(others).toEqual([]);
      expect(row).toMatchObject({
        profile: event,
        weight: Number(period || 1),
        thread: { id: '41', label: command, process: process ? '40' : null },
        frames: [{ name: 'run(int, void (*)(int))', module: 'lib' }],
      });
    }),
    SEEDED,
  );
});

test('perf’s samples without any stack still count, by event', () => {
  const { rows, warnings } = read(
    'Pool 2 77 [000] 1.5: sched:sched_wakeup: comm=a pid=5\nsh 8 [001] 1.6: 3 faults:\n',
  );
  expect(rows.map(({ profile, thread, weight }) => [profile, thread.label, weight])).toEqual([
    ['sched:sched_wakeup', 'Pool 2', 1],
    ['faults', 'sh', 3],
  ]);
  expect(warnings).toEqual([expect.stringMatching(/no stacks/)]);
});

test('perf’s mangled and half-demangled names are made readable', () => {
  const frames = ['_ZN4shop4Cart3addEi', 'shop::Cart$LT$T$GT$::add::h0123456789abcdef', '[unknown]'];
  const { rows } = read(
    `app 1 1.0: cycles:\n${frames.map((name) => `\t10 ${name} (/lib/libshop.so)\n`).join('')}`,
  );
  expect(rows[0].frames.map(({ fullName }) => fullName)).toEqual([
    'shop::Cart::add(int)',
    expect.stringMatching(/^shop::Cart<T>::add/),
    '[libshop.so]',
  ]);
});

test.each([
  ['comm,tid', '         python3  2089 ', '2089', 1],
  ['comm,period', '         python3    2000000 ', '0', 2e6],
  ['no more', '', '0', 1],
])('perf’s flat samples with %s are read, though most have no symbol', (_, heading, thread, weight) => {
  const places = ['5013d4 [unknown]', '50a652 [unknown]', '508274 PyList_Append', '51ea8a [unknown]'];
  const text = places.map((place) => `${heading}           ${place}\n`).join('');
  const { rows, warnings } = read(text);
  expect(rows.map((row) => [row.leaf, row.thread.id, row.weight])).toEqual(
    places.map((place) => [place.slice(7), thread, weight]),
  );
  expect(warnings).toEqual([]);
});

test('a lone number in perf’s heading goes by its padding, and without any the doubt is told', () => {
  const graph = (heading: string) => read(`${heading} \n\tffffffff8168b6a0 fault\n\n`.repeat(2));
  expect(graph('python3    2000000')).toMatchObject({ byStack: { fault: 4e6 }, warnings: [] });
  expect(graph('python3  2089')).toMatchObject({ byStack: { fault: 2 }, warnings: [] });
  expect(graph('python3 2000000').warnings).toEqual([expect.stringMatching(/could be a period/)]);
});
