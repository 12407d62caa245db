// The children of a type's entry: members, bases, template arguments, bounds, enumerators and Rust's variants.
import { type Attributes, TAG } from './abbreviations.ts';
import { FORM, type Value } from './forms.ts';
import type { EntryReference, Unit } from './unit.ts';

const OP_PLUS_UCONST = 0x23;
const CONSTANT_FORMS = new Set<number>([
  FORM.data1, FORM.data2, FORM.data4, FORM.data8, FORM.sdata, FORM.udata, FORM.implicitConst,
]); // prettier-ignore
const PART_TAGS = new Set<number>([
  TAG.member, TAG.inheritance, TAG.templateType, TAG.subrange, TAG.enumerator, TAG.variantPart, TAG.variant,
]); // prettier-ignore

/** What reading parts needs of a type. */
interface PartType {
  size(): number | null;
  isSigned(): boolean;
}

export interface Member<Type> {
  /** Null for a base, and for an anonymous structure or union. */
  name: string | null;
  type: Type;
  /** In bytes. */
  offset: number;
  isBase: boolean;
  /** Of a bit-field: its lowest bit, counted from `offset`, and its width. */
  bits: { start: number; count: number } | null;
}

/** The cases of a Rust enum. */
export interface Variants<Type> {
  /** Null if there is only one case. */
  tag: Member<Type> | null;
  /** The case without a value is for every value that no other has. Values are cut to the tag's size. */
  cases: { value: bigint | null; member: Member<Type> }[];
}

export interface Parts<Type> {
  /** With the bases, but without static members. */
  members: Member<Type>[];
  /** Their places differ from one derived class to the next. */
  virtualBases: Type[];
  /** Those of the template's arguments that are types. Null for `void`. */
  typeArguments: (Type | null)[];
  /** Of an array, outermost first. Null where there is no constant one. */
  bounds: (number | null)[];
  enumerators: { name: string | null; value: bigint }[];
  variants: Variants<Type> | null;
}

export const noParts = <Type>(): Parts<Type> => ({
  members: [],
  virtualBases: [],
  typeArguments: [],
  bounds: [],
  enumerators: [],
  variants: null,
});

/** Null unless it is a constant that can be a size or an offset. */
export const constantOf = (value: Value | undefined): number | null =>
  value && CONSTANT_FORMS.has(value.form) && value.raw >= 0 && Number.isSafeInteger(value.raw)
    ? value.raw
    : null;

/** DWARF 2 gives even a constant as an expression. */
function offsetOf(unit: Unit, location: Value | undefined): number | null {
  if (!location) return 0;
  const block = unit.block(location);
  if (!block) return constantOf(location);
  if (block.cursor.u8() !== OP_PLUS_UCONST) return null;
  const offset = block.cursor.uleb();
  return block.cursor.position === block.end ? offset : null;
}

function readMember<Type extends PartType>(
  unit: Unit,
  type: Type,
  attributes: Attributes,
  isBase: boolean,
): Member<Type> | null {
  const offset = offsetOf(unit, attributes.memberLocation);
  if (offset === null) return null;
  const [name, count] = [unit.string(attributes.name), constantOf(attributes.bitSize)];
  if (count === null) return { name, type, offset, isBase, bits: null };
  // The older attribute counts from the highest bit of the word that holds the field.
  const wordBits = 8 * (constantOf(attributes.byteSize) ?? type.size() ?? 0);
  const bit =
    constantOf(attributes.dataBitOffset) ??
    8 * offset + (attributes.bitOffset ? wordBits - attributes.bitOffset.raw - count : 0);
  return { name, type, offset: Math.floor(bit / 8), isBase, bits: { start: bit % 8, count } };
}

function boundOf({ count, upperBound }: Attributes): number | null {
  const last = constantOf(upperBound);
  return constantOf(count) ?? (last === null ? null : last + 1);
}

export function readParts<Type extends PartType>(
  entry: EntryReference,
  typeOf: (value: Value | undefined) => Type | null,
): Parts<Type> {
  const { unit } = entry;
  const parts = noParts<Type>();
  const variants: Variants<Type> = { tag: null, cases: [] };
  let [tagOffset, caseValue, isInVariants, isSound] = [-1, null as bigint | null, false, true];

  const enterVariants = (offset: number, depth: number, tag: number, attributes: Attributes): void => {
    if (depth === 2 && tag === TAG.variant) {
      const value = unit.exactAt(offset, 'discrValue', variants.tag?.type.isSigned() ?? false);
      const size = Math.min(variants.tag?.type.size() ?? 0, 8);
      isSound &&= !attributes.discrValue || (value !== null && size > 0);
      caseValue = value === null ? null : BigInt.asUintN(8 * size, value);
    } else if (tag === TAG.member && depth <= 3) {
      const type = typeOf(attributes.type);
      const member = type && readMember(unit, type, attributes, false);
      if (!member) isSound = false;
      else if (offset === tagOffset) variants.tag = member;
      else if (depth === 3) variants.cases.push({ value: caseValue, member });
    }
  };

  const enterChild = (offset: number, tag: number, attributes: Attributes): void => {
    const type = typeOf(attributes.type);
    if (tag === TAG.variantPart) {
      isInVariants = true;
      tagOffset = unit.referenced(attributes.discr)?.offset ?? -1;
    } else if (tag === TAG.templateType) parts.typeArguments.push(type);
    else if (tag === TAG.subrange) parts.bounds.push(boundOf(attributes));
    else if (tag === TAG.enumerator) {
      // Compilers write a negative one in the form that has a sign.
      const value = unit.exactAt(offset, 'constValue', false);
      if (value !== null) parts.enumerators.push({ name: unit.string(attributes.name), value });
    } else if (type && !attributes.declaration) {
      const member = readMember(unit, type, attributes, tag === TAG.inheritance);
      if (member) parts.members.push(member);
      else if (tag === TAG.inheritance) parts.virtualBases.push(type);
    }
  };

  unit.walk(entry.offset, {
    wants: ({ tag }) => PART_TAGS.has(tag),
    enter(offset, depth, { tag }, attributes) {
      if (depth === 1) enterChild(offset, tag, attributes);
      else if (isInVariants) enterVariants(offset, depth, tag, attributes);
    },
    leave(_offset, depth) {
      if (depth === 1) isInVariants = false;
    },
  });
  const isDecidable = variants.tag ? variants.cases.length > 0 : variants.cases.length === 1;
  return { ...parts, variants: isSound && isDecidable ? variants : null };
}
