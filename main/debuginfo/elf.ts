// Headers and notes of 64-bit little-endian ELF: executables, libraries and cores.
import { InputError, unlessDamaged } from '../../shared/input/problems.ts';
import { type ByteSource, readCString, readHead, readRange, readU64 } from '../io/input-file.ts';
import { SymbolSection } from './symbol-section.ts';

export const ET_CORE = 4;
export const PT_LOAD = 1;
export const PT_DYNAMIC = 2;
const PT_NOTE = 4;
export const PF_X = 1;
export const PF_W = 2;
export const SHF_EXECINSTR = 4;
export const SHT_NOBITS = 8;
export const ELF_HEADER_BYTES = 64;

const SEGMENT_BYTES = 56;
const SECTION_BYTES = 64;
const NT_GNU_BUILD_ID = 3;
/** A build ID's note from its type on. Two lengths come before that. */
const BUILD_ID_MARK = Buffer.from('\x03\0\0\0GNU\0');
const GO_HEADERS_BYTES = 4096;
/** In a 16-bit count or index: the real one is in section 0. */
const EXTENDED = 0xffff;

export interface Segment {
  type: number;
  flags: number;
  fileOffset: number;
  fileSize: number;
  address: number;
  memorySize: number;
  alignment: number;
}

export interface Section {
  nameOffset: number;
  type: number;
  flags: number;
  address: number;
  fileOffset: number;
  size: number;
  link: number;
  info: number;
  entrySize: number;
}

export interface Note {
  owner: string;
  type: number;
  data: Buffer;
}

export function isElf(head: Buffer): boolean {
  return head.toString('latin1', 0, 4) === '\x7fELF';
}

function records<T>(bytes: Buffer, size: number, parse: (record: Buffer) => T): T[] {
  return Array.from({ length: bytes.length / size }, (_, index) => parse(bytes.subarray(index * size)));
}

function* notesIn(bytes: Buffer, alignment: number): Generator<Note> {
  const aligned = (offset: number): number => Math.ceil(offset / alignment) * alignment;
  for (let at = 0; at + 12 <= bytes.length;) {
    const start = aligned(at + 12 + bytes.readUInt32LE(at));
    const end = start + bytes.readUInt32LE(at + 4);
    if (end > bytes.length) break;
    const owner = readCString(bytes.subarray(at + 12, start), 0);
    yield { owner, type: bytes.readUInt32LE(at + 8), data: bytes.subarray(start, end) };
    at = aligned(end);
  }
}

function buildIdIn(notes: Generator<Note>): string | null {
  const note = notes.find(({ owner, type }) => owner === 'GNU' && type === NT_GNU_BUILD_ID);
  return note?.data.toString('hex') ?? null;
}

export class Elf {
  readonly source: ByteSource;
  readonly type: number;
  readonly machine: number;
  readonly entry: number;
  readonly segments: Segment[];
  private readonly header: Buffer;
  private sectionCache?: Section[];
  private sectionNames?: Buffer;
  private readonly namedSections = new Map<string, Section | undefined>();
  private readonly symbolSections = new Map<number, SymbolSection>();

  constructor(source: ByteSource) {
    this.source = source;
    if (!isElf(readHead(source, 4))) throw new InputError('it is not an ELF file.');
    const header = (this.header = readRange(source, 0, ELF_HEADER_BYTES));
    if (header[4] !== 2 || header[5] !== 1) {
      throw new InputError('it is from a 32-bit or big-endian machine, which Stillframe does not read.');
    }
    this.type = header.readUInt16LE(16);
    this.machine = header.readUInt16LE(18);
    this.entry = readU64(header, 24);
    const stated = header.readUInt16LE(56);
    const count = stated === EXTENDED ? this.readSections(1)[0].info : stated;
    const table = readRange(source, readU64(header, 32), count * SEGMENT_BYTES);
    this.segments = records(table, SEGMENT_BYTES, (record) => ({
      type: record.readUInt32LE(0),
      flags: record.readUInt32LE(4),
      fileOffset: readU64(record, 8),
      address: readU64(record, 16),
      fileSize: readU64(record, 32),
      memorySize: readU64(record, 40),
      alignment: readU64(record, 48),
    }));
  }

