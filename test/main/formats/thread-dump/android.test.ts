import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { BufferSource } from '../../../../main/io/byte-sources.ts';
import { unlessDamaged } from '../../../../shared/input/problems.ts';
import { ALL, analysed } from '../../engine/traces.ts';
import { importers } from '../importers.ts';

const { anr } = importers;

const FILE = join(import.meta.dirname, '../../../fixtures/android/anr.txt');
const TEXT = readFileSync(FILE, 'utf8');

const read = (text: string) =>
  anr.open({ file: new BufferSource(Buffer.from(text)), request: {} }).readThreads(() => {});
const eachLine = (change: (line: string) => string) => TEXT.split('\n').map(change).join('\n');

test('threads have their states, and each wait leads to the holder of its lock', () => {
  const { threads, warnings } = read(TEXT);
  expect(
    threads.map(({ kind, id, label, state, lockWait }) => [kind, id, label, state, lockWait?.holder]),
  ).toEqual([
    ['java', '4100', 'main', 'Blocked', 1],
    ['java', '4131', 'checkout', 'Blocked', 2],
    // Its line names no holder, but another thread lists the lock.
    ['java', '4132', 'restock "größe"', 'Blocked', 1],
    ['java', '4133', 'printer', 'Waiting', undefined],
    // The printer lists this lock, but gave it up to wait.
    ['java', '4134', 'feeder', 'Blocked', null],
    ['java', '4135', 'scanner', 'Native', undefined],
    ['native', '4140', 'RenderThread', 'Native', undefined],
  ]);
  expect(warnings).toEqual([]);
});

test('frames have their names, lines and locks, and the cycle is a deadlock', async () => {
  const trace = await analysed({ file: FILE });
  const framesOf = (label: string) =>
    trace.frames({ ...ALL, thread: trace.threads({ ...ALL, text: label }).rows[0].thread }).rows;
  expect(framesOf('checkout')).toMatchObject([
    { function: 'com.example.shop.Stock.take', location: { file: 'com/example/shop/Stock.kt', line: 12 } },
    { name: 'Basket.pay', details: ['holds com.example.shop.Basket 0x0a000001'] },
  ]);
  expect(framesOf('scanner')).toMatchObject([
    { kind: 'native', function: 'read', module: 'libc.so', address: '0xa2f58' },
    { name: 'scan::Port::next', function: 'scan::Port::next(int) const' },
    { function: null, address: '0x1b00' },
    { kind: 'java', type: 'native method', location: null },
  ]);
  expect(JSON.stringify(trace.findings()[0])).toMatch(/checkout.*restock.*deadlocked/);
});

test.each([
  ['with CRLF', eachLine((line) => `${line}\r`)],
  ['with CR alone', TEXT.replaceAll('\n', '\r')],
  ['in colour', eachLine((line) => `\x1b[38;5;40m${line}\x1b[0m`)],
  ['with blank lines', eachLine((line) => `${line}\n`)],
  ['without indentation', eachLine((line) => line.trim())],
  ['in logcat', eachLine((line) => `03-01 09:15:02.114  4100  4105 I art     : ${line}`)],
  [
    'in logcat’s brief form, among other lines',
    eachLine((line) => `I/art     ( 4100): ${line}\nD/wifi    (  812): scan`),
  ],
  [
    'in a bug report',
    `== dumpstate: 2024-03-01\n${'other: 1\n'.repeat(9000)}${TEXT}\n------ MEMORY INFO ------\n`,
  ],
])('a dump %s reads the same', (_, text) => {
  expect(anr.recognises(Buffer.from(text).subarray(0, 4096))).toBe(true);
  expect(read(text)).toEqual(read(TEXT));
});

const fixture = (name: string) => readFileSync(join(FILE, '..', name), 'utf8');
const summaryOf = ({ threads }) =>
  threads.map(({ label, stateText, depth, end, lockWait }) => [
    label,
    stateText,
    depth,
    end,
    lockWait?.holder,
  ]);
const placesOf = ({ frames }) =>
  frames.flatMap(({ location }) => (location ? [`${location.file.split('/').at(-1)}:${location.line}`] : []));

test.each([
  ['as it is', (text) => text],
  ['with no-break spaces', (text) => text.replaceAll(' ', '\u00a0')],
  ['with a badge', (text) => text.replaceAll('tid=1 Blocked', '$&Main thread')],
])('the Play Console’s text, %s, has each thread once', (_, change) => {
  const dump = read(change(fixture('play-console.txt')));
  expect(summaryOf(dump)).toEqual([
    ['main', 'waiting for a monitor', 3, 'complete', 2],
    ['Timer-0', 'waiting with a timeout', 0, 'not-recorded', undefined],
    ['counter', 'waiting for a monitor', 2, 'complete', 0],
    ['RenderThread', 'in native code', 1, 'complete', undefined],
  ]);
  expect(placesOf(dump)).toEqual(['Till.java:18', 'Drawer.kt:31']);
  expect(dump.frames[2].function).toBe('java.lang.reflect.Method.invoke');
  expect(dump.warnings).toEqual([]);
});

test('a thread that was copied without the holder of its lock says so', () => {
  const [main] = fixture('play-console.txt').split('"Timer-0"');
  expect(read(main).warnings).toEqual([{ message: expect.stringContaining('holder (tid=9) is not in') }]);
});

test('Dalvik’s dump has its states, holders and lines', () => {
  const dump = read(fixture('dalvik.txt'));
  expect(summaryOf(dump)).toEqual([
    ['main', 'waiting for a monitor', 3, 'complete', 1],
    ['counter', 'waiting for a monitor', 2, 'complete', 0],
    ['pool-1', 'waiting', 2, 'complete', undefined],
    ['GC', 'waiting inside the runtime', 2, 'complete', undefined],
  ]);
  expect(placesOf(dump)).toEqual(['Till.java:18', 'Thread.java:841', 'Thread.java:1205']);
  expect(dump.threads[0].lockWait.lock.id).toBe('0x43000010');
});

test('the threads of two processes are told apart, and wait only for their own', () => {
  const { threads } = read(
    TEXT + TEXT.replaceAll('4100', '5100').replace('Cmd line: com.example.shop', '$&:sync'),
  );
  expect([threads[0], threads[7]]).toMatchObject([
    { label: 'main (com.example.shop)', lockWait: { holder: 1 } },
    { label: 'main (com.example.shop:sync)', lockWait: { holder: 8 } },
  ]);
});

test('a dump that stops early says so, and one without threads is refused', () => {
  const { threads, warnings } = read(TEXT.slice(0, TEXT.indexOf('  at com.example.shop.Basket.pay')));
  expect(threads.map(({ end }) => end)).toEqual(['complete', 'truncated']);
  expect(warnings[0].message).toContain('stops in the middle');
  expect(() => read(TEXT.slice(0, TEXT.indexOf('"main"')))).toThrow(/holds no thread dump/);
});

test('any selection of lines, cut anywhere, gives threads that wait only for others, or an InputError', async () => {
  const line = fc
    .tuple(fc.constantFrom(...TEXT.split('\n')), fc.nat(300))
    .map(([text, length]) => text.slice(0, length));
  await fc.assert(
    fc.property(fc.array(line, { maxLength: 80, size: 'max' }), (lines) => {
      const threads = unlessDamaged(() => read(lines.join('\n')))?.threads ?? [];
      threads.forEach(({ lockWait }, at) => {
        expect(lockWait?.holder).not.toBe(at);
        expect(lockWait?.holder ?? 0).toBeLessThan(threads.length);
      });
    }),
    { seed: 1, numRuns: 300 },
  );
});
