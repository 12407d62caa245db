import { release } from '../../models/columns.ts';
import { elementLabel, namedLabel, slotLabel } from '../../models/heap.ts';
import type { TextsBuilder } from '../../models/texts.ts';
import { EDGE, isNumbered } from './header.ts';
import type { Sections } from './sections.ts';
import { LOST } from './strings.ts';

/** A label holds a number below this. Only a sparse array has larger ones. */
const MAX_INDEX = 2 ** 30;

/** Turns the edges' names into labels, and adds to `texts` the strings that those need. */
export function labelEdges({ edges, strings }: Sections, texts: TextsBuilder): void {
  const { type, name, count } = edges;
  const lost = namedLabel(texts.add(LOST));
  // Strings are copied in the file's order, so that it is read once.
  const labelOf = new Int32Array(strings.count);
  for (let edge = 0; edge < count; edge++)
    if (!isNumbered(type[edge]) && name[edge] < labelOf.length) labelOf[name[edge]] = 1;
  for (let index = 0; index < labelOf.length; index++)
    if (labelOf[index] === 1) labelOf[index] = namedLabel(strings.copyTo(texts, index));

  for (let edge = 0; edge < count; edge++) {
    const index = name[edge] >>> 0;
    if (!isNumbered(type[edge])) name[edge] = index < labelOf.length ? labelOf[index] : lost;
    else if (index >= MAX_INDEX) name[edge] = namedLabel(texts.add(`[${index}]`));
    else name[edge] = type[edge] === EDGE.element ? elementLabel(index) : slotLabel(index);
  }
  release(labelOf);
}
