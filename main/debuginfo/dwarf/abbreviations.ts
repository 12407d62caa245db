// Abbreviations say which attributes each entry of a unit has, and in what forms.
import { InputError } from '../../../shared/input/problems.ts';
import type { Cursor } from '../../io/cursor.ts';
import { type Encoding, fixedSize, FORM, isBlock, type Value } from './forms.ts';

export const TAG = {
  array: 0x01, class: 0x02, enumeration: 0x04, member: 0x0d, pointer: 0x0f, reference: 0x10, structure: 0x13,
  subroutineType: 0x15, typedef: 0x16, union: 0x17, variant: 0x19, inheritance: 0x1c, inlinedSubroutine: 0x1d,
  subrange: 0x21, base: 0x24, const: 0x26, enumerator: 0x28, subprogram: 0x2e, templateType: 0x2f,
  variantPart: 0x33, variable: 0x34, volatile: 0x35, restrict: 0x37, namespace: 0x39, rvalueReference: 0x42,
  atomic: 0x47, formalParameter: 0x05, lexicalBlock: 0x0b, callSite: 0x48, callSiteParameter: 0x49,
  gnuParameterPack: 0x4108, gnuCallSite: 0x4109, gnuCallSiteParameter: 0x410a,
} as const; // prettier-ignore

/** The attributes that are read, by their numbers. */
const ATTRIBUTES = {
  0x02: 'location',
  0x03: 'name',
  0x0b: 'byteSize',
  0x0c: 'bitOffset',
  0x0d: 'bitSize',
  0x10: 'stmtList',
  0x11: 'lowPc',
  0x12: 'highPc',
  0x13: 'language',
  0x15: 'discr',
  0x16: 'discrValue',
  0x1b: 'compDir',
  0x1c: 'constValue',
  0x1d: 'containingType',
  0x25: 'producer',
  0x2f: 'upperBound',
  0x31: 'abstractOrigin',
  0x37: 'count',
  0x38: 'memberLocation',
  0x3a: 'declFile',
  0x3b: 'declLine',
  0x3c: 'declaration',
  0x3e: 'encoding',
  0x40: 'frameBase',
  0x47: 'specification',
  0x49: 'type',
  0x55: 'ranges',
  0x57: 'callColumn',
  0x58: 'callFile',
  0x59: 'callLine',
  0x69: 'signature',
  0x6b: 'dataBitOffset',
  0x6e: 'linkageName',
  0x72: 'strOffsetsBase',
  0x73: 'addrBase',
  0x74: 'rnglistsBase',
  0x76: 'dwoName',
  0x7d: 'callReturnPc',
  0x7e: 'callValue',
  0x7f: 'callOrigin',
  0x80: 'callParameter',
  0x82: 'callTailCall',
  0x83: 'callTarget',
  0x88: 'alignment',
  0x8c: 'loclistsBase',
  0x2007: 'linkageName',
  0x2111: 'callValue',
  0x2113: 'callTarget',
  0x2115: 'callTailCall',
  0x2130: 'dwoName',
  0x2131: 'dwoId',
  0x2132: 'rangesBase',
  0x2133: 'addrBase',
  0x2900: 'goKind',
  0x2902: 'goElement',
  0x2904: 'goDescriptor',
  0x2907: 'goClosureOffset',
} as const;

export type AttributeName = (typeof ATTRIBUTES)[keyof typeof ATTRIBUTES];
export type Attributes = Partial<Record<AttributeName, Value>>;

/** Attributes can take no bytes, so without a limit a short unit could take very long to read. */
const MAX_ATTRIBUTES = 128;

export interface Abbreviation {
  tag: number;
  hasChildren: boolean;
  hasCode: boolean;
  hasLocation: boolean;
  /** Of all its attributes, or -1 if that varies. */
  size: number;
  fields: { name: AttributeName | undefined; form: number; size: number; constant: number }[];
}

/** Read only as far as the codes asked for. Often only a unit's root is wanted, so the others are passed over. */
export class AbbreviationTable {
  private readonly cursor: Cursor;
  private readonly encoding: Encoding;
  private readonly byCode: (Abbreviation | undefined)[] = [];
  private readonly positions = new Map<number, number>();
  /** Of the first that has not been passed, or null after the last. */
  private next: number | null;

  constructor(cursor: Cursor, encoding: Encoding) {
    this.cursor = cursor;
    this.encoding = encoding;
    this.next = cursor.position;
  }

  get(code: number): Abbreviation {
    return (this.byCode[code] ??= this.read(this.positions.get(code) ?? this.find(code)));
  }

  private find(code: number): number {
    const { cursor } = this;
    while (this.next !== null) {
      cursor.position = this.next;
      // Stays null if this one is damaged.
      this.next = null;
      const found = cursor.uleb();
      if (found === 0) break;
      const { position } = cursor;
      this.skip();
      this.positions.set(found, position);
      this.next = cursor.position;
      if (found === code) return position;
    }
    throw new InputError('an entry has an unknown abbreviation.');
  }

  private skip(): void {
    const { cursor } = this;
    cursor.uleb();
    cursor.u8();
    for (let count = 0; count <= MAX_ATTRIBUTES; count++) {
      const number = cursor.uleb();
      const form = cursor.uleb();
      if (number === 0 && form === 0) return;
      if (form === FORM.implicitConst) cursor.sleb();
    }
    throw new InputError('an abbreviation has no end.');
  }

  private read(position: number): Abbreviation {
    const { cursor } = this;
    cursor.position = position;
    const tag = cursor.uleb();
    const result: Abbreviation = {
      tag,
      hasChildren: cursor.u8() !== 0,
      hasCode: false,
      hasLocation: false,
      size: 0,
      fields: [],
    };
    for (;;) {
      const number = cursor.uleb();
      const form = cursor.uleb();
      if (number === 0 && form === 0) return result;
      const name = (ATTRIBUTES as Partial<Record<number, AttributeName>>)[number];
      const size = fixedSize(form, this.encoding);
      result.fields.push({ name, form, size, constant: form === FORM.implicitConst ? cursor.sleb() : 0 });
      result.size = size < 0 || result.size < 0 ? -1 : result.size + size;
      result.hasCode ||= name === 'lowPc' || name === 'ranges';
      result.hasLocation ||= name === 'location' && isBlock(form);
    }
  }
}
