// What is expected follows from shop.py.
import { expect, test } from 'vitest';
import { opened, read, textOf } from './dumps.ts';

test.each([
  ['segv', 'The program crashed with SIGSEGV under `peek` at shop.py:17.'],
  ['abort', 'The program crashed with SIGABRT under `<module>` at shop.py:30.'],
])('faulthandler’s %s is a crash under the program’s line', async (name, title) => {
  const { titles, threads, verdict, framesOf } = await opened(textOf(`python-${name}.txt`));
  expect([titles, threads.length, verdict('payer')]).toEqual([[title], 5, null]);
  expect(framesOf('payer')[0]).toMatchObject({ name: 'pay', location: { line: 12 } });
});

const stack = (heading: string, ...calls: string[]) =>
  `${heading} (most recent call first):\n${calls.map((call) => `  File ${call}\n`).join('')}\n`;
const RUN = '"/usr/lib/python3.12/threading.py", line 1012 in run';
const MAIN = '"/srv/app/svc.py", line 34 in <module>';
const crowd = (...calls: string[]) =>
  Array.from({ length: 12 }, (_, at) => stack(`Thread 0x${at + 1}`, ...calls, RUN)).join('');
const aborted = (...calls: string[]) =>
  `Fatal Python error: Aborted\n\n${crowd('"/srv/app/svc.py", line 9 in read_user')}${stack('Current thread 0xff', ...calls)}`;

test.each(['selectors.py", line 415 in select', 'threading.py", line 1169 in _wait_for_tstate_lock'])(
  'SIGABRT in %s blames no line, and comes after the hang',
  async (call) => {
    const { trace } = await opened(aborted(`"/usr/lib/python3.12/${call}`, MAIN));
    expect(trace.crash()).toMatchObject({ cause: 'outside', isCauseGuess: true, frame: null });
    expect(trace.findings()).toMatchObject([
      { text: expect.stringMatching(/^They are in `read_user` at svc\.py:9\./) },
      { title: 'The program ended with SIGABRT, probably sent from outside.', location: null },
    ]);
  },
);

test('SIGABRT at the program’s line may be either, without native frames', async () => {
  expect((await opened(aborted(MAIN))).trace.findings()[0]).toMatchObject({
    title: 'The program ended with SIGABRT: it aborted, or was sent the signal from outside.',
    location: { line: 34 },
    locationLabel: 'where the thread was',
  });
});

test('threads that seem to sleep between their rounds are no crowd', async () => {
  const poller = '"/srv/app/svc.py", line 23 in poller';
  expect((await opened(crowd(poller))).titles).toEqual([]);
  expect((await opened(crowd(poller, '"/srv/app/svc.py", line 5 in handle'))).titles).toHaveLength(1);
  const spied = (native: string, name: string) =>
    Array.from(
      { length: 12 },
      (_, at) =>
        `Thread ${at + 1} (idle)\n    ${native} (python3.12)\n    ${name} (svc.py:9)\n    run (threading.py:1012)\n`,
    ).join('');
  expect((await opened(spied('time_sleep', 'work'))).titles).toEqual([]);
  expect((await opened(spied('lock_PyThread_acquire_lock', 'poller'))).titles).toHaveLength(1);
});

test.each(['python-timeout.txt', 'py-spy.txt', 'py-spy-native.txt', 'py-spy.json'])(
  '%s has five threads and no crash',
  async (name) => {
    const { trace, threads, framesOf } = await opened(textOf(name));
    const places = threads.map(({ id }) => framesOf(id).find(({ category }) => category !== 'runtime').name);
    expect(places.sort()).toEqual(['<module>', 'pay', 'work', 'work', 'work']);
    expect([trace.findings(), trace.info().examined]).toEqual([[], []]);
  },
);

test('a crowd at the program’s own line is told, and an idle pool is not', async () => {
  const blocks = textOf('python-segv.txt').split('\n\n');
  const times12 = (name: string) =>
    Array.from({ length: 12 }, (_, at) =>
      blocks.find((block) => block.includes(name)).replace(/0x\w+/, `0x${at + 1}`),
    ).join('\n\n');
  expect((await opened(times12('[payer]'))).titles).toEqual(['12 threads are at one place.']);
  expect((await opened(times12('[worker-1]'))).titles).toEqual([]);
});

test('the processes of one dump are told apart', () => {
  const text = textOf('py-spy-native.txt');
  const { threads } = read(text + text.replace(/(Process|Thread) /g, '$1 9'));
  expect(new Set(threads.map(({ label }) => /process \d+/.exec(label)[0])).size).toBe(2);
});
