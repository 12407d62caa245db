// Hangs that no cycle of owners proves, beside their healthy twins.
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { opened } from './dumps.ts';

type Thread = [name: string, state: string, lines: string[]];

const dump = (threads: Thread[]) =>
  threads
    .map(([name, state, lines], at) => {
      const stack = lines.map((line) => (line.startsWith('-') ? `\t${line}\n` : `\tat ${line}\n`)).join('');
      return `"${name}" #${at + 1} prio=5 tid=0x1 nid=0x${at + 1} runnable [0x1]\n   java.lang.Thread.State: ${state}\n${stack}\n`;
    })
    .join('');
const jdk = (...calls: string[]) => calls.map((call) => `${call}(Jdk.java:1)`);
const WORKER = jdk('java.util.concurrent.ThreadPoolExecutor.runWorker');
const pool = (number: number, size: number, state: string, lines: string[]) =>
  Array.from({ length: size }, (_, at): Thread => [
    `pool-${number}-thread-${at + 1}`,
    state,
    [...lines, ...WORKER],
  ]);
const findingsOf = async (threads: Thread[]) => (await opened(dump(threads))).trace.findings();

const OWN = 'shop.Shop.price(Shop.java:7)';
const PARK = jdk('jdk.internal.misc.Unsafe.park');
const READ = jdk('sun.nio.ch.NioSocketImpl.read');
const SERVER = jdk('org.apache.catalina.core.StandardWrapperValve.invoke');
const ACCEPTOR: Thread = [
  'main',
  'RUNNABLE',
  [...jdk('java.net.ServerSocket.accept'), 'shop.Shop.main(Shop.java:3)'],
];
const IDLE = [...PARK, ...jdk('java.util.concurrent.ThreadPoolExecutor.getTask')];
const HTTP = [...READ, ...jdk('sun.net.www.http.HttpClient.parseHTTP'), OWN];

test.each([
  ['an HTTP call', HTTP, true],
  ['a query', [...READ, ...jdk('org.postgresql.core.PGStream.receiveChar'), OWN], true],
  ['a connect', [...jdk('java.net.Socket.connect'), OWN], true],
  ['a bare read within a request', [...READ, OWN, ...SERVER], true],
  ['a read from an accepted connection', [...READ, OWN], false],
  ['a read of a request’s body', [...READ, ...SERVER, OWN, ...SERVER], false],
  ['a server’s wait for the next request', [...READ, ...SERVER], false],
])('a whole pool in %s', async (_, lines, isTold) => {
  const found = await findingsOf([ACCEPTOR, ...pool(1, 8, 'RUNNABLE', lines)]);
  expect(found).toMatchObject(isTold ? [{ location: { file: 'shop/Shop.java', line: 7 } }] : []);
});

test('a pool on the network is told only if it is large and has no idle thread', () =>
  fc.assert(
    fc.asyncProperty(fc.integer({ min: 6, max: 10 }), fc.boolean(), async (size, hasIdle) => {
      const idle: Thread[] = hasIdle ? [['pool-1-thread-99', 'WAITING', IDLE]] : [];
      const found = await findingsOf([...pool(1, size, 'RUNNABLE', HTTP), ...idle]);
      expect(found).toHaveLength(size >= 8 && !hasIdle ? 1 : 0);
    }),
    { seed: 1, numRuns: 8 },
  ));

test('a small pool that waits for futures comes before the crowd that waits for it', async () => {
  const awaiting = (line: number) => [
    ...PARK,
    ...jdk('java.util.concurrent.FutureTask.get'),
    `shop.Shop.run(Shop.java:${line})`,
  ];
  const [workers, callers] = [pool(2, 2, 'WAITING', awaiting(5)), pool(1, 14, 'WAITING', awaiting(9))];
  expect(await findingsOf([...callers, ...workers])).toMatchObject([
    { title: expect.stringContaining('may be waiting for itself'), location: { line: 5 } },
    { location: { line: 9 } },
  ]);
  expect(await findingsOf(workers)).toEqual([]);
  expect(await findingsOf([...callers, ...workers, ['pool-2-thread-3', 'WAITING', IDLE]])).toHaveLength(1);
});

const PARKED = '- parking to wait for  <0x20> (a java.util.concurrent.locks.ReentrantLock$NonfairSync)';

test.each([
  ['WAITING', [...PARK, PARKED], true],
  ['WAITING', [...PARK, ...jdk('java.util.concurrent.locks.ReentrantReadWriteLock$WriteLock.lock')], true],
  ['TIMED_WAITING', [...PARK, PARKED], false],
  ['RUNNABLE', READ, false],
])('a queue behind a holder that is %s in %s', async (state, lines, mayBeDeadlock) => {
  const waiter = (line: number): Thread => [
    'waiter',
    'BLOCKED',
    [`shop.Shop.refund(Shop.java:${line})`, '- waiting to lock <0x10> (a java.lang.Object)'],
  ];
  const holder: Thread = ['holder', state, [...lines, OWN, '- locked <0x10> (a java.lang.Object)']];
  const [{ title, remedy, evidence }] = await findingsOf([holder, ...[1, 1, 1, 1, 1, 1, 2].map(waiter)]);
  expect([
    title.includes('may be deadlocked'),
    remedy.includes('jstack -l'),
    evidence.some(({ location }) => location.line === 2),
  ]).toEqual([mayBeDeadlock, mayBeDeadlock, mayBeDeadlock]);
});

test.each([
  ['VirtualThread-unblocker', 0],
  ['Read-Poller', 0],
  ['poller', 1],
])('with a thread called %s, %i things count as examined', async (name, count) => {
  const { trace } = await opened(dump([ACCEPTOR, [name, 'WAITING', PARK]]));
  expect(trace.info().examined).toHaveLength(count);
});
