import { closeSync, openSync, rmSync } from 'node:fs';
import { formatBytes } from '../../../../shared/text/format.ts';
import type { ReportProgress } from '../../../../shared/input/ingest.ts';
import { InputError } from '../../../../shared/input/problems.ts';
import { LZ4_MAGIC, SKIPPABLE_HEADER_BYTES, ZSTD_MAGIC, isSkippable } from './frames.ts';
import { PackedFile } from './packed-file.ts';
import { type Allowance, SparseFile } from './sparse-file.ts';

export type Compression = 'gzip' | 'zstd' | 'xz' | 'lz4';

type Decode = (input: PackedFile, output: SparseFile) => Promise<void>;

// Loaded on demand: a plain file pays for no decoder.
const DECODERS: Record<Compression, () => Promise<{ decode: Decode }>> = {
  gzip: () => import('./gzip.ts'),
  zstd: () => import('./zstd.ts'),
  xz: () => import('./xz.ts'),
  lz4: () => import('./lz4.ts'),
};

/** Enough for `compressionOf`. */
export const MAGIC_BYTES = 16;
const PROGRESS_INTERVAL_MS = 100;

/** Recognises a compressed file by its first bytes. */
export function compressionOf(head: Uint8Array): Compression | null {
  const bytes = Buffer.from(head.buffer, head.byteOffset, head.length);
  const magicAt = (offset: number): number => (offset + 4 <= bytes.length ? bytes.readUInt32LE(offset) : 0);
  const start = bytes.toString('latin1', 0, 6);
  if (start.startsWith('\x1f\x8b\x08')) return 'gzip';
  if (start === '\xfd7zXZ\0') return 'xz';

  // zstd and lz4 share their skippable frames. pzstd is the one common tool that starts with them.
  let offset = 0;
  while (isSkippable(magicAt(offset))) offset += SKIPPABLE_HEADER_BYTES + magicAt(offset + 4);
  if (magicAt(offset) === LZ4_MAGIC) return 'lz4';
  return magicAt(offset) === ZSTD_MAGIC || offset > 0 ? 'zstd' : null;
}

/** Streams `from` into `to`, a new file that is sparse and private. A failure leaves no `to` behind. */
export async function unpack(
  compression: Compression,
  from: string,
  to: string,
  onProgress: ReportProgress,
  allowance?: Allowance,
): Promise<void> {
  const { decode } = await DECODERS[compression]();
  const source = openSync(from, 'r');
  try {
    const input = new PackedFile(source);
    const output = new SparseFile(to, allowance);
    const report = (): void =>
      onProgress({ phase: 'Unpacking', fraction: input.fractionRead, detail: formatBytes(output.size) });
    const timer = setInterval(report, PROGRESS_INTERVAL_MS);
    try {
      report();
      await decode(input, output).finally(() => output.close());
      report();
    } catch (error) {
      rmSync(to, { force: true });
      throw explain(error, compression);
    } finally {
      clearInterval(timer);
    }
  } finally {
    closeSync(source);
  }
}

/** Whatever is not the system's complaint, or already explained, is a decoder's complaint about the data. */
function explain(error: unknown, compression: Compression): unknown {
  if (error instanceof InputError || !(error instanceof Error) || 'syscall' in error) return error;
  return new InputError(
    `the ${compression} data is truncated or damaged (${error.message}). Copy or compress the file again.`,
  );
}
