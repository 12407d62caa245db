// Finds the DWARF of the classes that RTTI or a vtable names.
import { alignUp } from '../../../debuginfo/containers/container.ts';
import { LLVM_COUNT_BYTES } from '../../../debuginfo/containers/libcxx.ts';
import { GNU_COUNT_BYTES } from '../../../debuginfo/containers/libstdcxx.ts';
import { isStandardName } from '../../../debuginfo/dwarf/type-names.ts';
import { rangeAt } from '../../../target/module.ts';
import type { Target } from '../../../target/target.ts';
import type { BlockTypes } from '../block-types.ts';
import type { NamedClass, RttiTypes } from '../rtti.ts';
import type { Effort } from './effort.ts';
import { isLibraryFile } from './field-names.ts';
import type { Layout, Layouts } from './layouts.ts';
import { locationOf, type Shapes } from './shapes.ts';

export interface DescribedClass extends Pick<NamedClass, 'form'> {
  layout: Layout;
  shape: number;
  /** Where in the block the first object is. */
  start: number;
}

const BYTES_BEFORE = { single: 0, array: 8, gnuShared: GNU_COUNT_BYTES, llvmShared: LLVM_COUNT_BYTES };

export class Classes {
  private readonly parts: {
    target: Target;
    types: BlockTypes;
    rtti: RttiTypes;
    effort: Effort;
    layouts: Layouts;
    shapes: Shapes;
  };
  private readonly byType: (DescribedClass | null | undefined)[] = [];
  private readonly fallbacks: (number | undefined)[] = [];
  private readonly byRustVtable = new Map<number, Layout | null>();

  constructor(parts: Classes['parts']) {
    this.parts = parts;
  }

  /** `type` is one that `RttiTypes` gave. */
  described(type: number): DescribedClass | null {
    const known = this.byType[type];
    return known === undefined ? (this.byType[type] = this.describe(type)) : known;
  }

  /** The shape of a block from `make_shared` whose class is known only from a pointer to it. */
  undescribed(type: number, layout: Layout, start: number): number {
    return (this.fallbacks[type] ??= this.parts.shapes.described(type, layout, start, false));
  }

  /** Whether a block still has its object. The counts of `make_shared` outlive it while a weak pointer is left. */
  isAlive({ form }: DescribedClass, address: number): boolean {
    const owners = this.parts.target.memory.i32(address + 8);
    return form === 'gnuShared' ? owners > 0 : form !== 'llvmShared' || owners >= 0;
  }

  /** rustc describes each vtable as a global, whose type names the type that it is for. */
  behindRustVtable(vtable: number): Layout | null {
    const { target, effort, layouts } = this.parts;
    const image = rangeAt(target.images, vtable);
    if (image && !this.byRustVtable.has(vtable)) {
      const global = effort.typesOf(image)?.globalAt(vtable - image.bias);
      this.byRustVtable.set(vtable, layouts.of(global?.type.containingType() ?? null, image));
    }
    return this.byRustVtable.get(vtable) ?? null;
  }

  private describe(type: number): DescribedClass | null {
    const { types, rtti, effort, layouts, shapes } = this.parts;
    const named = rtti.classes.get(type);
    // The program's pointers say what a library's own objects hold.
    if (!named || isStandardName(named.name)) return null;
    const { name, image, form } = named;
    const layout = layouts.of(effort.typesOf(image)?.classNamed(name, effort.forClass(type)) ?? null, image);
    if (!layout) return null;
    const declaration = layout.type.declaration();
    types.declare(type, locationOf(declaration), isLibraryFile(declaration));
    const start = alignUp(BYTES_BEFORE[form], layout.type.alignment());
    return { form, layout, start, shape: shapes.described(type, layout, start, form === 'array') };
  }
}
