// One unit of .debug_info: its entries, and the meaning of their values.
import { InputError } from '../../../shared/input/problems.ts';
import type { Cursor } from '../../io/cursor.ts';
import {
  type Abbreviation,
  AbbreviationTable,
  type AttributeName,
  type Attributes,
} from './abbreviations.ts';
import {
  ADDRESS_BYTES,
  type Encoding,
  FORM,
  isAddressIndex,
  isBlock,
  isSharedReference,
  isStringIndex,
  readBlockLength,
  readExact,
  readRaw,
  type Value,
} from './forms.ts';

/** What follows the common header, by unit type: a type's signature and offset, or a split unit's ID. */
const TYPE_UNITS = [2, 6];
const SPLIT_UNITS = [4, 5];

/** Where an entry is. Offsets are from the start of the section. */
export interface EntryReference {
  unit: Unit;
  offset: number;
}

/** The bytes from a cursor's position up to `end`. */
export interface Block {
  cursor: Cursor;
  end: number;
}

export interface Visitor {
  /** Whether `enter` needs the attributes of such an entry. */
  wants(abbreviation: Abbreviation): boolean;
  /** Called for wanted entries. The first entry has depth 0. */
  enter(offset: number, depth: number, abbreviation: Abbreviation, attributes: Attributes): void;
  /** The children of the entry at `depth` end at `offset`. */
  leave(offset: number, depth: number): void;
}

export type SectionName = `.debug_${
  | 'abbrev'
  | 'addr'
  | 'aranges'
  | 'info'
  | 'line'
  | 'line_str'
  | 'loc'
  | 'loclists'
  | 'ranges'
  | 'rnglists'
  | 'str'
  | 'str_offsets'}`;

/** What a unit, and the readers of its tables, need of the file that holds it. */
export interface UnitFile {
  readonly shared: UnitFile | null;
  cursor(name: SectionName, position: number): Cursor;
  isLive(start: number, end: number): boolean;
  countRange(): void;
  unitHolding(offset: number): Unit;
}

export class Unit implements Encoding {
  readonly file: UnitFile;
  readonly version: number;
  readonly offsetBytes: number;
  readonly rootOffset: number;
  readonly root: Attributes;
  /** Of a type unit: the type that it defines. The signature is rounded as the references to it are. */
  readonly defines: { signature: number; offset: number } | null = null;
  /** Equal for a skeleton and its split unit. Null for any other. */
  readonly splitId: bigint | null = null;
  /** Of a split unit: the one in the program itself, which has its lines and addresses. */
  readonly skeleton: Unit | null;
  readonly end: number;
  readonly start: number;
  private readonly abbreviations: AbbreviationTable;

  constructor(file: UnitFile, start: number, skeleton: Unit | null = null) {
    this.file = file;
    this.skeleton = skeleton;
    this.start = start;
    const cursor = file.cursor('.debug_info', start);
    const { end, offsetBytes } = cursor.initialLength();
    this.end = end;
    this.offsetBytes = offsetBytes;
    this.version = cursor.u16();
    if (this.version < 2 || this.version > 5) throw new InputError('a unit is of an unknown version.');
    const type = this.version === 5 ? cursor.u8() : 0;
    const earlyAddressBytes = this.version === 5 ? cursor.u8() : null;
    const tableOffset = cursor.unsigned(offsetBytes);
    if ((earlyAddressBytes ?? cursor.u8()) !== ADDRESS_BYTES)
      throw new InputError('a unit is not for 64 bits.');
    if (TYPE_UNITS.includes(type))
      this.defines = { signature: cursor.u64(), offset: start + cursor.unsigned(offsetBytes) };
    if (SPLIT_UNITS.includes(type)) this.splitId = cursor.bytes(8).readBigUInt64LE();
    this.abbreviations = new AbbreviationTable(file.cursor('.debug_abbrev', tableOffset), this);
    this.rootOffset = cursor.position;
    const own = this.entryAt(this.rootOffset);
    this.root = skeleton ? { ...this.basesFrom(skeleton), ...own } : own;
    if (own.dwoId) this.splitId = this.exactAt(this.rootOffset, 'dwoId', false);
  }

  entryAt(offset: number): Attributes {
    const cursor = this.file.cursor('.debug_info', offset);
    return this.readAttributes(cursor, this.abbreviations.get(cursor.uleb()));
  }

  tagAt(offset: number): number {
    return this.abbreviations.get(this.file.cursor('.debug_info', offset).uleb()).tag;
  }

  /** An attribute of an entry, where rounding to a float would not do. Null if it is absent or no constant. */
  exactAt(offset: number, wanted: AttributeName, isSigned: boolean): bigint | null {
    const cursor = this.file.cursor('.debug_info', offset);
    for (const { name, form, constant } of this.abbreviations.get(cursor.uleb()).fields) {
      if (name === wanted)
        return form === FORM.implicitConst ? BigInt(constant) : readExact(cursor, form, this, isSigned);
      readRaw(cursor, form === FORM.indirect ? cursor.uleb() : form, this);
    }
    return null;
  }

