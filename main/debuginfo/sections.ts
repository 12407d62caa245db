// The contents of named sections, unpacked if they are compressed.
import { inflate, zstdDecompressSync } from 'node:zlib';
import { InputError, unlessDamaged } from '../../shared/input/problems.ts';
import { BufferSource, sliceOf } from '../io/byte-sources.ts';
import { type ByteSource, readRange, readU64 } from '../io/input-file.ts';
import { type Elf, type Section, SHT_NOBITS } from './elf.ts';
import { InflatingSource } from './inflating-source.ts';

const SHF_COMPRESSED = 0x800;
const COMPRESSION_HEADER_BYTES = 24;
const ELFCOMPRESS_ZLIB = 1;
const ELFCOMPRESS_ZSTD = 2;
const MAX_UNPACKED_BYTES = 2 ** 30;
/** Of a larger section, the part that is never read may cost more than another core saves. */
const MAX_AHEAD_BYTES = 2 ** 25;
const ZSTD_CHUNK_BYTES = 2 ** 16;

/** Debug files keep the headers of the sections that they leave out. */
export function storedSection(elf: Elf, name: string): Section | undefined {
  const section = elf.section(name);
  return section && section.type !== SHT_NOBITS && section.size > 0 ? section : undefined;
}

/** Linkers that compress in parallel write several frames, and Node stops after each. */
function unzstd(packed: Buffer, size: number): Buffer {
  const frames: Buffer[] = [];
  for (let at = 0, left = size; left > 0 && at < packed.length;) {
    const chunkSize = Math.min(left + 64, ZSTD_CHUNK_BYTES);
    const options = { maxOutputLength: left, chunkSize, info: true };
    const { buffer, engine } = zstdDecompressSync(packed.subarray(at), options) as unknown as {
      buffer: Buffer;
      engine: { bytesWritten: number };
    };
    if (buffer.length === 0) break;
    // A short frame would otherwise keep its whole chunk alive.
    frames.push(buffer.length < chunkSize ? Buffer.from(buffer) : buffer);
    at += engine.bytesWritten;
    left -= buffer.length;
  }
  return frames.length === 1 ? frames[0] : Buffer.concat(frames);
}

interface Packed {
  method: number;
  /** Once unpacked. */
  size: number;
  packed: ByteSource;
}

const storedBytes = (elf: Elf, { fileOffset, size }: Section): ByteSource =>
  sliceOf(elf.source, fileOffset, size);

function readPacked(stored: ByteSource): Packed {
  const header = readRange(stored, 0, COMPRESSION_HEADER_BYTES);
  const packed = sliceOf(stored, header.length, stored.size);
  return { method: header.readUInt32LE(0), size: readU64(header, 8), packed };
}

function unpack({ method, size, packed }: Packed, name: string): ByteSource {
  if (method !== ELFCOMPRESS_ZLIB && method !== ELFCOMPRESS_ZSTD) {
    throw new InputError(`${name} is compressed by an unknown method.`);
  }
  if (size > MAX_UNPACKED_BYTES) {
    throw new InputError(
      `${name} unpacks to over 1 GiB. Run objcopy --decompress-debug-sections on the file.`,
    );
  }
  if (method === ELFCOMPRESS_ZLIB) return new InflatingSource(packed, size, name);
  let bytes: Buffer;
  try {
    bytes = unzstd(readRange(packed, 0, packed.size), size);
  } catch {
    throw new InputError(`${name} cannot be unpacked.`);
  }
  if (bytes.length !== size) throw new InputError(`${name} is cut short.`);
  return new BufferSource(bytes);
}

export interface SectionContents {
  source: ByteSource;
  address: number;
}

export function openSection(elf: Elf, name: string): SectionContents | null {
  const section = storedSection(elf, name);
  if (!section) return null;
  const stored = storedBytes(elf, section);
  const source = section.flags & SHF_COMPRESSED ? unpack(readPacked(stored), name) : stored;
  return { source, address: section.address };
}

/**
 * Unpacks all of a zlib section on Node's thread pool, which needs no worker to start. Null for any other
 * section, and for one that is large or damaged: those are left to `openSection`.
 */
export function inflateAhead(elf: Elf, name: string): Promise<ByteSource | null> {
  const started = unlessDamaged(() => {
    const section = storedSection(elf, name);
    if (!section || !(section.flags & SHF_COMPRESSED)) return null;
    const { method, size, packed } = readPacked(storedBytes(elf, section));
    if (method !== ELFCOMPRESS_ZLIB || size === 0 || Math.max(size, packed.size) > MAX_AHEAD_BYTES)
      return null;
    const input = readRange(packed, 0, packed.size);
    // With room for it all, it runs to the end without this thread's event loop.
    const options = { chunkSize: size + 64, maxOutputLength: size };
    return new Promise<ByteSource | null>((resolve) =>
      inflate(input, options, (error, bytes) =>
        resolve(!error && bytes.length === size ? new BufferSource(bytes) : null),
      ),
    );
  });
  return started ?? Promise.resolve(null);
}
