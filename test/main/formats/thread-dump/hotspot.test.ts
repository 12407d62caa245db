// What is expected follows from Depot.java.
import { expect, test } from 'vitest';
import { opened, read, textOf } from './dumps.ts';

test.each(['jstack-11.txt', 'kill-3-17.txt', 'print-l-25.txt'])(
  '%s has both deadlocks, the queue and the crowd',
  async (name) => {
    const { titles, verdict, holderFor, framesOf, warnings, threads } = await opened(textOf(name));
    expect(titles).toEqual([
      'Threads “mover-1” and “mover-2” are deadlocked.',
      'Threads “loader-1” and “loader-2” are deadlocked.',
      'Thread “clerk-0” and 3 others are held up by thread “weigher”.',
      '12 threads wait at one place for a semaphore.',
    ]);
    const names = ['mover-1', 'loader-2', 'clerk-3', 'poller-1', 'finder', 'bell "front"', 'truck-0'];
    expect(names.map(verdict)).toEqual([true, true, false, false, null, null, null]);
    expect(names.map(holderFor)).toEqual(['mover-2', 'loader-1', 'weigher', 'poller-2', null, null, null]);
    expect(threads.filter(({ label }) => label === 'mover-1')).toHaveLength(1);
    expect(framesOf('mover-1')[0]).toMatchObject({
      function: 'Depot.move',
      location: { file: 'Depot.java', line: 21 },
    });
    expect(framesOf('main').map((frame) => frame.function)).toContain('java.lang.Thread.sleep');
    expect(
      framesOf('bell "front"')
        .flatMap(({ details }) => details ?? [])
        .join(),
    ).not.toContain('holds');
    expect(warnings).toContain('has a timeout');
    expect(warnings).not.toMatch(/could not be matched|stops before/);
  },
);

test.each(['virtual-25.txt', 'virtual-25.json'])(
  '%s follows monitors through a virtual thread',
  async (name) => {
    const { verdict, holderFor, trace } = await opened(textOf(name));
    expect(['mover-1', 'mover-2', 'loader-1', 'clerk-0'].map(verdict)).toEqual([true, true, null, false]);
    expect(holderFor('mover-2')).toBe('mover-1');
    expect(trace.info().notExamined[0].reason).toContain('5 threads wait for a lock whose holder');
  },
);

test.each(['virtual-21.txt', 'virtual-21.json'])(
  '%s has no locks, and claims nothing about them',
  async (name) => {
    const { verdict, titles, trace, framesOf } = await opened(textOf(name));
    expect(['mover-1', 'mover-2', 'loader-1'].map(verdict)).toEqual([null, null, null]);
    expect(titles).toEqual(['12 threads wait at one place for a semaphore.']);
    expect(trace.info().examined).toEqual([]);
    expect(framesOf('mover-1').at(-1).function).toBe('java.lang.VirtualThread.run');
  },
);

test.each(['virtual-jstack-21.txt', 'virtual-jstack-25.txt'])(
  '%s says that it lacks virtual threads',
  async (name) => {
    const { verdict, warnings, trace } = await opened(textOf(name));
    expect(verdict('mover-2')).toBeNull();
    expect(warnings).toContain('virtual threads');
    expect(trace.info().examined).toEqual([]);
    expect(trace.info().notExamined[0].reason).toMatch(/virtual threads.*Thread\.dump_to_file/);
  },
);

test('two static initializers that need each other are a deadlock, though the JVM calls them runnable', async () => {
  expect((await opened(textOf('init-21.txt'))).titles).toEqual([
    'Threads “main” and “other” are deadlocked.',
  ]);
});

test('a reported cycle of threads that share a name is never lost in silence', async () => {
  const { warnings, titles } = await opened(textOf('jstack-11.txt').replace(/loader-\d/g, 'loader'));
  expect(titles).not.toContain('2 threads are deadlocked.');
  expect(warnings).toContain('could not be matched');
});

test('Java 7’s headings, without the first line, are not taken for Android’s', async () => {
  const text = textOf('jstack-11.txt');
  const old = text.slice(text.indexOf('"main"')).replace(/ #\d+| os_prio=.*elapsed=\S+/g, '');
  expect((await opened(old)).verdict('mover-1')).toBe(true);
});

test('a dump that stops early says so', () => {
  const text = textOf('print-l-25.txt');
  const { threads, warnings } = read(text.slice(0, text.indexOf('\tat Depot.lambda$main$1')));
  expect(threads.at(-1)).toMatchObject({ label: 'mover-1', end: 'truncated', lockWait: { holder: null } });
  expect(warnings[0].message).toContain('stops before its end');
});
