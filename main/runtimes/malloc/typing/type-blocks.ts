// Gives blocks their types from DWARF, starting at globals and at the objects that RTTI names.
import { code } from '../../../../shared/text/names.ts';
import type { Site } from '../../../models/heap.ts';
import { type BlockTypes, UNTYPED } from '../block-types.ts';
import type { RootSet, TracedMemory } from '../holders.ts';
import type { Root } from '../roots.ts';
import type { RttiTypes } from '../rtti.ts';
import { Claims } from './claims.ts';
import { Classes } from './classes.ts';
import { Effort } from './effort.ts';
import { fieldName, isLibraryFile } from './field-names.ts';
import { Layouts } from './layouts.ts';
import { Ownership } from './ownership.ts';
import { containerSite, locationOf, type Shape, Shapes } from './shapes.ts';
import { Typer } from './typer.ts';

/** A large container that is a part of a block or a global. */
export interface InlineContainer {
  address: number;
  size: number;
  site: Site;
}

export interface Typing {
  shapes: Shape[];
  /** By block: an index into `shapes`. */
  shapeOf: Int32Array;
  globals: Map<Root, Shape>;
  /** In the order of their addresses. */
  containers: InlineContainer[];
  ownership: Ownership;
  /** A `DOUBT` by edge. */
  doubt: Uint8Array;
}

/** It adds to the types in the graph, and to the sites of globals. Null if there is nothing to go by. */
export function typeBlocks(
  traced: TracedMemory,
  sets: RootSet[],
  types: BlockTypes,
  rtti: RttiTypes,
  otherBytes: number,
): Typing | null {
  const { target, blocks } = traced;
  const roots = sets.flatMap((set) => set.roots.filter(({ image }) => image));
  const effort = new Effort(traced, roots, rtti, otherBytes);
  if (effort.modules.size === 0) return null;
  const [layouts, shapes] = [new Layouts(), new Shapes(types)];
  const claims = new Claims(blocks.count, shapes);
  const classes = new Classes({ target, types, rtti, effort, layouts, shapes });
  const ownership = new Ownership(blocks);
  const typer = new Typer(traced, { rtti, layouts, shapes, claims, classes, ownership });

  const globals = new Map<Root, Shape>();
  for (const root of roots) {
    const { image, address, site } = root;
    const global = image && effort.typesOf(image)?.globalAt(address - image.bias, effort.forGlobal(root));
    if (!global) continue;
    const isLibrary = isLibraryFile(global.declaration);
    root.site = { ...site, isLibrary, location: isLibrary ? null : locationOf(global.declaration) };
    const layout = layouts.of(global.type, image);
    if (!layout || !target.memory.has(address, layout.size)) continue;
    typer.scan(layout, address);
    const stride = layout.type.kind === 'array' ? (layout.firstParts.at(0)?.size ?? 0) : 0;
    const nameAt = (offset: number): string => fieldName(layout.type, offset);
    globals.set(root, { type: UNTYPED, layout, stride, start: 0, nameAt });
    const hasFields = stride === 0 && root.pointers.slot.toColumn().some((slot) => nameAt(8 * slot) !== '');
    if (hasFields) root.site.owner = `the global ${code(site.name)}`;
  }
  typer.finish();
  const containers = Array.from(typer.largeContainers, ([address, layout]) => ({
    address,
    size: layout.size,
    site: containerSite(layout),
  }));
  containers.sort((a, b) => a.address - b.address);
  return {
    shapes: shapes.all,
    shapeOf: claims.shape,
    globals,
    containers,
    ownership,
    doubt: typer.unused.doubt,
  };
}
