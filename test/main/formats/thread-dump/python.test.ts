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
