// A recording is a row of chunks. Each has its own clock, types and constants, amid its events.
import { InputError, unlessDamaged } from '../../../shared/input/problems.ts';
import { formatCount } from '../../../shared/text/format.ts';
import { type ByteSource, readRange } from '../../io/input-file.ts';
import { IntList } from '../../models/columns.ts';
import { cutShort } from '../common/profile/json.ts';
import { Constants } from './constants.ts';
import { readTypes, type Type } from './metadata.ts';
import { Reader } from './reader.ts';

const HEADER = {
  major: 4,
  size: 8,
  start: 32,
  duration: 40,
  startTicks: 48,
  ticksPerSecond: 56,
  state: 64,
  bytes: 68,
};
const METADATA = 0;
const CHECKPOINT = 1;
const MAX_CHUNK_BYTES = 2 ** 30;
const UNFINISHED =
  'The recording was not finished, so its last moments are missing. `jcmd PID JFR.dump` writes a whole one.';

export interface Chunk {
  /** Nanoseconds since 1970. */
  start: bigint;
  duration: number;
  startTicks: number;
  nanosPerTick: number;
  types: Map<number, Type>;
  constants: Constants;
  /** Its `end` is that of the last whole record. */
  reader: Reader;
}

/** Calls `take` with `reader` on each record's fields. Gives the end of the last that is whole. */
export function forEachRecord(reader: Reader, end: number, take: (type: number) => void): number {
  let start = HEADER.bytes;
  while (start < end) {
    reader.at = start;
    const next = start + reader.integer();
    const type = reader.integer();
    if (next < reader.at || next > end) break;
    reader.end = next;
    take(type);
    start = next;
  }
  return (reader.end = start);
}

interface Described {
  bytes: Buffer;
  types: Map<number, Type>;
}

/** The header's offsets are not followed, since a chunk that is cut short still has its earlier records. */
function readChunk(
  bytes: Buffer,
  before: Described | null,
): { chunk: Chunk; described: Described; isSound: boolean } | null {
  const reader = new Reader(bytes);
  const checkpoints = new IntList();
  let [metadataStart, metadataEnd] = [0, 0];
  const end = forEachRecord(reader, bytes.length, (type) => {
    if (type === METADATA) [metadataStart, metadataEnd] = [reader.at, reader.end];
    else if (type === CHECKPOINT) checkpoints.pushPair(reader.at, reader.end);
  });
  let described = before;
  if (metadataEnd > 0) {
    const metadata = new Reader(bytes, metadataStart, metadataEnd);
    metadata.skipIntegers(3);
    const own = Buffer.from(bytes.subarray(metadata.at, metadataEnd));
    if (!before?.bytes.equals(own))
      described = unlessDamaged(() => ({ bytes: own, types: readTypes(metadata) }));
  }
  const ticksPerSecond = Number(bytes.readBigInt64BE(HEADER.ticksPerSecond));
  if (!described || ticksPerSecond <= 0) return null;
  const constants = new Constants(bytes, described.types);
  let isSound = end === bytes.length;
  for (let at = 0; at < checkpoints.length; at += 2) {
    const checkpoint = new Reader(bytes, checkpoints.values[at], checkpoints.values[at + 1]);
    if (unlessDamaged(() => constants.add(checkpoint)) === null) isSound = false;
  }
  const chunk = {
    start: bytes.readBigInt64BE(HEADER.start),
    duration: Math.max(0, Number(bytes.readBigInt64BE(HEADER.duration))),
    startTicks: Number(bytes.readBigUInt64BE(HEADER.startTicks)),
    nanosPerTick: 1e9 / ticksPerSecond,
    types: described.types,
    constants,
    reader,
  };
  return { chunk, described, isSound };
}

function checkVersion(header: Buffer): void {
  const major = header.readUInt16BE(HEADER.major);
  if (major === 0)
    throw new InputError(
      'it is a flight recording in the old format of Oracle’s Java 7 and 8, which Stillframe does not read. Open it in JDK Mission Control, or record with OpenJDK 8u272 or later.',
    );
  if (major > 2)
    throw new InputError(
      `it is a flight recording of format ${major}, and Stillframe reads 1 and 2. Read it with its JDK’s jfr tool.`,
    );
}

const damagedAt = (offset: number): string =>
  `The chunk at byte ${formatCount(offset)} is damaged, so some events or their stacks are missing. Copy the file again.`;

export function* chunksOf(file: ByteSource, warn: (message: string) => void): Generator<Chunk> {
  let described: Described | null = null;
  for (let offset = 0; offset < file.size;) {
    const left = file.size - offset;
    if (left < HEADER.bytes) return warn(cutShort(file));
    const header = readRange(file, offset, HEADER.bytes);
    if (header.toString('latin1', 0, 4) !== 'FLR\0')
      return warn(
        `What follows byte ${formatCount(offset)} is not a chunk of a recording, and was not read.`,
      );
    checkVersion(header);
    const stated = Number(header.readBigInt64BE(HEADER.size));
    // A JVM gives a chunk its size when it flushes or ends it.
    const hasSize = stated > HEADER.bytes;
    const size = hasSize ? Math.min(stated, left) : left;
    if (size > MAX_CHUNK_BYTES)
      throw new InputError(
        'it has a chunk of more than 1 GiB, which is the limit. Record in smaller chunks.',
      );
    const read = readChunk(readRange(file, offset, size), described);
    const isOpen = !hasSize || header[HEADER.state] !== 0;
    if (stated > left) warn(cutShort(file));
    else if (isOpen) warn(UNFINISHED);
    else if (!read?.isSound) warn(damagedAt(offset));
    if (read) {
      described = read.described;
      yield read.chunk;
    }
    offset += size;
    // The JVM may have written more since it last flushed.
    if (isOpen && file.size - offset >= 4 && readRange(file, offset, 4).toString('latin1') !== 'FLR\0')
      return;
  }
}
