import { IntList } from '../../models/columns.ts';
import { elementLabel, namedLabel, slotLabel } from '../../models/heap.ts';
import { TextsBuilder } from '../../models/texts.ts';
import { EDGE, isNumbered } from './header.ts';
import type { Sections } from './sections.ts';
import { LOST } from './strings.ts';
import { weakMapPair } from './weak-maps.ts';

/** A label holds a number below this. Only a sparse array has larger ones. */
const MAX_INDEX = 2 ** 29;

/** Turns the edges' names into labels. Texts keep their strings' numbers, and those that no edge has are empty. */
export function labelEdges({ edges, strings }: Sections): TextsBuilder {
  const { type, name, count } = edges;
  const lost = strings.count;
  const isUsed = new Uint8Array(lost + 1);
  const sparse = new IntList();
  for (let edge = 0; edge < count; edge++) {
    const index = name[edge];
    if (!isNumbered(type[edge])) {
      const text = index < lost ? index : lost;
      isUsed[text] = 1;
      name[edge] = namedLabel(text);
    } else if (index >= 0 && index < MAX_INDEX) {
      name[edge] = type[edge] === EDGE.element ? elementLabel(index) : slotLabel(index);
    } else {
      sparse.push(index);
      name[edge] = namedLabel(lost + sparse.length);
    }
  }
  const texts = new TextsBuilder();
  for (let index = 0; index < lost; index++) {
    const pair = isUsed[index] === 1 ? weakMapPair(strings, index) : null;
    if (pair) texts.add(`WeakMap value (key @${pair.key}, table @${pair.table})`);
    else if (isUsed[index] === 1) strings.copyTo(texts, index);
    else texts.addEmpty();
  }
  texts.add(LOST);
  for (const index of sparse.toColumn()) texts.add(`[${index >>> 0}]`);
  return texts;
}
