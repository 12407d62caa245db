// The outer layer of a dump: its header, names and stack traces, and where the heap lies.
import { InputError } from '../../../shared/input/problems.ts';
import { type ByteSource, readHead } from '../../io/input-file.ts';
import type { DumpWindow } from './window.ts';

const MAGIC = 'JAVA PROFILE ';
const HEADER_BYTES = 31;
const ID_SIZE_OFFSET = 19;
const RECORD_HEADER_BYTES = 9;
/** The JVM's own limit for a name. */
const MAX_NAME_BYTES = 0xffff;
/** Of names, classes, frames and traces together. */
const MAX_RECORDS = 16_000_000;

const NAME = 0x01;
const LOAD_CLASS = 0x02;
const FRAME = 0x04;
const TRACE = 0x05;
const HEAP_DUMP = 0x0c;
const HEAP_SEGMENT = 0x1c;
const HEAP_END = 0x2c;

export interface Header {
  version: string;
  idSize: number;
}

export interface Span {
  start: number;
  end: number;
}

export interface StackFrame {
  methodNameId: number;
  fileNameId: number;
  classSerial: number;
  /** Not positive if unknown. */
  line: number;
}

/** Where the sound part of a dump ends. */
export interface Break {
  offset: number;
  cause: 'cut short' | 'damaged';
}

export interface Records {
  names: Map<number, string>;
  /** From a class's id, and from its serial number, to the id of its name. */
  classNameIds: Map<number, number>;
  serialNameIds: Map<number, number>;
  frames: Map<number, StackFrame>;
  /** By serial number. The span holds the ids of its frames, innermost first. */
  traces: Map<number, Span & { threadSerial: number }>;
  dumpCount: number;
  /** Null if that dump is whole. */
  broken: Break | null;
}

export const isHprof = (head: Buffer): boolean => head.toString('latin1', 0, MAGIC.length) === MAGIC;

export function readHeader(file: ByteSource): Header {
  const head = readHead(file, HEADER_BYTES);
  if (head.length < HEADER_BYTES) throw new InputError('it is cut short: it ends within its header.');
  const version = /^(1\.0\.[123])\0$/.exec(head.toString('latin1', MAGIC.length, ID_SIZE_OFFSET))?.[1];
  if (!version) throw new InputError('its version of HPROF is not one of 1.0.1, 1.0.2 and 1.0.3.');
  const idSize = head.readUInt32BE(ID_SIZE_OFFSET);
  if (idSize !== 4 && idSize !== 8)
    throw new InputError(`it is damaged: it claims ids of ${idSize} bytes, not 4 or 8.`);
  return { version, idSize };
}

function put<Value>(map: Map<number, Value>, key: number, value: Value): void {
  if (map.size === MAX_RECORDS)
    throw new InputError('it has more than 16 million names, classes or stack traces, which is the limit.');
  map.set(key, value);
}

/** What follows the wanted dump may complete it, but a later dump may also use a key again. */
const putIfNew: typeof put = (map, key, value) => (map.has(key) ? undefined : put(map, key, value));

/** False if the record cannot be what its tag says. Those of no use here are passed over. */
function readTableRecord(
  window: DumpWindow,
  tag: number,
  { start, end }: Span,
  records: Records,
  keep: typeof put,
): boolean {
  const { idSize } = window;
  const length = end - start;
  const at = window.load(start, Math.min(length, idSize + MAX_NAME_BYTES));
  switch (tag) {
    case NAME: {
      if (length < idSize || length > idSize + MAX_NAME_BYTES) return false;
      keep(records.names, window.id(at), window.bytes.toString('utf8', at + idSize, at + length));
      return true;
    }
    case LOAD_CLASS: {
      if (length !== 8 + 2 * idSize) return false;
      const nameId = window.id(at + 8 + idSize);
      keep(records.serialNameIds, window.u32(at), nameId);
      keep(records.classNameIds, window.id(at + 4), nameId);
      return true;
    }
    case FRAME:
      if (length !== 8 + 4 * idSize) return false;
      keep(records.frames, window.id(at), {
        methodNameId: window.id(at + idSize),
        fileNameId: window.id(at + 3 * idSize),
        classSerial: window.u32(at + 4 * idSize),
        line: window.view.getInt32(at + 4 * idSize + 4),
      });
      return true;
    case TRACE:
      if (length < 12 || length !== 12 + window.u32(at + 8) * idSize) return false;
      keep(records.traces, window.u32(at), { threadSerial: window.u32(at + 4), start: start + 12, end });
      return true;
    default:
      return tag !== 0;
  }
}

/** Older JVMs fill in a heap record's length last, so one that was being written has none. */
function isUnfinished(window: DumpWindow, { start, end }: Span): boolean {
  if (start < end || start === window.source.size) return false;
  const next = window.bytes[window.load(start, 1)];
  return next !== HEAP_SEGMENT && next !== HEAP_END;
}

/** Whether the file ends here, or a heap's next segment or its end starts. No record in a heap has their tags. */
export function isHeapBoundary(window: DumpWindow, offset: number): boolean {
  const { size } = window.source;
  if (offset + RECORD_HEADER_BYTES > size) return offset === size;
  const at = window.load(offset, RECORD_HEADER_BYTES);
  const length = window.u32(at + 5);
  if (window.bytes[at] === HEAP_END) return length === 0;
  return window.bytes[at] === HEAP_SEGMENT && offset + RECORD_HEADER_BYTES + length <= size;
}

function startsAgain(window: DumpWindow, offset: number): boolean {
  const at = window.load(offset, HEADER_BYTES);
  return isHprof(window.bytes.subarray(at)) && window.u32(at + ID_SIZE_OFFSET) === window.idSize;
}

/**
 * `wanted` counts the file's dumps from 1. `readSegment` gets each span of its heap, which may claim more than the
 * file has, and returns where that truly ends.
 */
export function readRecords(
  window: DumpWindow,
  wanted: number,
  readSegment: (span: Span, known: Records) => number,
): Records {
  const { size } = window.source;
  const records: Records = {
    names: new Map(),
    classNameIds: new Map(),
    serialNameIds: new Map(),
    frames: new Map(),
    traces: new Map(),
    dumpCount: 0,
    broken: null,
  };
  let stop: Break = { offset: size, cause: 'cut short' };
  let wholeDumps = 0;
  for (let offset = HEADER_BYTES; offset + RECORD_HEADER_BYTES <= size;) {
    const at = window.load(offset, RECORD_HEADER_BYTES);
    const tag = window.bytes[at];
    // Files that were joined end to end.
    if (tag === MAGIC.charCodeAt(0) && startsAgain(window, offset)) {
      offset += HEADER_BYTES;
      continue;
    }
    const start = offset + RECORD_HEADER_BYTES;
    const span = { start, end: start + window.u32(at + 5) };
    if (tag === HEAP_DUMP || tag === HEAP_SEGMENT) {
      if (isUnfinished(window, span)) span.end = Infinity;
      records.dumpCount = wholeDumps + 1;
      if (wholeDumps === wanted - 1) span.end = readSegment(span, records);
      if (tag === HEAP_DUMP && span.end <= size) wholeDumps++;
    } else if (tag === HEAP_END) wholeDumps = records.dumpCount;
    else if (
      span.end <= size &&
      !readTableRecord(window, tag, span, records, wholeDumps < wanted ? put : putIfNew)
    ) {
      stop = { offset, cause: 'damaged' };
      break;
    }
    offset = span.end;
  }
  return { ...records, broken: wholeDumps >= wanted ? null : stop };
}
