import { expect, test } from 'vitest';
import { nativeFixture } from '../../fixtures/native.ts';
import { json, text } from './run.ts';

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
