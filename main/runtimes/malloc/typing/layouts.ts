// Where a type has its pointers and containers, worked out once for all its values.
import { lazy } from '../../../../shared/util/lazy.ts';
import type { Container } from '../../../debuginfo/containers/container.ts';
import { containerOf } from '../../../debuginfo/containers/containers.ts';
import { languageOf } from '../../../debuginfo/dwarf/languages.ts';
import { spell } from '../../../debuginfo/dwarf/type-names.ts';
import type { Variants } from '../../../debuginfo/dwarf/type-parts.ts';
import { isPointer, MAX_TYPE_DEPTH, type Type } from '../../../debuginfo/dwarf/type.ts';
import type { LoadedImage } from '../../../target/target.ts';

const MAX_SLOTS = 4096;
const VTABLE_POINTER = /^_vptr[.$]/;
/** What they point at may have been destroyed. */
const WEAK = /^(?:std::(?:__\w+::)?weak_ptr|alloc::(?:sync|rc)::Weak)</;
/** Iterators point at these, which are only the start of a node. */
const INTERNAL = /^std::(?:\w+::)*_\w+(?:<|$)/;

export interface Case {
  low: number;
  high: number;
  layout: Layout;
  offset: number;
}

export type Slot = { offset: number; size: number } & (
  | { kind: 'pointer'; target: () => Layout | null }
  | { kind: 'container'; layout: Layout; container: Container }
  | { kind: 'optional'; inner: Layout; container: Container }
  | { kind: 'array'; inner: Layout; count: number }
  | { kind: 'variants'; tagOffset: number; tagBytes: number; cases: Case[]; otherwise: Case | null }
  /** It may hold addresses, but says nothing of what is there: `void *`, a union. */
  | { kind: 'opaque' }
);

export interface Layout {
  /** Its index in `Layouts.all`. */
  id: number;
  type: Type;
  name: string;
  image: LoadedImage;
  size: number;
  container: Container | null;
  /** In order. None overlap. */
  slots: Slot[];
  /** Of the slots that are inside slots. */
  height: number;
  /** `own` if it is polymorphic, and `member` if it only starts with something that is. */
  vtable: 'own' | 'member' | null;
  /** It ends in an array whose length is chosen at each allocation. */
  isFlexible: boolean;
  /** What starts at its first byte, and so has its address. */
  firstParts: Layout[];
}

export const isScalar = ({ type }: Layout): boolean => type.kind === 'base' || type.kind === 'enum';

export class Layouts {
  readonly all: Layout[] = [];
  /** Null while it is being made, so that a damaged type cannot contain itself. */
  private readonly byType = new Map<Type, Layout | null>();

  /** Null if its size is not known. */
  of(stated: Type | null, image: LoadedImage, depth = 0): Layout | null {
    if (!stated || depth > MAX_TYPE_DEPTH) return null;
    const known = this.byType.get(stated);
    if (known !== undefined) return known;
    const type = stated.resolved();
    const size = type?.size();
    if (type && size != null && !this.byType.has(type)) {
      this.byType.set(type, null);
      this.byType.set(type, this.make(type, spell(stated), size, image, depth + 1));
    }
    const layout = (type && this.byType.get(type)) ?? null;
    this.byType.set(stated, layout);
    return layout;
  }

  private make(type: Type, name: string, size: number, image: LoadedImage, depth: number): Layout {
    const layout: Layout = {
      id: this.all.length,
      type,
      name,
      image,
      size,
      container: type.kind === 'struct' || type.kind === 'pointer' ? containerOf(type) : null,
      slots: [],
      height: 0,
      vtable: null,
      isFlexible: false,
      firstParts: [],
    };
    this.all.push(layout);
    const inner = (part: Type | null): Layout | null => {
      const found = this.of(part, image, depth);
      if (!found || found.height >= MAX_TYPE_DEPTH) return null;
      layout.height = Math.max(layout.height, found.height + 1);
      return found;
    };
    let end = 0;
    for (const slot of this.slotsOf(layout, inner).sort((a, b) => a.offset - b.offset)) {
      if (slot.offset < end || slot.size === 0 || slot.offset + slot.size > size) continue;
      if (layout.slots.push(slot) === MAX_SLOTS) break;
      end = slot.offset + slot.size;
    }
    return layout;
  }

