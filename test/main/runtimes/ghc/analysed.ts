import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { openTrace } from '../../../../main/engine/engine.ts';
import { ingest } from '../../../../main/engine/ingest.ts';
import type { Stage } from '../../../../shared/input/ingest.ts';

export const ALL = { offset: 0, limit: 100_000 };

const isHaskell = ({ kind }) => kind === 'haskell';

export async function analysed(request, through: Stage = 'census') {
  const trace = await openTrace(await ingest(request, { through }), () => {
    throw new Error('These tests read no source.');
  });
  onTestFinished(() => trace.close());
  const threads = trace
    .threads(ALL)
    .rows.filter(isHaskell)
    .map((thread) => ({
      ...thread,
      frames: trace.frames({ ...ALL, thread: thread.thread }).rows.filter(isHaskell),
    }));
  return { trace, threads, warnings: trace.info().warnings.filter(({ nativeOnly }) => !nativeOnly) };
}

let copies = 0;

/** The same core with an edited copy of its executable, whose build ID stays as it was. */
export function withEditedExecutable(request, edit: (bytes: Buffer) => void) {
  const folder = mkdtempSync(join(tmpdir(), 'stillframe-exe-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const bytes = readFileSync(request.exe);
  edit(bytes);
  // Analyses are stored by the executable's size and build ID, so each copy gets a size of its own.
  writeFileSync(join(folder, 'app'), Buffer.concat([bytes, Buffer.alloc(++copies)]));
  return { ...request, exe: join(folder, 'app') };
}

/** Hides the symbol table, as `strip` would. */
export function strip(elf: Buffer) {
  const SHT_SYMTAB = 2;
  const headers = Number(elf.readBigUInt64LE(0x28));
  for (let section = 0; section < elf.readUInt16LE(0x3c); section++) {
    const type = headers + section * 64 + 4;
    if (elf.readUInt32LE(type) === SHT_SYMTAB) elf.writeUInt32LE(0, type);
  }
}
