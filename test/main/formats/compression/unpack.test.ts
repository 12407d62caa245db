import * as fc from 'fast-check';
import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import fs, { writeSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, describe, expect, test, vi } from 'vitest';
import { compressionOf, unpack } from '../../../../main/formats/common/compression/unpack.ts';
import type { Progress } from '../../../../shared/input/ingest.ts';
import { InputError } from '../../../../shared/input/problems.ts';

vi.mock('node:fs', async (original) => {
  const real = await original<typeof fs>();
  return { ...real, writeSync: vi.fn(real.writeSync) };
});

const FIXTURES = join(import.meta.dirname, '../../../fixtures/compression');
const PACKED = {
  'plain.gz': 'gzip',
  'plain.xz': 'xz',
  'plain.zst': 'zstd',
  'long-window.zst': 'zstd',
  'parallel.zst': 'zstd',
  'independent.lz4': 'lz4',
  'linked.lz4': 'lz4',
};

const folder = fs.mkdtempSync(join(tmpdir(), 'stillframe-unpack-'));
const [from, to] = [join(folder, 'packed'), join(folder, 'unpacked')];
afterAll(() => fs.rmSync(folder, { recursive: true }));

const fixture = (name: string) => fs.readFileSync(join(FIXTURES, name));
const digest = (bytes: Buffer) => createHash('sha256').update(bytes).digest('hex');

function plain() {
  const numbers = Array.from({ length: 300 }, (_, at) => `${at + 1}\n`).join('');
  return Buffer.from(numbers.repeat(100) + '\0'.repeat(200_000) + numbers + '\0'.repeat(70_000));
}

/** The digest of what `packed` unpacks to. */
async function unpacked(packed: Buffer, onProgress: (progress: Progress) => void = () => {}) {
  fs.writeFileSync(from, packed);
  fs.rmSync(to, { force: true });
  await unpack(compressionOf(packed.subarray(0, 64))!, from, to, onProgress);
  return digest(fs.readFileSync(to));
}

async function expectRefusal(packed: Buffer, message: RegExp) {
  const error = await unpacked(packed).catch((thrown: unknown) => thrown);
  expect(error).toBeInstanceOf(InputError);
  expect((error as InputError).message).toMatch(message);
  expect(fs.existsSync(to)).toBe(false);
}

describe.each(Object.entries(PACKED))('%s', (name, compression) => {
  const packed = fixture(name);

  test('is recognised and unpacked', async () => {
    expect(compressionOf(packed)).toBe(compression);
    const fractions: (number | null)[] = [];
    expect(await unpacked(packed, ({ fraction }) => fractions.push(fraction))).toBe(digest(plain()));
    expect([fractions.at(0), fractions.at(-1)]).toEqual([0, 1]);
  });

  test('can be joined to another', async () => {
    expect(await unpacked(Buffer.concat([packed, packed]))).toBe(digest(Buffer.concat([plain(), plain()])));
  });

  test('is refused wherever it is cut', async () => {
    const twice = Buffer.concat([packed, packed]);
    const cuts = await fc.sample(fc.integer({ min: 13, max: packed.length - 1 }), { seed: 1, numRuns: 20 });
    for (const length of [
      ...cuts,
      packed.length - 1,
      packed.length - 4,
      packed.length + 5,
      twice.length - 1,
    ]) {
      await expectRefusal(twice.subarray(0, length), /truncated or damaged/);
    }
  });

  test('never unpacks to something else after a bit is flipped', async () => {
    const flip = fc.tuple(fc.integer({ min: 16, max: packed.length - 1 }), fc.nat(7));
    for (const [at, bit] of await fc.sample(flip, { seed: 2, numRuns: 40 })) {
      const damaged = Buffer.from(packed);
      damaged[at] ^= 1 << bit;
      const result = await unpacked(damaged).catch((error: Error) => error.name);
      expect([digest(plain()), 'InputError']).toContain(result);
    }
  });
});

test.each(['', '\x7fELF\x02\x01', '\x1f', '\x28\xb5\x2f'])('%j is not compressed', (head) => {
  expect(compressionOf(Buffer.from(head, 'latin1'))).toBeNull();
});

test.each(['plain.zst', 'linked.lz4'])('skippable frames around %s are skipped', async (name) => {
  const skippable = Buffer.from('5f2a4d1803000000616263', 'hex');
  const packed = Buffer.concat([skippable, fixture(name), skippable]);
  expect(await unpacked(packed)).toBe(digest(plain()));
  await expectRefusal(packed.subarray(0, -1), /truncated/);
  await expectRefusal(Buffer.concat([packed, Buffer.from('rubbish')]), /damaged/);
});

test.runIf(process.platform === 'linux')('the copy is private and sparse', async () => {
  await unpacked(fixture('plain.zst'));
  const { mode, blocks, size } = fs.statSync(to);
  expect(mode & 0o777).toBe(0o600);
  expect(blocks * 512).toBeLessThan(size / 2);
});

test('an existing file is left alone', async () => {
  fs.writeFileSync(to, 'mine');
  await expect(unpack('gzip', join(FIXTURES, 'plain.gz'), to, () => {})).rejects.toThrow(/EEXIST/);
  expect(fs.readFileSync(to, 'utf8')).toBe('mine');
});

test('a frame that announces a terabyte is refused before it is decoded', async () => {
  await expectRefusal(Buffer.from('28b52ffdc0000000000000010000', 'hex'), /more than 256 GB/);
});

test('a window that cannot be allocated is refused by name', async () => {
  await expectRefusal(Buffer.from('28b52ffd00b0010000', 'hex'), /window of 4.3 GB/);
});

test.each(Object.keys(PACKED))('a full disk is explained for %s', async (name) => {
  vi.mocked(writeSync).mockImplementationOnce(() => {
    throw Object.assign(new Error('no space left on device'), { code: 'ENOSPC', syscall: 'write' });
  });
  await expectRefusal(fixture(name), /no room.*STILLFRAME_HOME/);
});

describe('megabytes of noise, zeros and repeats', async () => {
  const run = fc.tuple(fc.constantFrom(0, 1, 3, 70, 5000, Infinity), fc.integer({ min: 1, max: 400_000 }));
  const content = Buffer.concat(
    (await fc.sample(run, { seed: 3, numRuns: 80 })).map(([period, length], seed) => {
      if (period === 0) return Buffer.alloc(length);
      const noise = createHash('shake128', { outputLength: Math.min(period, length) }).update(`${seed}`);
      return Buffer.alloc(length, noise.digest());
    }),
  );

  for (const command of [
    'gzip -1',
    'xz -0 -T2 --block-size=1MiB',
    'zstd',
    'zstd --no-check --long=28',
    'pzstd -1 -p2',
    'lz4',
    'lz4 -9 -B4 -BD',
    'lz4 -B5 -BD --no-frame-crc',
    'lz4 -B6 -BX --content-size',
  ]) {
    const [tool, ...options] = command.split(' ');
    test.skipIf(spawnSync(tool, ['--version']).error)(`survive ${command}`, async () => {
      const file = join(folder, 'content');
      fs.writeFileSync(file, content);
      const { stdout } = spawnSync(tool, [...options, '-c', file], { maxBuffer: Infinity });
      expect(await unpacked(stdout)).toBe(digest(content));
    });
  }
});