  /** The bytes of an expression, or null for a value of another form. */
  block({ form, raw }: Value): Block | null {
    if (!isBlock(form)) return null;
    const cursor = this.file.cursor('.debug_info', raw);
    return { cursor, end: readBlockLength(cursor, form) + cursor.position };
  }

  /** Visits an entry and all below it, in order. */
  walk(first: number, visitor: Visitor): void {
    const cursor = this.file.cursor('.debug_info', first);
    let depth = 0;
    do {
      const offset = cursor.position;
      if (offset >= this.end) return;
      const code = cursor.uleb();
      if (code === 0) {
        visitor.leave(offset, --depth);
        continue;
      }
      const abbreviation = this.abbreviations.get(code);
      if (visitor.wants(abbreviation)) {
        visitor.enter(offset, depth, abbreviation, this.readAttributes(cursor, abbreviation));
      } else this.skipAttributes(cursor, abbreviation);
      if (abbreviation.hasChildren) depth++;
    } while (depth > 0);
  }

  /** Null if it is absent, or in a file that was not found. `source` is the section that held the value. */
  string(value: Value | undefined, source: '.debug_info' | '.debug_line' = '.debug_info'): string | null {
    if (!value) return null;
    const { file } = this;
    const { form, raw } = value;
    if (form === FORM.string) return file.cursor(source, raw).string();
    if (form === FORM.lineStrp) return file.cursor('.debug_line_str', raw).string();
    if (form === FORM.gnuStrpAlt || form === FORM.strpSup)
      return file.shared?.cursor('.debug_str', raw).string() ?? null;
    const offset = this.stringOffset(value);
    return offset === null ? null : file.cursor('.debug_str', offset).string();
  }

  /** Null for a string that is not in this file's .debug_str. */
  stringOffset({ form, raw }: Value): number | null {
    if (form === FORM.strp) return raw;
    if (!isStringIndex(form)) return null;
    const slot = (this.root.strOffsetsBase?.raw ?? 0) + raw * this.offsetBytes;
    return this.file.cursor('.debug_str_offsets', slot).unsigned(this.offsetBytes);
  }

  address({ form, raw }: Value): number {
    return isAddressIndex(form) ? this.indexedAddress(raw) : raw;
  }

  indexedAddress(index: number): number {
    return this.file.cursor('.debug_addr', (this.root.addrBase?.raw ?? 0) + index * ADDRESS_BYTES).u64();
  }

  referenced(value: Value | undefined): EntryReference | null {
    if (!value) return null;
    const { form, raw } = value;
    if (form >= FORM.ref1 && form <= FORM.refUdata) return { unit: this, offset: this.start + raw };
    if (form === FORM.refAddr && raw >= this.start && raw < this.end) return { unit: this, offset: raw };
    const file = form === FORM.refAddr ? this.file : isSharedReference(form) ? this.file.shared : null;
    return file && { unit: file.unitHolding(raw), offset: raw };
  }

  /** A split unit's own tables start after their headers, which DWARF 4 does not have. */
  private basesFrom({ root: { lowPc, addrBase, rangesBase } }: Unit): Attributes {
    const after = (bytes: number): Value => ({ form: FORM.secOffset, raw: this.version === 5 ? bytes : 0 });
    const lists = after(2 * this.offsetBytes + 4);
    return {
      lowPc,
      addrBase,
      rangesBase,
      strOffsetsBase: after(2 * this.offsetBytes),
      rnglistsBase: lists,
      loclistsBase: lists,
    };
  }

  private readAttributes(cursor: Cursor, { fields }: Abbreviation): Attributes {
    const attributes: Attributes = {};
    for (let at = 0; at < fields.length; at++) {
      const { name, form: stated, size, constant } = fields[at];
      if (!name && size >= 0) {
        cursor.skip(size);
        continue;
      }
      const form = stated === FORM.indirect ? cursor.uleb() : stated;
      const raw = form === FORM.implicitConst ? constant : readRaw(cursor, form, this);
      if (name) attributes[name] = { form, raw };
    }
    return attributes;
  }

  private skipAttributes(cursor: Cursor, { size: total, fields }: Abbreviation): void {
    if (total >= 0) return cursor.skip(total);
    let fixed = 0;
    for (let at = 0; at < fields.length; at++) {
      const { form, size } = fields[at];
      if (size >= 0) fixed += size;
      else {
        cursor.skip(fixed);
        fixed = 0;
        readRaw(cursor, form === FORM.indirect ? cursor.uleb() : form, this);
      }
    }
    cursor.skip(fixed);
  }
}
