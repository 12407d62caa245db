import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { describe, expect, test, type TestContext } from 'vitest';
import { diagnoseMessage } from '../../../../main/formats/common/process/crash/abort-message.ts';
import { isFatalHelper } from '../../../../main/formats/common/process/crash/blame.ts';
import { getterResult } from '../../../../main/formats/common/process/crash/getter.ts';
import { diagnosePanic } from '../../../../main/formats/common/process/crash/panic.ts';
import { AARCH64, X86_64 } from '../../../../main/target/architecture.ts';
import { Memory } from '../../../../main/target/memory.ts';
import { causeFixture } from '../../../fixtures/causes.ts';
import { nativeFixture } from '../../../fixtures/native.ts';
import { json, text } from '../../cli/run.ts';
import { reportData, withSource } from '../../engine/sharing/exporting.ts';
import { ALL, analysed } from '../../engine/traces.ts';

function memoryOf(start: number, bytes: Buffer): Memory {
  const source = {
    size: bytes.length,
    readInto: (target: Uint8Array, offset: number) => bytes.copy(target, 0, offset),
  };
  return new Memory([{ start, end: start + bytes.length, source, offset: 0 }] as never);
}

async function withLibraries(name: string, { skip }: TestContext) {
  const fixture = causeFixture(name);
  const trace = await analysed({
    ...fixture.request,
    sysroot: name.startsWith('arm') ? '/usr/aarch64-linux-gnu' : undefined,
  });
  skip(!trace.modules().every(({ status }) => status === 'found' || status === 'in-dump'));
  return { ...fixture, trace };
}

describe('without the libraries', () => {
  test.each([
    ['x86-assert', 'assertion'],
    ['x86-double-free', 'double-free'],
    ['x86-bad-free', 'heap-corruption'],
    ['x86-smash', 'stack-smashing'],
    ['x86-fortify', 'buffer-overflow'],
    ['x86-overflow', 'stack-overflow'],
    ['x86-thread-overflow', 'stack-overflow'],
    ['x86-caught', 'abort'],
  ])('%s is %s, with what the program said', async (name, cause) => {
    const { request, said } = causeFixture(name);
    const crash = (await analysed(request)).crash();
    expect(crash).toMatchObject({ cause, isCauseGuess: false, message: said || null });
  });

  test('an exception has its type, and is a guess', async () => {
    const trace = await analysed(causeFixture('x86-throw').request);
    expect(trace.crash()).toMatchObject({
      exceptionType: 'shop::Refused',
      isCauseGuess: true,
      message: null,
    });
    expect(trace.findings()[0].title).toContain('may be');
  });

  test('a thread that only took a signal for the process is not blamed', async () => {
    const trace = await analysed(causeFixture('x86-kill').request);
    expect(trace.crash()).toMatchObject({ cause: 'unknown', thread: null, frame: null });
    expect(trace.threads(ALL).rows.some(({ crashed }) => crashed)).toBe(false);
  });
});

