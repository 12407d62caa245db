import { expect, test } from 'vitest';
import { nativeFixture } from '../../fixtures/native.ts';
import { coreFixture } from '../../fixtures/unpacked.ts';
import { json, stillframe, text } from './run.ts';

test('stacks gives the crash, marks inlined frames and folds recursion', () => {
  const { request, frames } = nativeFixture('eh-recursion');
  const printed = text('stacks', request.file);
  expect(printed).toContain('SIGSEGV at address 0x10');
  expect(printed).toMatch(new RegExp(`peek +crash.c:${frames[0][2]} +inlined`));
  expect(printed).toMatch(/odd .* ┐ × 100\n/);
  const [thread] = json('stacks', request.file).threads;
  expect(thread).toMatchObject({ kind: 'native', crashed: true, complete: true });
  expect(thread.frames.map((frame) => [frame.address, frame.function, frame.line, frame.inlined])).toEqual(
    frames,
  );
});

test('modules lists what was found', () => {
  const { request } = nativeFixture('eh-fault');
  expect(text('modules', request.file)).toMatch(/eh +0x400000 +\w+ +symbols, lines, \.eh_frame/);
});

test('stacks --variables lists each frame’s values, and --print one value or memory', () => {
  const { file, exe, sysroot } = coreFixture('variables/ledger').request;
  const ask = (...options: string[]) =>
    stillframe(['stacks', file, '--exe', exe, '--sysroot', sysroot, ...options]);
  expect(ask('--variables').stdout).toMatch(
    / {6}batch = 42 {2}int\n[^]*→ +0x\w+ +mov %edx,\(%rcx\)[^]*rcx 0x0 /,
  );
  const [, charge] = JSON.parse(ask('--variables', '--json').stdout).threads[0].frames;
  expect(charge.variables).toContainEqual(
    expect.objectContaining({ name: 'total', type: 'long', value: null }),
  );
  expect(ask('--print', 'account->next').stdout).toMatch(
    /In post.*\naccount\.next = 0x.*\n {2}owner = "Spare"/,
  );
  expect(ask('--print', 'missing')).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('`missing`'),
  });
});
