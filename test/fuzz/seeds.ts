// Captures that are made when they are needed, since none like them can be kept as a fixture.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { zstdCompressSync } from 'node:zlib';
import { Elf } from '../../main/debuginfo/elf.ts';
import { BufferSource } from '../../main/io/byte-sources.ts';
import { readU64 } from '../../main/io/input-file.ts';
import { unpackedJson } from '../fixtures/unpacked.ts';
import { coreOf, executableOf, type Piece } from './elf.ts';
import type { Region } from './mutations.ts';

const MAX_GAP_BYTES = 2 ** 14;

export const segmentsOf = (core: Buffer) => new Elf(new BufferSource(core)).loads;

/** The pieces of a real core that hold Python's frames, as a core again. */
export function pythonCore(version: string) {
  const { symbols, threads, pieces } = unpackedJson(`shadow/python-${version}`);
  const parts: Piece[] = [
    ...threads.map(({ registers }) => [registers.rsp, Buffer.alloc(8)]),
    ...pieces.map(([address, hex]) => [address, Buffer.from(hex, 'hex')]),
  ].sort(([a], [b]) => a - b);
  // A thread's stack must be one segment, for its frames to be placed in it.
  const joined: Piece[] = [];
  for (const [address, bytes] of parts) {
    const last = joined.at(-1);
    if (!last || address > last[0] + last[1].length + MAX_GAP_BYTES) joined.push([address, bytes]);
    else last[1] = Buffer.concat([Buffer.concat([last[1]], address - last[0]), bytes]);
  }
  return { input: coreOf(joined, threads), exe: executableOf(symbols) };
}

/** The same each time, for one version of Node. */
export function nodeSnapshot(): Buffer {
  const cwd = mkdtempSync(join(tmpdir(), 'stillframe-seed-'));
  try {
    execFileSync(process.execPath, ['--predictable', '--eval', 'v8.writeHeapSnapshot("heap")'], {
      cwd,
      env: {},
    });
    return readFileSync(join(cwd, 'heap'));
  } finally {
    rmSync(cwd, { recursive: true });
  }
}

const IPE_NODE = { isCompressed: 8, count: 16, entries: 32, strings: 48, bytes: 72 };
const IPE_ENTRY_BYTES = 24;

/**
 * Compresses the IPE tables of a GHC 9.10 core in place, as a GHC that was built with zstd stores them.
 * Gives where they and their nodes are.
 */
export function compressIpe(core: Buffer): Region[] {
  const loads = segmentsOf(core);
  const regions: Region[] = [];
  function packed(field: number) {
    const [at, size] = [readU64(core, field), readU64(core, field + 8)];
    const load = loads.find(({ address, fileSize }) => at >= address && at + size <= address + fileSize);
    if (!load) return [];
    const start = load.fileOffset + at - load.address;
    const bytes = zstdCompressSync(core.subarray(start, start + size));
    return bytes.length <= size ? [{ start, bytes }] : [];
  }
  for (const { fileOffset, fileSize } of loads) {
    for (let node = fileOffset; node + IPE_NODE.bytes <= fileOffset + fileSize; node += 8) {
      const count = readU64(core, node + IPE_NODE.count);
      if (count === 0 || readU64(core, node + IPE_NODE.entries + 8) !== count * IPE_ENTRY_BYTES) continue;
      const tables = [node + IPE_NODE.entries, node + IPE_NODE.strings].flatMap(packed);
      if (tables.length < 2) continue;
      core[node + IPE_NODE.isCompressed] = 1;
      regions.push([node, IPE_NODE.bytes]);
      for (const { start, bytes } of tables) regions.push([start, bytes.copy(core, start)]);
    }
  }
  return regions;
}
