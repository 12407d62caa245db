// The contents of named sections, unpacked if they are compressed.
import { zstdDecompressSync } from 'node:zlib';
import { InputError } from '../../shared/input/problems.ts';
import { BufferSource, sliceOf } from '../io/byte-sources.ts';
import { type ByteSource, readRange, readU64 } from '../io/input-file.ts';
import { type Elf, type Section, SHT_NOBITS } from './elf.ts';
import { InflatingSource } from './inflating-source.ts';

const SHF_COMPRESSED = 0x800;
const COMPRESSION_HEADER_BYTES = 24;
const ELFCOMPRESS_ZLIB = 1;
const ELFCOMPRESS_ZSTD = 2;
const MAX_UNPACKED_BYTES = 2 ** 30;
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

function unpack(stored: ByteSource, name: string): ByteSource {
  const header = readRange(stored, 0, COMPRESSION_HEADER_BYTES);
  const method = header.readUInt32LE(0);
  const size = readU64(header, 8);
  if (method !== ELFCOMPRESS_ZLIB && method !== ELFCOMPRESS_ZSTD) {
    throw new InputError(`${name} is compressed by an unknown method.`);
  }
  if (size > MAX_UNPACKED_BYTES) {
    throw new InputError(
      `${name} unpacks to over 1 GiB. Run objcopy --decompress-debug-sections on the file.`,
    );
  }
  const packed = sliceOf(stored, header.length, stored.size);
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
  const stored = sliceOf(elf.source, section.fileOffset, section.size);
  const source = section.flags & SHF_COMPRESSED ? unpack(stored, name) : stored;
  return { source, address: section.address };
}
