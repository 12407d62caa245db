import { spawn } from 'node:child_process';
import fs from 'node:fs';
import { basename, join } from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { capture } from '../../../../main/engine/capture/capture.ts';
import { fileToOpen } from '../../../../main/engine/capture/folder.ts';
import { parseMappings, refusalReason } from '../../../../main/engine/capture/live-process.ts';
import { copyProgramFiles, findBeneath } from '../../../../main/engine/capture/program-files.ts';
import { readCoreFile } from '../../../../main/formats/elf-core/core-file.ts';
import { InputFile } from '../../../../main/io/input-file.ts';
import { locateModule } from '../../../../main/target/locate-modules.ts';
import { Module } from '../../../../main/target/module.ts';
import { scratchFolder } from '../../cli/run.ts';
import { canCapture, startCat } from './running.ts';

const NEVER = new AbortController().signal;

describe.runIf(canCapture)('capturing a real process', () => {
  async function setUp() {
    const scratch = scratchFolder();
    const [exe, folder] = [join(scratch, 'my program'), join(scratch, 'out; $x')];
    const cat = await startCat(exe);
    const run = (options = {}) => capture(cat.pid, { folder, signal: NEVER, onStart() {}, ...options });
    return { ...cat, scratch, exe, folder, run };
  }

  test('the folder is private, holds all that ran even if replaced since, and can be moved', async () => {
    const { exe, folder, scratch, run, echoes } = await setUp();
    await echoes('something to remember');
    fs.rmSync(exe);
    fs.copyFileSync('/bin/ls', exe);
    const made = await run();
    expect(made.warnings).toEqual([]);
    expect(fs.statSync(folder).mode & 0o777).toBe(0o700);
    expect(fs.readFileSync(made.core).includes('something to remember')).toBe(true);
    expect(fs.readFileSync(join(folder, exe)).equals(fs.readFileSync('/bin/cat'))).toBe(true);
    expect(await echoes('still here')).toBe(true);

    fs.renameSync(folder, join(scratch, 'moved'));
    const request = { file: fileToOpen(join(scratch, 'moved')), sysroot: scratchFolder() };
    const file = new InputFile(request.file);
    onTestFinished(() => file.close());
    const { modules, memory } = readCoreFile(file);
    const files = modules.filter(({ path }) => path.startsWith('/'));
    expect(files).toHaveLength(made.files);
    for (const record of files) {
      const found = locateModule(record, request, memory, false);
      expect(found, record.path).toBeInstanceOf(Module);
      (found as Module).file.close();
    }
  });

  test('it saves the process’s smaps, and times the pause', async () => {
    const { run, pid, folder } = await setUp();
    const start = performance.now();
    const { pauses } = await run();
    expect(pauses).toHaveLength(1);
    expect(pauses[0]).toBeGreaterThan(0);
    expect(pauses[0]).toBeLessThan((performance.now() - start) * 1e6);
    const mappings = fs.readFileSync(join(folder, 'smaps'), 'utf8').match(/^[\da-f]+-.*\n/gm);
    expect(mappings?.join('')).toBe(fs.readFileSync(`/proc/${pid}/maps`, 'utf8'));
  });

  test('a stopped process stays stopped', async () => {
    const { child, run, status } = await setUp();
    child.kill('SIGSTOP');
    await expect.poll(status).toMatch(/State:\s+T/);
    await run();
    await expect.poll(status).toMatch(/State:\s+T[^]*TracerPid:\s+0/);
  });

  test('an existing folder is left alone', async () => {
    const { scratch, run } = await setUp();
    await expect(run({ folder: scratch })).rejects.toThrow('exists already');
    expect(fs.readdirSync(scratch)).toEqual(['my program']);
  });

  test('an interruption leaves nothing, and the process runs on', async () => {
    const { folder, run, echoes } = await setUp();
    const interruption = new AbortController();
    function onStart() {
      const watcher = fs.watch(folder, (_, name) => name === 'core.partial' && interruption.abort());
      onTestFinished(() => watcher.close());
    }
    await expect(run({ signal: interruption.signal, onStart })).rejects.toThrow(/abort/);
    expect(fs.existsSync(folder)).toBe(false);
    expect(await echoes('still here')).toBe(true);
  });

  test('a process that ends meanwhile leaves nothing', async () => {
    const { folder, run, child } = await setUp();
    await expect(run({ onStart: () => child.kill('SIGKILL') })).rejects.toThrow('it ended');
    expect(fs.existsSync(folder)).toBe(false);
  });

  test('a process that is already traced is refused', async () => {
    const { pid, run, status } = await setUp();
    const debugging = spawn('gdb', ['--nx', '--readnever', '-p', String(pid)], {
      env: { PATH: process.env.PATH },
    });
    onTestFinished(() => void debugging.kill('SIGKILL'));
    await expect.poll(status, { timeout: 60_000 }).toMatch(/TracerPid:\s+[1-9]/);
    await expect(run()).rejects.toThrow(`process ${debugging.pid} is already tracing it`);
  });
});

