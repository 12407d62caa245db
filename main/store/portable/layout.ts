// The container of a `.stillframe` file. docs/file-format.md describes it.

export { MAX_FIGURE } from '../tables/timeline.ts';

/** "StFs". */
export const APPLICATION_ID = 0x53744673;
export const FORMAT_VERSION = 2;

/** A file must have exactly these, so that no trigger, view or virtual table comes along. */
export const SCHEMA = [
  'CREATE TABLE columns (name TEXT NOT NULL, is_float INTEGER NOT NULL, length INTEGER NOT NULL) STRICT',
  'CREATE TABLE parts (name TEXT NOT NULL, number INTEGER NOT NULL, codec TEXT NOT NULL, crc INTEGER NOT NULL, data BLOB NOT NULL) STRICT',
  'CREATE UNIQUE INDEX parts_in_order ON parts (name, number)',
];

/** Unpacked, for a part of a table. One row may be a whole source file. */
export const MAX_PART_BYTES = 64e6;
const MAX_TABLE_BYTES = 1e9;
/** A table of more than one part's worth cannot have been packed better than this. */
const MAX_TABLE_RATIO = 300;
/** What a table may unpack to. */
export const tableAllowance = (packedBytes = Infinity): number =>
  Math.min(MAX_TABLE_BYTES, MAX_PART_BYTES + packedBytes * MAX_TABLE_RATIO);
/** An array of more would not fit in a utility process. */
export const MAX_COLUMN_BYTES = 2 ** 31 - 2 ** 21;

const SQLITE_MAGIC = 'SQLite format 3\0';
const APPLICATION_ID_OFFSET = 68;

export const isPortableHead = (head: Buffer): boolean =>
  head.length >= APPLICATION_ID_OFFSET + 4 &&
  head.toString('latin1', 0, SQLITE_MAGIC.length) === SQLITE_MAGIC &&
  head.readUInt32BE(APPLICATION_ID_OFFSET) === APPLICATION_ID;
