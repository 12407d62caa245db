// The types, globals and functions in a Go program's DWARF. Damage never throws: it costs the types that it touches.
import { unlessDamaged } from '../../../../shared/input/problems.ts';
import { lazy } from '../../../../shared/util/lazy.ts';
import { type Attributes, TAG } from '../../../debuginfo/dwarf/abbreviations.ts';
import type { DwarfFile } from '../../../debuginfo/dwarf/dwarf-file.ts';
import type { EntryReference, Unit } from '../../../debuginfo/dwarf/unit.ts';
import type { GoField, GoType, TypeKind } from './go-type.ts';

const DW_LANG_GO = 0x16;
const DW_OP_ADDR = 0x03;
const WORD = 8;
/** Real chains have two links; a damaged one may be a loop. */
const MAX_ALIASES = 8;
const TYPE_TAGS: number[] = [
  TAG.base,
  TAG.structure,
  TAG.array,
  TAG.pointer,
  TAG.typedef,
  TAG.subroutineType,
];
/** By `reflect.Kind`. */
const KINDS: (TypeKind | undefined)[] = [
  undefined, 'bool', 'int', 'int', 'int', 'int', 'int', 'uint', 'uint', 'uint', 'uint', 'uint', 'uint', 'float',
  'float', 'complex', 'complex', 'array', 'chan', 'func', 'interface', 'map', 'pointer', 'slice', 'string', 'struct',
  'unsafe',
]; // prettier-ignore
/** The linker gives no kind to the types that it makes up. */
const KINDS_BY_TAG: Partial<Record<number, TypeKind>> = {
  [TAG.pointer]: 'pointer',
  [TAG.array]: 'array',
  [TAG.structure]: 'struct',
  [TAG.base]: 'uint',
};

export interface GoGlobal {
  name: string;
  address: number;
  type: () => GoType | null;
}

export class DwarfTypes {
  readonly globals: GoGlobal[] = [];
  /** Run-time address minus the address stated in the file. */
  readonly bias: number;
  private readonly descriptors: number;
  private readonly functions = new Map<number, EntryReference>();
  private readonly byName = new Map<string, EntryReference>();
  private readonly byDescriptor = new Map<number, EntryReference>();
  private readonly types = new Map<number, GoType | null>();

  /** `descriptors` is where the runtime's type descriptors start. */
  constructor(file: DwarfFile, bias: number, descriptors: number) {
    [this.bias, this.descriptors] = [bias, descriptors];
    unlessDamaged(() => {
      for (const unit of file.allUnits())
        if (unit.root.language?.raw === DW_LANG_GO) unlessDamaged(() => this.index(unit));
    });
    this.globals.sort((a, b) => a.address - b.address);
  }

  named(name: string): GoType | null {
    return this.at(this.byName.get(name));
  }

  /** Null for one that `reflect` made. */
  ofDescriptor(address: number): GoType | null {
    const { byDescriptor } = this;
    return this.at(byDescriptor.get(address - this.descriptors) ?? byDescriptor.get(address - this.bias));
  }

  functionAt(entry: number): EntryReference | null {
    return this.functions.get(entry - this.bias) ?? null;
  }

  typeIn(unit: Unit, value: Attributes['type']): GoType | null {
    return this.at(unlessDamaged(() => unit.referenced(value)));
  }

  private index(unit: Unit): void {
    unit.walk(unit.rootOffset, {
      wants: ({ tag, hasCode, fields }) =>
        tag === TAG.subprogram
          ? hasCode
          : tag === TAG.variable
            ? !fields.some(({ name }) => name === 'declLine' || name === 'abstractOrigin')
            : TYPE_TAGS.includes(tag),
      enter: (offset, depth, { tag }, { name: spelt, lowPc, location, type, goDescriptor }) => {
        if (depth !== 1) return;
        if (lowPc) return void this.functions.set(unit.address(lowPc), { unit, offset });
        const name = unit.string(spelt) ?? '';
        if (tag !== TAG.variable) {
          this.byName.set(name, { unit, offset });
          if (goDescriptor?.raw) this.byDescriptor.set(goDescriptor.raw, { unit, offset });
          return;
        }
        const cursor = location && unit.block(location)?.cursor;
        if (cursor?.u8() === DW_OP_ADDR)
          this.globals.push({ name, address: cursor.u64() + this.bias, type: () => this.typeIn(unit, type) });
      },
      leave: () => {},
    });
  }

  private at(entry: EntryReference | null | undefined, aliases = 0): GoType | null {
    if (!entry || aliases > MAX_ALIASES) return null;
    let type = this.types.get(entry.offset);
    if (type === undefined)
      this.types.set(entry.offset, (type = unlessDamaged(() => this.read(entry, aliases)) ?? null));
    return type;
  }

  private read({ unit, offset }: EntryReference, aliases: number): GoType | null {
    const [tag, { name, goKind, goElement, byteSize, type }] = [unit.tagAt(offset), unit.entryAt(offset)];
    const inner = (): GoType | null => this.at(unit.referenced(type), aliases + 1);
    const stated = KINDS[goKind?.raw ?? 0] ?? KINDS_BY_TAG[tag];
    if (!stated) return inner();
    const isAny = stated === 'interface' && inner()?.name === 'runtime.eface';
    const kind = isAny ? 'any' : stated === 'pointer' && !type ? 'unsafe' : stated;
    return {
      name: unit.string(name) ?? '',
      kind,
      size: byteSize?.raw ?? (stated === 'interface' ? 2 * WORD : WORD),
      element: lazy(() => this.typeIn(unit, kind === 'slice' ? goElement : type)),
      fields: lazy(() => (kind === 'struct' && unlessDamaged(() => this.readFields(unit, offset))) || []),
    };
  }

  private readFields(unit: Unit, start: number): GoField[] {
    const fields: GoField[] = [];
    unit.walk(start, {
      wants: ({ tag }) => tag === TAG.member,
      enter: (_offset, _depth, _abbreviation, { name, memberLocation, type: value }) => {
        const type = this.typeIn(unit, value);
        if (type) fields.push({ name: unit.string(name) ?? '', offset: memberLocation?.raw ?? 0, type });
      },
      leave: () => {},
    });
    return fields;
  }
}