describe.runIf(process.platform === 'linux')('program files', () => {
  test('a link inside a root is not followed out of it', async () => {
    const [root, outside] = [scratchFolder(), scratchFolder()];
    fs.writeFileSync(join(outside, 'libx.so'), 'the host’s');
    fs.symlinkSync(outside, join(root, 'lib'));
    fs.symlinkSync(join(outside, 'libx.so'), join(root, 'libx.so'));
    await expect(findBeneath(root, 'lib/libx.so')).rejects.toThrow('ENOTDIR');
    await expect(findBeneath(root, `../${basename(outside)}/libx.so`)).rejects.toThrow('ENOENT');
    await using link = await findBeneath(root, 'libx.so');
    expect((await link.stat()).isFile()).toBe(false);
  });

  test('libraries that share a name, or even a path, are all kept', async () => {
    const [from, to] = [scratchFolder(), scratchFolder()];
    const paths = ['/a/libx.so', '/b/libx.so', '/a/libx.so'];
    const files = paths.map(async (path, at) => {
      fs.writeFileSync(join(from, `${at}`), `${at}`);
      return { path, bytes: 1, handle: await fs.promises.open(join(from, `${at}`)) };
    });
    await copyProgramFiles(await Promise.all(files), to, NEVER);
    const copies = ['a/libx.so', 'b/libx.so', 'libx.so'].map((path) =>
      fs.readFileSync(join(to, path), 'utf8'),
    );
    expect(copies).toEqual(['0', '1', '2']);
  });
});

test('the size of a core leaves out clean files and what is marked not to be dumped', () => {
  const mapping = (head: string, size: number, written: number, flags = 'rd') =>
    `${head}\nSize: ${size} kB\nAnonymous: ${written} kB\nSwap: 0 kB\nVmFlags: ${flags}\n`;
  const smaps = [
    mapping('00400000-00404000 r-xp 00000000 08:01 7      /srv/my app (deleted)', 16, 0),
    mapping('00404000-00406000 rw-p 00004000 08:01 7      /srv/my app (deleted)', 8, 4),
    mapping('4200000000-4200100000 rw-p 00000000 00:00 0 ', 1024, 12),
    mapping('4200100000-14200000000 ---p 00000000 00:00 0 ', 2 ** 30, 0, 'mr dd nr'),
  ];
  expect(parseMappings(smaps.join(''))).toEqual({
    memoryBytes: (8 + 1024) * 1024,
    files: [{ path: '/srv/my app', deleted: true, range: '400000-404000' }],
  });
});

test.each([
  [{ user: 0, owner: 0, yamaScope: 3 }, /ptrace_scope is 3.*everyone/],
  [{ user: 0, owner: 1000, yamaScope: 1 }, /SYS_PTRACE/],
  [{ user: 1000, owner: 0, yamaScope: 0 }, /another user.*as that user/],
  [{ user: 1000, owner: 0, yamaScope: 1 }, /another user\. Run this with sudo/],
  [{ user: 1000, owner: 1000, yamaScope: 1 }, /ptrace_scope is 1.*sudo/],
  [{ user: 1000, owner: 1000, yamaScope: 0 }, /not dumpable/],
])('a refusal of ptrace is explained: %o', (facts, reason) => {
  expect(refusalReason(facts)).toMatch(reason);
});

test('other systems are refused', async () => {
  const platform = vi.spyOn(process, 'platform', 'get').mockReturnValue('darwin');
  onTestFinished(() => platform.mockRestore());
  await expect(capture(process.pid, { signal: NEVER, onStart() {} })).rejects.toThrow('only on Linux');
});
