// The packed form of a flame graph's boxes.
import type { FlameBox, FlameSlice, TreeItem } from '../contract/trees.ts';

export type BoxFigures = Omit<FlameBox, keyof TreeItem>;

const CELLS_PER_BOX = 11;

/** `item` indexes the slice's `items`. NaN stands for what a box does not have. */
export function packBox(cells: number[], item: number, box: BoxFigures): void {
  const { node, parent, depth, hasChildren, count, self, total, start, change } = box;
  cells.push(
    item,
    node,
    parent ?? NaN,
    depth,
    Number(hasChildren),
    count,
    self,
    total,
    start,
    change?.before ?? NaN,
    change?.after ?? NaN,
  );
}

export function unpackBoxes({ items, cells }: Pick<FlameSlice, 'items' | 'cells'>): FlameBox[] {
  const boxes: FlameBox[] = [];
  for (let at = 0; at < cells.length; at += CELLS_PER_BOX) {
    const item = items[cells[at]];
    // Spelt out, since a spread is several times slower.
    boxes.push({
      id: item.id,
      name: item.name,
      fullName: item.fullName,
      category: item.category,
      module: item.module,
      location: item.location,
      approximate: item.approximate,
      subject: item.subject,
      node: cells[at + 1],
      parent: Number.isNaN(cells[at + 2]) ? null : cells[at + 2],
      depth: cells[at + 3],
      hasChildren: cells[at + 4] === 1,
      count: cells[at + 5],
      self: cells[at + 6],
      total: cells[at + 7],
      start: cells[at + 8],
      change: Number.isNaN(cells[at + 9]) ? undefined : { before: cells[at + 9], after: cells[at + 10] },
    });
  }
  return boxes;
}