  private slotsOf(layout: Layout, inner: (part: Type | null) => Layout | null): Slot[] {
    const { type, size, container, image } = layout;
    const whole = { offset: 0, size };
    if (container?.kind === 'optional') {
      const value = inner(container.value);
      const isInside = value && (container.place?.value ?? size) + value.size <= size;
      return isInside && value.slots.length > 0
        ? [{ ...whole, kind: 'optional', inner: value, container }]
        : [];
    }
    if (container) return [{ ...whole, kind: 'container', layout, container }];
    if (isPointer(type))
      return [{ ...whole, kind: 'pointer', target: lazy(() => this.pointeeOf(type, image)) }];
    if (type.kind === 'union' || WEAK.test(type.name() ?? '')) return [{ ...whole, kind: 'opaque' }];
    if (type.kind === 'array') {
      const element = inner(type.target());
      if (!element?.size) return [];
      layout.firstParts.push(element);
      layout.vtable = element.vtable && 'member';
      const count = Math.floor(size / element.size);
      return element.slots.length > 0 ? [{ ...whole, kind: 'array', inner: element, count }] : [];
    }
    if (type.kind !== 'struct') return [];
    const { variants } = type.parts();
    return variants ? variantSlots(variants, size, inner) : memberSlots(layout, inner);
  }

  private pointeeOf(pointer: Type, image: LoadedImage): Layout | null {
    const target = pointer.target()?.bare();
    if (!target || target.kind === 'function' || INTERNAL.test(target.name() ?? '')) return null;
    // Rust allocates everything as bytes.
    if (target.kind === 'base' && languageOf(pointer.entry.unit) === 'rust') return null;
    const layout = this.of(pointer.target(), image);
    return layout?.size ? layout : null;
  }
}

function memberSlots(layout: Layout, inner: (part: Type | null) => Layout | null): Slot[] {
  const { members, virtualBases } = layout.type.parts();
  if (virtualBases.length > 0) layout.vtable = 'own';
  const slots: Slot[] = [];
  for (const { name, type, offset, isBase, bits } of members) {
    if (VTABLE_POINTER.test(name ?? '')) layout.vtable = 'own';
    const part = bits || VTABLE_POINTER.test(name ?? '') ? null : inner(type);
    if (!part) continue;
    if (offset === 0 && part.size > 0) layout.firstParts.push(part);
    if (offset === 0 && part.vtable) layout.vtable ??= isBase ? part.vtable : 'member';
    layout.isFlexible = part.type.kind === 'array' && (part.type.parts().bounds[0] ?? 0) <= 1;
    if (slots.length < MAX_SLOTS)
      slots.push(...part.slots.map((slot) => ({ ...slot, offset: slot.offset + offset })));
  }
  return slots;
}

function variantSlots(
  { tag, cases }: Variants<Type>,
  size: number,
  inner: (part: Type) => Layout | null,
): Slot[] {
  const tagBytes = tag?.type.size() ?? 0;
  const [listed, fallback]: Case[][] = [[], []];
  for (const { value, member } of cases) {
    const layout = inner(member.type);
    if (!layout || member.offset + layout.size > size) return [{ kind: 'opaque', offset: 0, size }];
    const [low, high] = [Number((value ?? 0n) & 0xffffffffn), Number((value ?? 0n) >> 32n)];
    (value === null ? fallback : listed).push({ low, high, layout, offset: member.offset });
  }
  if (![...listed, ...fallback].some(({ layout }) => layout.slots.length > 0)) return [];
  const otherwise = fallback.at(0) ?? null;
  return [
    { kind: 'variants', offset: 0, size, tagOffset: tag?.offset ?? 0, tagBytes, cases: listed, otherwise },
  ];
}

/** Whether a pointer to the one is also a pointer to the other. */
export function startsWith(outer: Layout, { name }: Layout): boolean {
  const found = new Set([outer]);
  for (const layout of found) {
    if (layout.name === name) return true;
    for (const part of layout.firstParts) found.add(part);
  }
  return false;
}
