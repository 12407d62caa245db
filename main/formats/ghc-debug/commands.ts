// A snapshot is ghc-debug's cache of requests and answers. An answer has no length, so each must be understood.
import type { ByteSource } from '../../io/input-file.ts';
import type { StackLink } from '../../runtimes/ghc/cost-centres.ts';
import { untag } from '../../runtimes/ghc/layout.ts';
import type { Region } from '../../target/memory.ts';
import type { Cursor } from './cursor.ts';

export interface Version {
  /** Such as 910. */
  ghc: number;
  patchLevel: number;
  /** Null before ghc-debug 0.6, which did not say. */
  profiled: boolean | null;
  tablesNextToCode: boolean;
}

export interface SourceRecord {
  name: string;
  type: string;
  label: string;
  module: string;
  /** `file:span`. */
  place: string;
}

/** What a snapshot holds. Closures stay in the file; the rest grows with the program, not with its heap. */
export class Records {
  version: Version | null = null;
  roots: number[] | null = null;
  savedObjects: number[] = [];
  readonly blocks: Region[] = [];
  /** Those that are neither large objects nor pinned, in file order. */
  readonly ordinaryBlocks: Region[] = [];
  readonly staticClosures: Region[] = [];
  // By info pointer.
  readonly infoTables = new Map<number, Region>();
  readonly constructorNames = new Map<number, string>();
  readonly sources = new Map<number, SourceRecord>();
  /** By the address of a frame, or of a function closure. */
  readonly frameBitmaps = new Map<number, Buffer>();
  readonly argumentBitmaps = new Map<number, Buffer>();
  readonly costCentreStacks = new Map<number, StackLink>();
  readonly costCentreNames = new Map<number, string>();
}

export interface Reading {
  file: ByteSource;
  cursor: Cursor;
  records: Records;
  /** The length of the answer about the version, which is all that tells the layouts apart. */
  versionBytes: number;
}

interface Command {
  argumentBytes: number;
  /** Reads the arguments and the answer. */
  read(reading: Reading): void;
}

const MAX_ADDRESS = 2 ** 48;
const LARGE_OR_PINNED = 2 | 4;
const SOURCE_FIELDS = 6;

function readRegion({ file, cursor }: Reading, start: number): Region {
  const length = cursor.u32();
  if (start + length > MAX_ADDRESS || start !== untag(start))
    throw cursor.damaged('an address is impossible');
  return { start, end: start + length, source: file, offset: cursor.skip(length) };
}

function readBlock(reading: Reading): void {
  const { cursor, records } = reading;
  const flags = cursor.u8();
  cursor.skip(1);
  const block = readRegion(reading, cursor.pointer());
  records.blocks.push(block);
  if ((flags & LARGE_OR_PINNED) === 0) records.ordinaryBlocks.push(block);
}

/** These requests could ask about several addresses, but never do. */
function onlyAddress(cursor: Cursor): number {
  cursor.skip(2);
  return cursor.pointer();
}

function readVersion({ cursor, records, versionBytes }: Reading): void {
  const start = cursor.position;
  const ghc = cursor.u32();
  const patchLevel = versionBytes >= 8 ? cursor.u32() : 0;
  const hasWays = cursor.position - start < versionBytes;
  const profiled = hasWays ? cursor.u8() !== 0 : null;
  records.version = { ghc, patchLevel, profiled, tablesNextToCode: !hasWays || cursor.u8() !== 0 };
}

function readConstructor({ cursor, records }: Reading): void {
  const info = cursor.pointer();
  // Each byte of the name was taken for a character and encoded again.
  const text = (): string => Buffer.from(cursor.characters().toString(), 'latin1').toString();
  const [unit, module, name] = [text(), text(), text()];
  records.constructorNames.set(info, unit || module ? `${unit}:${module}.${name}` : name);
}

function readSource({ cursor, records }: Reading): void {
  const info = cursor.pointer();
  const fields = cursor.u32();
  if (fields === 0) return;
  if (fields !== SOURCE_FIELDS) throw cursor.damaged(`a source location has ${fields} parts`);
  const [name, , type, label, module, place] = Array.from({ length: fields }, () => cursor.blob().toString());
  records.sources.set(info, { name, type, label, module, place });
}

/** The info table says the same, and also where ghc-debug did not ask. */
function skipSrt({ cursor }: Reading): void {
  onlyAddress(cursor);
  if (cursor.u8() !== 0) cursor.pointer();
}

/** A table lies just before its info pointer. */
function readTable(reading: Reading): void {
  const info = onlyAddress(reading.cursor);
  const region = readRegion(reading, info);
  reading.records.infoTables.set(info, { ...region, start: info - (region.end - info), end: info });
}

function readArgumentBitmap({ cursor, records }: Reading): void {
  const closure = untag(cursor.pointer());
  cursor.skip(2);
  const bitmap = cursor.blob();
  // Each answer covers only the arguments that one application had.
  if (bitmap.length >= (records.argumentBitmaps.get(closure)?.length ?? 0))
    records.argumentBitmaps.set(closure, bitmap);
}

function readCostCentreStack({ cursor, records }: Reading): void {
  const address = cursor.pointer();
  const [, costCentre, outer] = Array.from({ length: 12 }, () => cursor.pointer());
  records.costCentreStacks.set(address, { costCentre, outer });
}

function readCostCentre({ cursor, records }: Reading): void {
  const address = cursor.pointer();
  cursor.skip(8);
  const [label, module] = [cursor.blob(), cursor.blob(), cursor.blob()];
  cursor.skip(32);
  records.costCentreNames.set(address, `${module.toString()}.${label.toString()}`);
}

function readStaticClosure(reading: Reading): void {
  reading.records.staticClosures.push(readRegion(reading, untag(onlyAddress(reading.cursor))));
}

function readAllBlocks(reading: Reading): void {
  for (let left = reading.cursor.u64(); left > 0; left--) readBlock(reading);
}

function readOneBlock(reading: Reading): void {
  reading.cursor.pointer();
  readBlock(reading);
}

const command = (argumentBytes: number, read: Command['read']): Command => ({ argumentBytes, read });

export const COMMANDS = new Map<number, Command>([
  [1, command(0, readVersion)],
  [4, command(0, ({ cursor, records }) => (records.roots = cursor.pointers()))],
  [5, command(10, readStaticClosure)],
  [6, command(10, readTable)],
  [
    7,
    command(12, ({ cursor, records }) =>
      records.frameBitmaps.set(cursor.pointer() + cursor.u32(), cursor.blob()),
    ),
  ],
  [9, command(0, ({ cursor, records }) => (records.savedObjects = cursor.pointers()))],
  [11, command(8, readConstructor)],
  [12, command(8, readSource)],
  [14, command(0, readAllBlocks)],
  [15, command(8, readOneBlock)],
  [16, command(10, readArgumentBitmap)],
  [17, command(10, skipSrt)],
  [18, command(8, readCostCentreStack)],
  [19, command(8, readCostCentre)],
  // A cost-centre stack's table of children, and the main stack.
  [20, command(8, ({ cursor }) => cursor.skip(8 + 25))],
  [21, command(0, ({ cursor }) => cursor.skip(8))],
]);