  /** Whether its headers describe more than there is. The table of sections comes last, so it goes first. */
  get isCutShort(): boolean {
    const tableEnd = readU64(this.header, 40) + this.header.readUInt16LE(60) * this.header.readUInt16LE(58);
    const ends = this.loads.map(({ fileOffset, fileSize }) => fileSize && fileOffset + fileSize);
    return [tableEnd, ...ends].some((end) => end > this.source.size);
  }

  get loads(): Segment[] {
    return this.segments.filter((segment) => segment.type === PT_LOAD);
  }

  get sections(): Section[] {
    if (readU64(this.header, 40) === 0) return [];
    this.sectionCache ??= this.readSections(this.header.readUInt16LE(60) || this.readSections(1)[0].size);
    return this.sectionCache;
  }

  section(name: string): Section | undefined {
    if (!this.namedSections.has(name)) this.namedSections.set(name, this.findSection(name));
    return this.namedSections.get(name);
  }

  private findSection(name: string): Section | undefined {
    const stated = this.header.readUInt16LE(62);
    const table = this.sections.at(stated === EXTENDED ? this.sections[0]?.link : stated);
    if (!table) return undefined;
    const names = (this.sectionNames ??= this.contents(table));
    const wanted = `${name}\0`;
    return this.sections.find(
      ({ nameOffset: at }) => names.toString('latin1', at, at + wanted.length) === wanted,
    );
  }

  /** The first table of a type. It is read once, since the unwinder, the runtimes and the names all want it. */
  symbolSection(type: number): SymbolSection | null {
    let symbols = this.symbolSections.get(type);
    if (symbols) return symbols;
    const table = this.sections.find((section) => section.type === type);
    const strings = table && this.sections.at(table.link);
    if (!table || !strings) return null;
    symbols = new SymbolSection(this.contents(table), this.contents(strings));
    this.symbolSections.set(type, symbols);
    return symbols;
  }

  contents(section: Section): Buffer {
    if (section.type === SHT_NOBITS) return Buffer.alloc(0);
    return readRange(this.source, section.fileOffset, section.size);
  }

  /** Skips note segments that lie past the end of the source, as they do in a module's dumped first page. */
  *notes(): Generator<Note> {
    for (const { type, fileOffset, fileSize, alignment } of this.segments) {
      if (type !== PT_NOTE || fileOffset + fileSize > this.source.size) continue;
      yield* notesIn(readRange(this.source, fileOffset, fileSize), alignment === 8 ? 8 : 4);
    }
  }

  buildId(): string | null {
    return buildIdIn(this.notes()) ?? this.goBuildId() ?? unlessDamaged(() => this.buildIdInSection());
  }

  /** For a debug file, whose segments are missing or describe the file that it was split from. */
  sectionBuildId(): string | null {
    return this.buildIdInSection() ?? this.buildId();
  }

  private buildIdInSection(): string | null {
    const section = this.section('.note.gnu.build-id');
    return section ? buildIdIn(notesIn(this.contents(section), 4)) : null;
  }

  /** Go's linker leaves the note out of PT_NOTE. It is in the first page, which is all that a dump has. */
  private goBuildId(): string | null {
    if (!this.notes().some(({ owner }) => owner === 'Go')) return null;
    const page = readHead(this.source, GO_HEADERS_BYTES);
    const mark = page.indexOf(BUILD_ID_MARK, ELF_HEADER_BYTES);
    return mark < 0 ? null : buildIdIn(notesIn(page.subarray(mark - 8), 4));
  }

  private readSections(count: number): Section[] {
    const table = readRange(this.source, readU64(this.header, 40), count * SECTION_BYTES);
    return records(table, SECTION_BYTES, (record) => ({
      nameOffset: record.readUInt32LE(0),
      type: record.readUInt32LE(4),
      flags: record.readUInt32LE(8),
      address: readU64(record, 16),
      fileOffset: readU64(record, 24),
      size: readU64(record, 32),
      link: record.readUInt32LE(40),
      info: record.readUInt32LE(44),
      entrySize: readU64(record, 56),
    }));
  }
}