describe('with the libraries', () => {
  test.for([
    'x86-reraise',
    'x86-blocked',
    'clang-alternate',
    'x86-abort',
    'x86-info',
    'x86-kill',
    'arm-abort',
    'arm-info',
    'arm-kill',
  ])('the handler of %s is looked through', async (name, context) => {
    const { trace, line } = await withLibraries(name, context);
    expect(trace.crash()).toMatchObject({
      signal: 'SIGSEGV',
      cause: 'null-pointer',
      faultAddress: '0x0',
      endedBy: /abort|info/.test(name) ? 'SIGABRT' : 'SIGSEGV',
      thread: { crashed: true },
      frame: { name: 'peek', location: { line } },
    });
    expect(trace.threads(ALL).rows.filter(({ crashed }) => crashed)).toHaveLength(1);
  });

  test.for(['x86-alarm', 'arm-alarm'])(
    'a handler of no fault is itself blamed in %s',
    async (name, context) => {
      const { trace, line } = await withLibraries(name, context);
      expect(trace.crash()).toMatchObject({
        signal: 'SIGABRT',
        isInHandler: true,
        frame: { location: { line } },
      });
    },
  );

  test.for([
    ['x86-assert-handled', 'assertion', 'a failed assertion in `check_stock`'],
    ['x86-double-free', 'double-free', 'a double free in `release`'],
    ['x86-smash', 'stack-smashing', 'stack smashing, noticed in `smash`'],
    ['arm-assert', 'assertion', 'a failed assertion in `check_stock`'],
    ['arm-double-free', 'double-free', 'a double free in `release`'],
    ['arm-smash', 'stack-smashing', 'stack smashing, noticed in `smash`'],
    ['x86-overflow', 'stack-overflow', 'a stack overflow in `descend`'],
    ['x86-caught', 'abort', 'SIGABRT in `give_up`'],
    ['x86-helper', 'abort', 'SIGABRT in a call from `commit`'],
  ])('%s is %s', async ([name, cause, words], context) => {
    const { trace, line, said } = await withLibraries(name, context);
    expect(trace.crash()).toMatchObject({ cause, message: cause === 'abort' ? null : said || null });
    expect(trace.findings()[0]).toMatchObject({
      title: `The program crashed with ${words}.`,
      location: { line },
    });
  });

  test.for(['x86-throw', 'x86-mixed', 'x86-fixed', 'x86-int', 'x86-masked', 'llvm-throw'])(
    'the exception of %s is what the runtime printed',
    async (name, context) => {
      const { trace, line, said } = await withLibraries(name, context);
      const [, exceptionType, what = null] =
        /instance of '(.*?)'(?:\n {2}what\(\): {2}(.*))?$/s.exec(said) ?? /of type (\S+): (.*)$/s.exec(said)!;
      const crash = trace.crash();
      expect(crash).toMatchObject({ cause: 'exception', isCauseGuess: false, exceptionType });
      expect(crash.frame.location.line).toBe(line);
      if (name === 'x86-masked')
        expect(crash).toMatchObject({
          message: null,
          whyNoMessage: expect.stringContaining('cannot be run'),
        });
      else expect(crash.message).toBe(what);
    },
  );
});

