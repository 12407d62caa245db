import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { unlessDamaged } from '../../../../shared/input/problems.ts';
import { everyExport } from '../../engine/sharing/exporting.ts';
import { opened, read, textOf } from './dumps.ts';

const NAMES = ['print-l-25.txt', 'go-again.txt', 'go-debug1.txt', 'python-segv.txt', 'py-spy.txt'];

const second = (at: number) => String(at % 60).padStart(2, '0');
const LOGS: Record<string, (line: string, at: number) => string> = {
  CRLF: (line) => `${line}\r`,
  journald: (line, at) =>
    `${at < 9 ? 'Jan 31' : 'Feb  1'} 10:00:${second(at)} host app[812]: ${line.replace('\t', '        ')}\nFeb  1 10:00:00 host cron[9]: at job(x.sh:1)`,
  syslog: (line, at) => `2024-03-01T10:00:${second(at)}.1+01:00 host app: ${line.replaceAll('\t', '#011')}`,
  kubectl: (line, at) => `[pod/web-7d4b9-x2k/web] 2024-03-01T10:00:${second(at)}.${at}Z ${line}`,
  console: (line, at) => `[${String(at * 7).padStart(5)}.000100] app[812]: ${line}`,
  containerd: (line, at) => `2024-03-01T10:00:00.${at}Z stderr F ${line}`,
  Compose: (line) => `\x1b[36mweb-1  | \x1b[0m${line}\nweb-2  | GET /health`,
  Docker: (line) => JSON.stringify({ log: `${line}\n`, stream: 'stderr' }),
  'a busy program': (line) =>
    `${line}${/^\s|:$/.test(line) && !line.includes('SECRET') ? '\n{"level":"info","msg":"served"}' : ''}`,
};

test.each(NAMES.flatMap((name) => Object.keys(LOGS).map((log) => [name, log])))(
  '%s reads the same from %s',
  (name, log) => {
    const text = textOf(name);
    expect(read(text.split('\n').map(LOGS[log]).join('\n'))).toEqual(read(text));
  },
);

test.each(NAMES)('%s is found far into a log', (name) => {
  const log = '2024/03/01 10:00:00 served /cart;jsessionid in 12\n'.repeat(12_000);
  expect(read(`${log}${textOf(name)}${log}stopped\n`)).toEqual(read(textOf(name)));
});

test('of several dumps the last opens, and a crash among the others is mentioned', () => {
  const text = textOf('go-single.txt') + textOf('go-quit.txt');
  expect(read(text)).toMatchObject({
    crash: null,
    warnings: [
      {
        message: 'The file holds 2 thread dumps. This is the last. Number 1 is of a crash.',
        remedy: 'first-dump',
      },
    ],
  });
  expect(read(text, 1).crash.cause).toBe('null-pointer');
  expect(() => read(text, 3)).toThrow(/the last is 2/);
});

test('two processes that write at once keep their own dumps', () => {
  const texts = [textOf('go-nil.txt'), textOf('go-unlock.txt')];
  const [one, other] = texts.map((text) => text.split('\n'));
  const mixed = other.map((line, at) => `web-1 | ${one[at] ?? ''}\nweb-2 | ${line}`).join('\n');
  const found = [1, 2].map((number) => read(mixed, number));
  expect(found.map(({ threads }) => threads.length)).toEqual([133, 133]);
  expect(found.map(({ crash }) => crash.cause).sort()).toEqual(['abort', 'null-pointer']);
});

test.each([
  ['go-again.txt', (text) => text],
  ['go-unlock.txt', (text) => text.replace('sync: unlock of unlocked mutex', 'SECRET')],
  ['go-debug1.txt', (text) => text],
  ['python-segv.txt', (text) => text.replace('Segmentation fault', 'SECRET')],
  ['py-spy.txt', (text) => text.replace('shop.py stay', 'shop.py SECRET')],
])('messages, labels, locals and arguments of %s stay out of exports', async (name, plant) => {
  const text = plant(textOf(name));
  expect(text).toContain('SECRET');
  for (const [what, bytes] of everyExport((await opened(text)).trace))
    expect(bytes.includes('SECRET'), what).toBe(false);
});

test('any selection of lines, cut anywhere, gives threads that wait only for others, or an InputError', async () => {
  const lines = [
    ...new Set(
      [...NAMES, 'virtual-25.txt', 'go-quit.txt'].flatMap((name) => textOf(name).split('\n').slice(0, 200)),
    ),
  ];
  const line = fc
    .tuple(fc.constantFrom(...lines), fc.nat(600))
    .map(([text, length]) => text.slice(0, length));
  await fc.assert(
    fc.property(fc.array(line, { maxLength: 120, size: 'max' }), (chosen) => {
      const { threads = [], crash = null } = unlessDamaged(() => read(chosen.join('\n'))) ?? {};
      threads.forEach(({ lockWait, crashed }, at) => {
        expect(lockWait?.holder).not.toBe(at);
        expect(lockWait?.holder ?? 0).toBeLessThan(threads.length);
        expect(crashed).toBe(crash?.thread === at);
      });
    }),
    { seed: 1, numRuns: 300 },
  );
});
