// Abbreviations say which attributes each entry of a unit has, and in what forms.
import { InputError } from '../../../shared/input/problems.ts';
import type { Cursor } from '../../io/cursor.ts';
import { type Encoding, fixedSize, FORM, type Value } from './forms.ts';

export const TAG = {
  class: 0x02,
  enumeration: 0x04,
  structure: 0x13,
  union: 0x17,
  inlinedSubroutine: 0x1d,
  subprogram: 0x2e,
  namespace: 0x39,
} as const;

/** The attributes that naming needs, by their numbers. */
const ATTRIBUTES = {
  0x03: 'name',
  0x10: 'stmtList',
  0x11: 'lowPc',
  0x12: 'highPc',
  0x13: 'language',
  0x1b: 'compDir',
  0x31: 'abstractOrigin',
  0x47: 'specification',
  0x55: 'ranges',
  0x57: 'callColumn',
  0x58: 'callFile',
  0x59: 'callLine',
  0x6e: 'linkageName',
  0x72: 'strOffsetsBase',
  0x73: 'addrBase',
  0x74: 'rnglistsBase',
  0x76: 'dwoName',
  0x2007: 'linkageName',
  0x2130: 'dwoName',
  0x2133: 'addrBase',
} as const;

type AttributeName = (typeof ATTRIBUTES)[keyof typeof ATTRIBUTES];
export type Attributes = Partial<Record<AttributeName, Value>>;

/** Attributes can take no bytes, so without a limit a short unit could take very long to read. */
const MAX_ATTRIBUTES = 128;

export interface Abbreviation {
  tag: number;
  hasChildren: boolean;
  hasCode: boolean;
  /** Of all its attributes, or -1 if that varies. */
  size: number;
  fields: { name: AttributeName | undefined; form: number; size: number; constant: number }[];
}

/** Read only as far as the codes asked for. */
export class AbbreviationTable {
  private readonly cursor: Cursor;
  private readonly encoding: Encoding;
  private readonly byCode = new Map<number, Abbreviation>();
  private ended = false;

  constructor(cursor: Cursor, encoding: Encoding) {
    this.cursor = cursor;
    this.encoding = encoding;
  }

  get(code: number): Abbreviation {
    const known = this.byCode.get(code);
    if (known) return known;
    while (!this.ended) {
      // Stays set if the next one is damaged.
      this.ended = true;
      const next = this.cursor.uleb();
      if (next === 0) break;
      const abbreviation = this.read();
      this.byCode.set(next, abbreviation);
      this.ended = false;
      if (next === code) return abbreviation;
    }
    throw new InputError('an entry has an unknown abbreviation.');
  }

  private read(): Abbreviation {
    const { cursor } = this;
    const tag = cursor.uleb();
    const result: Abbreviation = { tag, hasChildren: cursor.u8() !== 0, hasCode: false, size: 0, fields: [] };
    while (result.fields.length <= MAX_ATTRIBUTES) {
      const number = cursor.uleb();
      const form = cursor.uleb();
      if (number === 0 && form === 0) return result;
      const name = (ATTRIBUTES as Partial<Record<number, AttributeName>>)[number];
      const size = fixedSize(form, this.encoding);
      result.fields.push({ name, form, size, constant: form === FORM.implicitConst ? cursor.sleb() : 0 });
      result.size = size < 0 || result.size < 0 ? -1 : result.size + size;
      result.hasCode ||= name === 'lowPc' || name === 'ranges';
    }
    throw new InputError('an abbreviation has no end.');
  }
}