test('stack smashing is blamed on the function with the guard, though its check has no line', async (context) => {
  const { trace, line, request } = await withLibraries('clang-smash', context);
  expect(trace.crash()).toMatchObject({ frame: { name: 'parse', location: null }, through: null });
  expect(trace.threadGroups(ALL).rows[0].place.name).toBe('parse');
  expect(trace.findings()[0]).toMatchObject({
    title: 'The program crashed with stack smashing, noticed in `parse`.',
    text: expect.stringContaining('may be false'),
    location: { line },
    locationLabel: expect.stringContaining('has no line'),
  });
  const input = [request.file, '--exe', request.exe];
  expect(text('stacks', ...input)).toContain('may be false');
  expect(text('triage', ...input)).toMatch(/noticed in `parse`(?![^]*under `)/);
});

test('a fault in a library has the function that was called, and the line that called it', async (context) => {
  const { trace, line } = await withLibraries('clang-library', context);
  const [{ title, location }] = trace.findings();
  expect(title).toMatch(/ in `libz[^`]*`, in a call of `compress2` from `pack` at /);
  expect(location.line).toBe(line);
});

test('a signal that was raised without a fault has no cause, though its handler ran on an alternate stack', async (context) => {
  const { trace } = await withLibraries('clang-raise', context);
  expect(trace.crash()).toMatchObject({ cause: 'unknown', faultAddress: null });
});

test('a pure virtual call is named', async (context) => {
  const { trace, line, said } = await withLibraries('clang-pure', context);
  expect(said).toContain('pure virtual method called');
  expect(trace.crash().cause).toBe('pure-virtual');
  expect(trace.findings()[0]).toMatchObject({
    title: 'The program crashed with a pure virtual call in `Shape::measure`.',
    location: { line },
  });
});

test('the address of a SIGFPE is said to be the instruction’s', async () => {
  const { request, folder } = causeFixture('clang-divide');
  const trace = await analysed(request);
  const address = `0x${(Number(trace.modules()[0].start) + Number(trace.crash().frame.address)).toString(16)}`;
  expect(trace.findings()[0].text).toContain(`The instruction is at ${address}.`);
  expect(text('stacks', request.file, '--sysroot', folder)).toContain(`in the instruction at ${address}`);
});

test('a deadlock in a crash handler has the fault that came first', async (context) => {
  const { trace, line } = await withLibraries('clang-hang', context);
  expect(trace.crash()).toBeNull();
  expect(trace.findings()[0].text).toContain(
    `after a SIGSEGV in \`peek\` at astray.cpp:${line}: it used a null pointer.`,
  );
});

test('a frame without a symbol goes by its own address, and its function is one box', async () => {
  const { request, frames, write } = nativeFixture('eh-recursion');
  const program = readFileSync(request.exe);
  // With its debug sections renamed and no table of symbols, it is as if stripped.
  const headers = Number(program.readBigUInt64LE(40));
  for (let at = headers; at < headers + program.readUInt16LE(60) * 64; at += 64)
    if (program.readUInt32LE(at + 4) === 2) program.writeUInt32LE(0, at + 4);
  const exe = write('eh', Buffer.from(program.toString('latin1').replaceAll('.debug_', '.other_'), 'latin1'));
  const trace = await analysed({ ...request, exe });
  const { rows } = trace.frames({ ...ALL, thread: 0 });
  const hosts = frames.filter(([, , , isInlined]) => !isInlined);
  expect(rows.map(({ name }) => name)).toEqual(hosts.map(([address]) => `eh+${address}`));
  expect(trace.findings()[0].title).toContain(`eh+${hosts[0][0]}`);
  const functions = new Set(rows.map(({ fullName }) => fullName));
  expect(functions.size).toBe(new Set(hosts.map(([, name]) => name)).size);
});

test('a message is printed, and leaves only with values', () => {
  const { request, said, folder } = causeFixture('x86-assert');
  const input = [request.file, '--sysroot', folder];
  expect(text('summary', ...input)).toContain(`Message: ${said}`);
  const { findings, process } = json('summary', ...input);
  expect(JSON.stringify(findings)).not.toContain('tangerine');
  expect(process).toEqual({
    executable: '/tmp/build/causes/x86',
    buildId: expect.stringMatching(/^\w{40}$/),
  });
  expect(readFileSync(request.exe).includes(Buffer.from(process.buildId, 'hex'))).toBe(true);

  const exported = (name: string, ...options: string[]) => {
    text('export', ...input, '-o', join(folder, name), ...options);
    return json('stacks', join(folder, name)).crash;
  };
  expect(exported('plain.stillframe')).toMatchObject({ cause: 'assertion', message: null });
  expect(exported('full.stillframe', '--with-values').message).toContain('tangerine');
});

test('a web page has the message only with values', async () => {
  const { request, said } = causeFixture('x86-assert');
  const trace = await withSource(request);
  expect(reportData(trace).crashMessage).toBeNull();
  expect(reportData(trace, { withValues: true }).crashMessage).toBe(said);
});

test.each([
  ['double free or corruption (!prev)', 'double-free', true],
  ['double free or corruption (out)', 'double-free', true],
  ['malloc(): corrupted top size', 'heap-corruption', undefined],
  ['corrupted size vs. prev_size', 'heap-corruption', undefined],
  ["a: malloc.c:2379: sysmalloc: Assertion `old_size >= MINSIZE' failed.", 'heap-corruption', undefined],
  ['a: a.c:3: f: Assertion `!"free(): double free detected"\' failed.', 'assertion', undefined],
  ['The futex facility returned an unexpected error code.', 'abort', undefined],
])('“%s” is %s', (message, cause, isGuess) => {
  const diagnosis = diagnoseMessage(message);
  expect([diagnosis.cause, diagnosis.isCauseGuess]).toEqual([cause, isGuess]);
});

test('helpers that report a fatal error are told from the program’s own work', () => {
  const helpers = [
    'die',
    'log_fatal',
    '_serverPanic',
    'node::Abort',
    'google::LogMessage::Flush',
    'Py_FatalError',
  ];
  expect(helpers.filter((name) => !isFatalHelper(name))).toEqual([]);
  expect(['abort_order', 'main', 'diet', 'check_stock', 'Fatal::parse'].filter(isFatalHelper)).toEqual([]);
});

test('a getter gives its field, and other code gives nothing', async () => {
  const START = 0x10000;
  const resultOf = (architecture, code: string, offset: number, value: number) => {
    const bytes = Buffer.alloc(512);
    bytes.write(code, 'hex');
    bytes.writeBigUInt64LE(BigInt(value), 256 + offset);
    return getterResult({ architecture, memory: memoryOf(START, bytes) }, START, START + 256);
  };
  const hex = (...words: number[]) => Buffer.from(Uint32Array.from(words).buffer).toString('hex');
  const property = fc.asyncProperty(
    fc.nat(15),
    fc.maxSafeNat(),
    fc.boolean(),
    async (field, value, isMarked) => {
      const offset = field * 8;
      const load = `${isMarked ? 'f30f1efa' : ''}488b47${offset.toString(16).padStart(2, '0')}`;
      expect(resultOf(X86_64, `${load}c3`, offset, value)).toBe(value);
      // inc rax
      expect(resultOf(X86_64, `${load}48ffc0c3`, offset, value)).toBeNull();
      const ldr = [...(isMarked ? [0xd503245f] : []), 0xf9400000 + (field << 10)];
      expect(resultOf(AARCH64, hex(...ldr, 0xd65f03c0), offset, value)).toBe(value);
      // mov x0, x1
      expect(resultOf(AARCH64, hex(...ldr, 0xaa0103e0, 0xd65f03c0), offset, value)).toBeNull();
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 40 });
});

describe('a Rust panic', () => {
  // A Rust program holds its standard library, so these are the words that gdb shows in one, at other addresses.
  const [STACK, PLACE, OTHER_PLACE, FILE, TEXT] = [0x10000, 0x10200, 0x10220, 0x10300, 0x10400];
  function panicWith(changes: Record<number, number>) {
    const bytes = Buffer.alloc(0x500);
    const words = {
      ...{ 1: 32, 2: TEXT, 3: 20, 4: STACK + 11 * 8 },
      ...{ 11: STACK + 20 * 8, 12: PLACE, 13: STACK + 17 * 8, 17: STACK + 20 * 8, 18: PLACE },
      ...{ 64: FILE, 65: 4, 66: 3, 68: FILE, 69: 4, 70: 9 },
      ...changes,
    };
    for (const [at, word] of Object.entries(words)) bytes.writeBigUInt64LE(BigInt(word), Number(at) * 8);
    bytes.write('p.rs', FILE - STACK);
    bytes.write('order 4711 too large', TEXT - STACK);
    const frames = [
      ['std::panicking::panic_with_hook', -8, 0],
      ['std::panicking::panic_handler::{closure#0}', 0, 8],
      ['std::panicking::panic_handler', 8, 16],
      ['core::panicking::panic_fmt', 16, 24],
    ].map(([name, start, end]) => ({ name, stack: { start: STACK + +start * 8, end: STACK + +end * 8 } }));
    const target = { memory: memoryOf(STACK, bytes), images: [{ start: PLACE, end: TEXT }] };
    return diagnosePanic({ target, frames } as never);
  }

  test('has its place and message', () => {
    expect(panicWith({})).toMatchObject({
      panicPlace: { file: 'p.rs', line: 3 },
      message: 'order 4711 too large',
    });
  });
  test('has no message from a text that nothing leads to', () => {
    expect(panicWith({ 4: 0 }).message).toBeUndefined();
  });
  test('has no place where a leftover word gives a second', () => {
    expect(panicWith({ 16: OTHER_PLACE }).panicPlace).toBeUndefined();
  });
});
