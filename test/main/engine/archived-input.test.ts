import { execFileSync, spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { join } from 'node:path';
import { gzipSync, zstdCompressSync } from 'node:zlib';
import * as fc from 'fast-check';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { ingest } from '../../../main/engine/ingest.ts';
import { extract } from '../../../main/formats/common/archive/extract.ts';
import { newAllowance } from '../../../main/formats/common/compression/sparse-file.ts';
import { clearLibrary, libraryContents } from '../../../main/store/library-contents.ts';
import { type Packed, tarOf, zipOf } from '../../fixtures/archives.ts';
import { scratch, unpacked } from '../../fixtures/unpacked.ts';
import { MAIN } from '../cli/run.ts';
import { ALL, analysed } from './traces.ts';

const STACKS = 'main;work 30\nmain;rest 12\n';
const PROFILE = unpacked('profiles/work.cpuprofile');
const SAMPLES = JSON.parse(PROFILE.toString()).samples.length;

/** In a library of its own. */
function saved(bytes: Buffer) {
  const { folder, write } = scratch();
  vi.stubEnv('STILLFRAME_HOME', join(folder, 'home'));
  onTestFinished(() => void vi.unstubAllEnvs());
  return { file: write('input', bytes), folder, stored: () => fs.readdirSync(join(folder, 'home/traces')) };
}

async function opened(file: string) {
  const trace = await analysed({ file });
  onTestFinished(() => trace.close());
  return trace;
}

describe.each([
  ['zip', zipOf],
  ['tar', tarOf],
  ['tar.gz', (files: Packed[]) => gzipSync(tarOf(files))],
] as const)('a %s', (_, pack) => {
  const refusal = async (files: Packed[]) => {
    const { file, stored } = saved(pack(files));
    const error = await ingest({ file }).catch((thrown) => thrown);
    expect(error).toMatchObject({ name: 'InputError' });
    expect(stored()).toEqual([]);
    return error.message;
  };

  it('opens its one dump, compressed or not, among other files', async () => {
    const { file } = saved(
      pack([
        { name: 'counts.txt', bytes: STACKS },
        { name: `${'long/'.repeat(30)}${'é'.repeat(60)}.zst`, bytes: zstdCompressSync(PROFILE) },
        { name: '__MACOSX/._profile', bytes: PROFILE },
        { name: 'program', bytes: unpacked('perf/load') },
      ]),
    );
    expect((await opened(file)).profiles()[0].samples).toBe(SAMPLES);
  });

  it('opens the folder of a capture, with its program', async () => {
    const { file } = saved(
      pack([
        { name: 'app/core.7', bytes: unpacked('native/debug-fault.core') },
        { name: 'app/smaps' },
        { name: 'app/debug', bytes: unpacked('native/debug') },
        { name: 'app/earlier.cpuprofile', bytes: PROFILE },
      ]),
    );
    const modules = (await opened(file)).own.data.rows('modules');
    expect(modules.find(({ isExecutable }) => isExecutable)).toMatchObject({ status: 'found', lines: true });
  });

  it('applies the source maps that it holds', async () => {
    const map = fs.readFileSync(join(import.meta.dirname, '../../fixtures/source-maps/vite/main.js.map'));
    const profile = unpacked('source-maps/vite/cpuprofile');
    const { file } = saved(
      pack([
        { name: 'out/profile', bytes: profile },
        { name: 'dist/main.js.map', bytes: map },
      ]),
    );
    const { rows } = (await opened(file)).top({ profile: 0, sort: 'self', ...ALL });
    expect(rows.map(({ name }) => name)).toContain('countStock');
  });

  it('is one input in the library, which is reused, mended and cleared whole', async () => {
    const { file, folder, stored } = saved(
      pack([
        { name: 'profile', bytes: PROFILE },
        { name: 'padding', bytes: '?'.repeat(2e6) },
      ]),
    );
    const path = await ingest({ file });
    const member = join(
      folder,
      'home/traces',
      stored().find((name) => name.endsWith('.held'))!,
      'profile',
    );
    fs.writeFileSync(member, STACKS);
    expect(await ingest({ file })).toBe(path);
    expect(fs.readFileSync(member).equals(PROFILE)).toBe(true);
    expect(libraryContents().entries).toMatchObject([{ file }]);
    expect(stored().filter((name) => name.includes('unpacked'))).toEqual([]);
    clearLibrary();
    expect(stored()).toEqual([]);
  });

  it('says which dumps it holds, or that it holds none', async () => {
    const two = ['b/after', 'a/before'].map((name) => ({ name, bytes: PROFILE }));
    expect(await refusal(two)).toMatch(/holds 2 dumps: a\/before and b\/after/);
    expect(await refusal([{ name: 'a' }, { name: 'b', bytes: '?' }])).toMatch(/none of its files .* a and b/);
    expect(await refusal([{ name: 'x.trace/form.template', bytes: '?' }])).toMatch(/Instruments/);
    expect(await refusal([{ name: 'in.zip', bytes: zipOf(two) }])).toMatch(/only in.zip.* inside an archive/);
  });

  it('writes nothing outside its folder, and follows no link', async () => {
    const { folder, write } = scratch();
    const escaping = `${'../'.repeat(20)}${folder.slice(1).replace(':', '')}/escaped`;
    expect(await refusal([{ name: escaping, bytes: STACKS }])).toMatch(/leads out|invalid relative path/);
    expect(await refusal([{ name: 'profile', link: write('secret', STACKS) }])).toMatch(/without any files/);
    await opened(
      saved(
        pack([
          { name: 'out', link: folder },
          { name: 'out/escaped', bytes: STACKS },
        ]),
      ).file,
    );
    expect(fs.readdirSync(folder)).toEqual(['secret']);
  });

  it('is refused if it is cut short', async () => {
    const whole = pack([{ name: 'profile', bytes: PROFILE }]);
    await expect(ingest({ file: saved(whole.subarray(0, whole.length >> 1)).file })).rejects.toThrow(
      /cut short|truncated/,
    );
  });
});

describe('a bomb', () => {
  const bytes = Buffer.from(Array.from({ length: 2000 }, (_, at) => at * at).join());

  it('is refused for files that overlap', async () => {
    const files = Array.from({ length: 50 }, (_, at) => ({ name: `${at}`, bytes, overlaps: at > 0 }));
    await expect(ingest({ file: saved(zipOf(files)).file })).rejects.toThrow(/zip bomb/);
  });

  it('is refused once its files together have written too much, also from a second packing', async () => {
    const { file, folder } = saved(zipOf(['a', 'b', 'c'].map((name) => ({ name, bytes: gzipSync(bytes) }))));
    const extracted = extract('zip', file, join(folder, 'out'), newAllowance(3 * bytes.length), () => {});
    await expect(extracted).rejects.toThrow(/zip bomb/);
  });
});

it('refuses a zip whose checksum is wrong', async () => {
  const zip = zipOf([{ name: 'profile', bytes: STACKS }]);
  zip[zip.indexOf('PK\x01\x02') + 16] ^= 1;
  await expect(ingest({ file: saved(zip).file })).rejects.toThrow(/wrong checksum/);
});

it('unpacks any files to the bytes that were packed', async () => {
  const contents = fc.array(fc.uint8Array({ maxLength: 1500, size: 'max' }), { minLength: 1, maxLength: 4 });
  const property = fc.asyncProperty(fc.constantFrom('zip', 'tar'), contents, async (kind, all) => {
    const files = all.map((bytes, at) => ({
      name: `${'d'.repeat(70 * at + 1)}/f`,
      bytes: Buffer.from(bytes),
    }));
    const { folder, write } = scratch();
    const archive = write('archive', (kind === 'zip' ? zipOf : tarOf)(files));
    const names = await extract(kind, archive, join(folder, 'out'), newAllowance(), () => {});
    expect(names.map((name) => ({ name, bytes: fs.readFileSync(join(folder, 'out', name)) }))).toEqual(files);
  });
  await fc.assert(property, { seed: 1, numRuns: 30 });
});

describe('a pipe', () => {
  const piped = (input: Buffer | string, ...args: string[]) =>
    spawnSync(process.execPath, [MAIN, ...args, '--json'], { input, encoding: 'utf8' });

  it('opens as standard input, packed or not, and keeps its notes', () => {
    const packed = gzipSync(tarOf([{ name: 'profile', bytes: PROFILE }]));
    expect(JSON.parse(piped(packed, 'top', '-').stdout).profiles[0].samples).toBe(SAMPLES);
    piped(STACKS, 'note', 'add', '-', 'Why?', '--author', 'me');
    expect(JSON.parse(piped(STACKS, 'note', 'list', '-').stdout).notes).toMatchObject([{ text: 'Why?' }]);
  });

  it('says that it was empty', () => {
    expect(piped('', 'top', '-')).toMatchObject({ status: 1, stderr: expect.stringMatching(/nothing came/) });
  });

  it.runIf(process.platform === 'linux')('opens by its path', () => {
    const script = `echo 'main;work 3' | "$0" "$1" diff <(echo 'main;work 5') /dev/stdin --json`;
    const { rows } = JSON.parse(execFileSync('bash', ['-c', script, process.execPath, MAIN]).toString());
    expect(rows).toContainEqual(expect.objectContaining({ name: 'work', before: 5, after: 3 }));
  });
});
