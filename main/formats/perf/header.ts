// What a recording says about itself: in a header and closing sections, or in records if it went through a pipe.
import { InputError } from '../../../shared/input/problems.ts';
import { type ByteSource, readCString, readHead, readRange, readU64 } from '../../io/input-file.ts';
import { Events } from './events.ts';
import { CPU_MODE, isGuest, RECORD } from './records.ts';

/** `PERFILE2`, as a big-endian machine writes it. */
const SWAPPED_MAGIC = '2ELIFREP';
const PIPE_HEADER_BYTES = 16;
const HEADER_BYTES = 104;
const FEATURE_BITS_OFFSET = 72;
/** An offset and a size. */
const SECTION_BYTES = 16;
/** Far above any real list of events, ids or build IDs. */
const MAX_SECTION_BYTES = 2 ** 26;
const FEATURE = { buildIds: 2, release: 4, machine: 6, eventNames: 12, directory: 24 };
const BUILD_ID_BYTES = 20;
const HAS_BUILD_ID_SIZE = 1 << 15;
const UPDATES_NAME = 2;

export class Header {
  readonly events = new Events();
  /** By path. */
  readonly buildIds = new Map<string, string>();
  /** As `uname` gives them. */
  machine: string | null = null;
  release: string | null = null;
  /** Where the records are. */
  readonly start: number;
  readonly end: number;
  /** The file ends before the header says, or perf never came back to finish the header. */
  readonly isCut: boolean = false;

  constructor(file: ByteSource) {
    const head = readHead(file, HEADER_BYTES);
    if (head.toString('latin1', 0, 8) === SWAPPED_MAGIC)
      throw new InputError('it is from a big-endian machine, which Stillframe does not read.');
    this.start = PIPE_HEADER_BYTES;
    this.end = file.size;
    if (head.length >= PIPE_HEADER_BYTES && readU64(head, 8) === PIPE_HEADER_BYTES) return;
    if (head.length < HEADER_BYTES) throw new InputError('it is cut short: even its header is not whole.');

    const section = (table: Buffer, at: number): Buffer | null => {
      const [offset, size] = [readU64(table, at), readU64(table, at + 8)];
      return size <= MAX_SECTION_BYTES && offset + size <= file.size ? readRange(file, offset, size) : null;
    };
    const [entryBytes, entries] = [readU64(head, 16), section(head, 24)];
    if (!entries || entryBytes <= SECTION_BYTES)
      throw new InputError('its list of events is cut short or damaged.');
    let idBytes = 0;
    for (let at = 0; at + entryBytes <= entries.length; at += entryBytes) {
      const idsAt = at + entryBytes - SECTION_BYTES;
      const ids = section(entries, idsAt);
      if (!ids || (idBytes += ids.length) > MAX_SECTION_BYTES)
        throw new InputError('its list of events is cut short or damaged.');
      this.events.add(entries.subarray(at, idsAt), ids);
    }

    this.start = readU64(head, 40);
    const end = this.start + readU64(head, 48);
    const features = Array.from({ length: 256 }, (_, bit) => bit).filter(
      (bit) => (head[FEATURE_BITS_OFFSET + (bit >> 3)] >> (bit & 7)) & 1,
    );
    if (features.includes(FEATURE.directory)) {
      throw new InputError(
        'it was recorded with --threads, which spreads samples over several files. Record without that option.',
      );
    }
    if (end > this.start) this.end = Math.min(end, file.size);
    this.isCut = end === this.start || end + features.length * SECTION_BYTES > file.size;
    if (this.isCut) return;
    const table = readRange(file, end, features.length * SECTION_BYTES);
    for (const [index, feature] of features.entries()) {
      if (!Object.values(FEATURE).includes(feature)) continue;
      const bytes = section(table, index * SECTION_BYTES);
      if (bytes) this.addFeature(feature, bytes);
      else this.isCut = true;
    }
  }

  /** Takes any record, and reads it if it stands for a part of the header. */
  addRecord(type: number, misc: number, body: Buffer): void {
    if (type === RECORD.buildId) this.addBuildId(misc, body);
    if (body.length < 16) return;
    if (type === RECORD.feature) this.addFeature(readU64(body, 0), body.subarray(8));
    else if (type === RECORD.attr) {
      const size = body.readUInt32LE(4);
      this.events.add(body.subarray(0, size), body.subarray(size));
    } else if (type === RECORD.eventUpdate && readU64(body, 0) === UPDATES_NAME) {
      const event = this.events.withId(readU64(body, 8));
      if (event) event.name = readCString(body, 16);
    }
  }

  private addFeature(feature: number, bytes: Buffer): void {
    // A text follows its length.
    if (feature === FEATURE.release) this.release = readCString(bytes, 4);
    else if (feature === FEATURE.machine) this.machine = readCString(bytes, 4);
    else if (feature === FEATURE.eventNames && bytes.length >= 8) this.addEventNames(bytes);
    else if (feature === FEATURE.buildIds) {
      for (let at = 0; at + 8 <= bytes.length; at += Math.max(8, bytes.readUInt16LE(at + 6)))
        this.addBuildId(bytes.readUInt16LE(at + 4), bytes.subarray(at + 8, at + bytes.readUInt16LE(at + 6)));
    }
  }

  /** Each entry is an attr, a count of ids, a name and the ids. */
  private addEventNames(bytes: Buffer): void {
    const attrBytes = bytes.readUInt32LE(4);
    let at = 8;
    for (const event of this.events.all) {
      at += attrBytes + 8;
      if (at > bytes.length) return;
      const [idCount, nameBytes] = [bytes.readUInt32LE(at - 8), bytes.readUInt32LE(at - 4)];
      event.name = readCString(bytes.subarray(at, at + nameBytes), 0) || event.name;
      at += nameBytes + idCount * 8;
    }
  }

  /** A process id, the build ID, its length and the path. */
  private addBuildId(misc: number, body: Buffer): void {
    if (body.length < 28 || isGuest(misc & CPU_MODE.mask)) return;
    const size = misc & HAS_BUILD_ID_SIZE ? Math.min(body[24], BUILD_ID_BYTES) : BUILD_ID_BYTES;
    const padded = body.toString('hex', 4, 4 + size);
    // Older versions fill a short one up with zeros. A file's may be longer than what is recorded anyway.
    const buildId = misc & HAS_BUILD_ID_SIZE ? padded : padded.replace(/(?:0{8})+$/, '');
    if (buildId) this.buildIds.set(readCString(body, 28), buildId);
  }
}
