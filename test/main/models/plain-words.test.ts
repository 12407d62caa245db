import { hash } from 'node:crypto';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { plainWords } from '../../../main/models/plain-words.ts';

test.each([
  'main',
  'pool-1-thread-3',
  'http-nio-8080-exec-12',
  'GC Thread#0',
  'C2 CompilerThread0',
  'IOManager on cap 0',
  'ForkJoinPool.commonPool-worker-1',
  'kafka-producer-network-thread | producer-1',
  'Binder:1234_2',
  'binder:1234_2',
  'kworker/u8:1',
  'I/O dispatcher 3',
  'python3.11',
  'com.example.shop:remote',
  'token-refresher',
  'session reaper',
  'V8.GC_MC_MARK',
  'v8.compile',
  'fs.sync.fstat',
  'db.query',
  'ThreadControllerImpl::RunTask',
  'Choreographer#doFrame',
  'Base64Encode',
  'cpu-clock:ppp',
  'cpu_core/cycles/P',
  'sched:sched_switch',
  'L1-dcache-load-misses',
  'alloc_space',
  'CrRendererMain (4194301)',
  'Thread 4194301',
  '在庫の補充',
  '订单处理-1',
  'Log4j2-TF-1-AsyncLogger',
])('%s is all plain words', (name) => expect(plainWords(name)).toBe(name));

test.each([
  ['RMI TCP Connection(3)-10.20.30.40', 'RMI TCP Connection(3)-…'],
  ['conn 10.20.30.40:5432 reader', 'conn … reader'],
  ['peer [2001:db8::7]:443 writer', 'peer … writer'],
  ['node ip-10-20-30-40', 'node ip-…'],
  ['main-SendThread(zk1.example.org:2181)', 'main-SendThread(…)'],
  ['poll vault.somecorp', 'poll …'],
  ['poll Someones-Laptop.local', 'poll …'],
  ['connect cache7:6379', 'connect …'],
  ['OkHttp https://example.org/a?b=c', 'OkHttp …'],
  ['GET /accounts/someone done', 'GET …'],
  ['GET accounts/someone', 'GET accounts/…'],
  ['mail someone@example.org', 'mail …'],
  ['session-9f8e7d6c5b4a', 'session-…'],
  ['job 550e8400-e29b-41d4-a716-446655440000 retry', 'job … retry'],
  ['order 4111111111111111', 'order …'],
  ['card 4111 1111 1111 1111', 'card …'],
  ['call 555-010-0199 back', 'call … back'],
  ['link aa-bb-cc-dd-ee-ff', 'link …'],
  ['qtp1234567890-21', 'qtp…'],
  ['auth Bearer swordfish', 'auth Bearer …'],
  ["cluster{value='two words'} monitor", 'cluster{value=…} monitor'],
  ['charge sk_live_4eC39HqLyjWDarjtT1zd', 'charge sk_live_…'],
  ['node server.js swordfish (12)', 'node server.js … (12)'],
  ['shop --password swordfish', 'shop …'],
])('%s leaves as %s', (name, shared) => expect(plainWords(name)).toBe(shared));

const word = fc.constantFrom('worker', 'Pool', 'reader', 'http');
const secret = fc.oneof(
  fc.ipV4(),
  fc.ipV6().filter((address) => address.length > 8),
  fc.uuid(),
  fc.stringMatching(/^[a-z]{3,9}\d?\.[a-z]{4,9}\.(com|internal|zone)$/),
  fc.stringMatching(/^[a-z]{3,9}@[a-z]{4,9}\.org$/),
  fc.stringMatching(/^[a-f]\d[\da-f]{10,30}$/),
  fc.stringMatching(/^\d{7,18}$/),
  fc.nat().map((seed) => hash('sha256', String(seed), 'base64').replace(/\W/g, '').slice(0, 24)),
);

test('no address, host or token survives, the words around it do, and a second pass changes nothing', async () => {
  const around = fc.constantFrom([' ', ' '], ['(', ') '], [' "', '" '], [' [', '] ']);
  const property = fc.property(word, around, secret, word, (before, [open, close], value, after) => {
    const shared = plainWords(`${before}${open}${value}${close}${after}`);
    expect(shared).toMatch(new RegExp(`^${before}\\W+${after}$`));
    expect(plainWords(shared)).toBe(shared);
  });
  await fc.assert(property, { seed: 15, numRuns: 1000 });
});
