// What is expected follows from relay.go and catalog.go.
import { expect, test } from 'vitest';
import { opened, read, textOf } from './dumps.ts';

const CROWDS = ['120 goroutines wait to send at one place.', '12 goroutines wait for a mutex at one place.'];

test.each([
  ['nil', 'null-pointer', 49, 'runtime error: invalid memory address or nil pointer dereference'],
  ['system', 'null-pointer', 49, 'runtime error: invalid memory address or nil pointer dereference'],
  ['again', 'panic', 52, 'SECRET-first\nthen: SECRET-second\nline two'],
  ['unlock', 'abort', 54, 'sync: unlock of unlocked mutex'],
  ['overflow', 'stack-overflow', 27, 'stack overflow'],
])('go-%s is a crash at its line', async (name, cause, line, message) => {
  const { trace, titles } = await opened(textOf(`go-${name}.txt`));
  expect(trace.crash()).toMatchObject({ cause, message, thread: { id: '1' }, frame: { location: { line } } });
  expect(titles.slice(1)).toEqual(CROWDS);
});

test.each(['quit', 'crash-quit', 'debug2'])('go-%s is no crash, and proves no deadlock', async (name) => {
  const { trace, titles, threads, warnings } = await opened(textOf(`go-${name}.txt`));
  expect([trace.crash(), titles, warnings]).toEqual([null, CROWDS, '']);
  const senders = threads.filter(({ state }) => state === 'chan send');
  expect(new Set(senders.map(({ thread }) => trace.isDeadlocked(thread)))).toEqual(new Set([null]));
});

test('a profile that counts stacks has as many goroutines as its total', async () => {
  const { threads, titles } = await opened(textOf('go-debug1.txt'));
  expect([threads.length, titles]).toEqual([133, CROWDS.slice(1)]);
  expect(() => read('goroutine profile: total 1\n99999999999 @ 0x1\n')).toThrow(/limit/);
});

test('what Go itself found stuck is deadlocked or leaked', async () => {
  expect((await opened(textOf('go-asleep.txt'))).verdict('1')).toBe(true);
  const { titles } = await opened(textOf('go-debug2.txt').replaceAll('[chan send]', '[chan send (leaked)]'));
  expect(titles[0]).toBe('120 goroutines have leaked: nothing can wake them.');
});

test('a long wait is told', async () => {
  const { trace } = await opened(
    textOf('go-debug2.txt').replace('[sync.Mutex.Lock]', '[semacquire, 45 minutes, locked to thread]'),
  );
  const texts = trace.findings().map(({ text }) => text);
  expect(texts.filter((text) => text.includes('at least 45 minutes'))).toHaveLength(1);
});

const loggedAs = (line: string) =>
  textOf('go-again.txt').replace(/panic: SECRET-first[^]*line two\n/, `${line}\n`);

test.each([
  ['2027/01/04 17:55:38 http: panic serving [::1]:1: ', 'SECRET: no', 'a panic'],
  ['http2: panic serving 10.0.0.1:4558: ', 'assignment to entry in nil map', 'a write to a nil map'],
  [
    'http: panic serving @: ',
    'runtime error: invalid memory address or nil pointer dereference',
    'a nil pointer',
  ],
])('the panic after “%s” is a finding, but no crash', async (start, message, cause) => {
  const { trace, framesOf } = await opened(loggedAs(start + message));
  const [finding] = trace.findings();
  expect(trace.crash()).toBeNull();
  expect(finding.title).toMatch(/^A handler panicked in .* at relay\.go:\d+, and the server went on\.$/);
  expect(finding.text).toContain(cause);
  expect(JSON.stringify(finding)).not.toContain('SECRET');
  expect(framesOf('1').flatMap(({ details }) => details ?? [])).toEqual([`panics with: ${message}`]);
});

test('a server’s line about a panic neither splits a dump nor hides a crash', () => {
  const amid = (name: string) =>
    textOf(name).replace(/^goroutine \d+ \[(?!running)/gm, 'http: panic serving @: no\n$&');
  expect(read(amid('go-debug2.txt')).threads).toHaveLength(133);
  const dying = textOf('go-nil.txt').replace('goroutine 1 ', 'http: panic serving @: no\n$&');
  expect(read(dying).crash.cause).toBe('null-pointer');
});

test('a panic that the program logs in its own words is no crash', () => {
  const { crash, warnings } = read(loggedAs('recovered'));
  expect(crash).toBeNull();
  expect(warnings[0].message).toContain('may have recovered');
});

test('the stack of a recovered panic is not added to the dump before it', () => {
  const logged = textOf('go-single.txt').replace(/^[^]*goroutine 1 /, 'goroutine 900 ');
  const text = textOf('go-debug2.txt') + logged + logged.replace('900', '901');
  expect([1, 2, 3].map((number) => read(text, number).threads.length)).toEqual([133, 1, 1]);
});

test('a lone goroutine, a deep stack and a cut text each say what is missing', () => {
  expect(read(textOf('go-single.txt')).warnings[0].message).toContain('GOTRACEBACK=all');
  expect(read(textOf('go-overflow.txt')).threads[0].cutReason).toMatch(/^Go left out [\d,]+ of its frames$/);
  const text = textOf('go-nil.txt');
  expect(read(text.slice(0, text.indexOf('created by'))).threads[1].end).toBe('truncated');
});

test('a second read lock behind a writer is blamed on the call that asks for it', async () => {
  const { trace } = await opened(textOf('go-read-twice.txt'));
  expect(trace.findings()).toMatchObject([
    { title: expect.stringMatching(/^2 goroutines .* probably behind a writer/), location: { line: 29 } },
  ]);
  expect((await opened(textOf('go-read-once.txt'))).titles).toEqual([]);
});

test('a method that calls another under its type’s mutex is blamed, and not those behind it', async () => {
  const { trace } = await opened(textOf('go-read-own.txt'));
  expect(trace.findings()).toMatchObject([
    { title: expect.stringMatching(/may be waiting for a mutex that it holds/), location: { line: 41 } },
  ]);
});
