// The header of a line table: how to read its program, and the files that it names.
import { posix } from 'node:path';
import { InputError } from '../../../shared/input/problems.ts';
import type { Cursor } from '../../io/cursor.ts';
import { type Encoding, FORM, readRaw, type Value } from './forms.ts';
import type { Unit } from './unit.ts';

const LNCT_PATH = 1;
const LNCT_DIRECTORY_INDEX = 2;
const MAX_FILES = 2 ** 20;

interface PathEntry {
  name?: Value;
  directory: number;
}

function readEntries(cursor: Cursor, encoding: Encoding, end: number): PathEntry[] {
  const format = Array.from({ length: cursor.u8() }, () => ({ content: cursor.uleb(), form: cursor.uleb() }));
  const count = cursor.uleb();
  if (count > Math.min(MAX_FILES, end - cursor.position))
    throw new InputError('a line table has too many files.');
  return Array.from({ length: count }, () => {
    const entry: PathEntry = { directory: 0 };
    for (const { content, form } of format) {
      const raw = readRaw(cursor, form, encoding);
      if (content === LNCT_PATH) entry.name = { form, raw };
      if (content === LNCT_DIRECTORY_INDEX) entry.directory = raw;
    }
    return entry;
  });
}

/** Before DWARF 5, entries count from 1. */
function readOldEntries(cursor: Cursor, areFiles: boolean): PathEntry[] {
  const entries: PathEntry[] = [{ directory: 0 }];
  for (let raw = cursor.position; cursor.u8() !== 0; raw = cursor.position) {
    if (entries.length > MAX_FILES) throw new InputError('a line table has too many files.');
    cursor.skipString();
    const [directory] = areFiles ? [cursor.uleb(), cursor.uleb(), cursor.uleb()] : [0];
    entries.push({ name: { form: FORM.string, raw }, directory });
  }
  return entries;
}

function under(folder: string | null, path: string): string {
  return folder && !posix.isAbsolute(path) ? posix.join(folder, path) : path;
}

export class LineHeader {
  readonly programStart: number;
  readonly programEnd: number;
  readonly instructionBytes: number;
  readonly lineBase: number;
  readonly lineRange: number;
  readonly opcodeBase: number;
  /** Of the standard opcodes, from opcode 1. */
  readonly operandCounts: Buffer;
  private readonly unit: Unit;
  private readonly directories: PathEntry[];
  private readonly files: PathEntry[];
  private readonly paths = new Map<number, string | null>();

  constructor(unit: Unit, cursor: Cursor) {
    this.unit = unit;
    const { end, offsetBytes } = cursor.initialLength();
    const version = cursor.u16();
    if (version < 2 || version > 5) throw new InputError('a line table is of an unknown version.');
    if (version === 5) cursor.skip(2);
    this.programStart = cursor.unsigned(offsetBytes) + cursor.position;
    this.programEnd = end;
    this.instructionBytes = cursor.u8();
    cursor.skip(version >= 4 ? 2 : 1);
    this.lineBase = cursor.i8();
    this.lineRange = cursor.u8();
    this.opcodeBase = cursor.u8();
    if (this.lineRange === 0 || this.opcodeBase === 0) throw new InputError('a line table has no opcodes.');
    this.operandCounts = cursor.bytes(this.opcodeBase - 1);
    const encoding = { version, offsetBytes };
    this.directories = version === 5 ? readEntries(cursor, encoding, end) : readOldEntries(cursor, false);
    this.files = version === 5 ? readEntries(cursor, encoding, end) : readOldEntries(cursor, true);
  }

  path(index: number): string | null {
    let path = this.paths.get(index);
    if (path === undefined) this.paths.set(index, (path = this.buildPath(index)));
    return path;
  }

  private buildPath(index: number): string | null {
    const { unit } = this;
    const file = this.files[index] as PathEntry | undefined;
    const name = unit.string(file?.name, '.debug_line');
    if (!file || name === null) return null;
    const directory = unit.string(
      (this.directories[file.directory] as PathEntry | undefined)?.name,
      '.debug_line',
    );
    const path = under(directory, name);
    // Directory 0, where DWARF 5 lists it, is already the one that the compiler ran in.
    return file.directory === 0 && directory !== null ? path : under(unit.string(unit.root.compDir), path);
  }
}
