import { join } from 'node:path';
import { expect, test } from 'vitest';
import { parseAllowance } from '../../../main/cli/commands/diff-allowance.ts';
import { ghcFixture } from '../../fixtures/ghc.ts';
import { samplesFrom, writeProfile } from '../../fixtures/profiles.ts';
import { SAMPLE, scratchFolder, stillframe, text } from './run.ts';

const statusOf = (...args: string[]) => stillframe(args).status;
const profile = (weight: number) =>
  writeProfile(join(scratchFolder(), 'run.json'), [samplesFrom(`main parse ${weight}`)]);

// The sample has a deadlock and two leaks, and did not crash.
test('summary gives its usual answer, and exits with 3 on a kind that it found', () => {
  expect(stillframe(['summary', SAMPLE, '--fail-on', 'crash,deadlock'])).toMatchObject({
    status: 3,
    stdout: text('summary', SAMPLE),
    stderr: expect.stringContaining('--fail-on: it has findings of kind deadlock.'),
  });
  const hidden = stillframe(['summary', SAMPLE, '--fail-on', 'leak', '--limit', '1', '--json']);
  expect([hidden.status, JSON.parse(hidden.stdout).findings.length]).toEqual([3, 1]);
  expect(statusOf('summary', SAMPLE, '--fail-on', 'crash')).toBe(0);
  expect(statusOf('summary', SAMPLE, '--fail-on', 'crash,leek')).toBe(2);
  expect(statusOf('summary', 'LICENSE', '--fail-on', 'crash')).toBe(1);
});

// GHC's own census of the two differs by 440 kB.
test('diff exits with 3 if a core’s objects grew by more than is allowed', () => {
  const [before, after] = ['before', 'after'].map((name) => ghcFixture(`faults/growth-${name}`).request.file);
  expect(stillframe(['diff', before, after, '--fail-above', '400kB'])).toMatchObject({
    status: 3,
    stdout: text('diff', before, after),
  });
  expect(statusOf('diff', before, after, '--fail-above', '500kB')).toBe(0);
  expect(statusOf('diff', before, before, after, '--fail-above', '5%')).toBe(3);
  expect(statusOf('diff', after, before, '--fail-above', '0')).toBe(0);
});

test('a profile of time is allowed a share, and growth that equals it passes', () => {
  const files = [profile(100), profile(107)];
  expect(statusOf('diff', ...files, '--fail-above', '7%')).toBe(0);
  expect(statusOf('diff', ...files, '--fail-above', '6.9%')).toBe(3);
  expect(stillframe(['diff', ...files, '--fail-above', '1MB'])).toMatchObject({ status: 2, stdout: '' });
  expect(statusOf('diff', ...files, '--fail-above', '1%', '--normalise')).toBe(2);
  expect(statusOf('diff', ...files, '--fail-above', 'much')).toBe(2);
});

test('sizes are decimal unless they say otherwise', () => {
  const amounts = ['0', '12B', '500kB', '1.5 MB', '2g', '1KiB', '250%'].map(
    (one) => parseAllowance(one).amount,
  );
  expect(amounts).toEqual([0, 12, 500_000, 1_500_000, 2e9, 1024, 250]);
  for (const wrong of ['', '-1', '5 ms', '1iB', 'MB', '5%B']) expect(() => parseAllowance(wrong)).toThrow();
});
