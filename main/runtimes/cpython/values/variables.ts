// Locals and attributes, with the static objects such as `None`, to which the heap has no edges.
import type { Field, Fields } from '../../../models/contents.ts';
import type { StoredHeap } from '../../../models/heap.ts';
import { attributesOf } from '../attributes.ts';
import { generatorFrame, localsOf } from '../frames.ts';
import type { Objects } from '../objects.ts';

const NO_LABEL = -1;
/** A namespace with more is shown by its edges, which are paged. */
const MAX_ATTRIBUTES = 10_000;

/** A variable of a closure is what its cell has. A task's value stack only has what it awaits. */
function variablesIn(objects: Objects, frame: number, withStack: boolean): { name: string; value: number }[] {
  return localsOf(objects, frame).flatMap(({ name, value }) => {
    if (name === null) return withStack ? { name: '<stack>', value } : [];
    const held =
      objects.kindOf(value) === 'cell' ? objects.memory.word(value + objects.layout.header) : value;
    return held === 0 ? [] : { name, value: held };
  });
}

export function variablesOf(
  objects: Objects,
  stored: StoredHeap,
  address: number,
  call: number,
): { name: string; value: number }[] | null {
  const { category, isCall } = stored.siteOf(call);
  if (isCall) return variablesIn(objects, generatorFrame(objects, address), false);
  return category === 'frame' ? variablesIn(objects, address, true) : null;
}

/** Of an instance or a frame object. Null for what has items, or nothing by name. */
export function namedFields(
  objects: Objects,
  stored: StoredHeap,
  address: number,
  object: number,
): Fields | null {
  const { memory, layout } = objects;
  const type = objects.typeOf(address);
  const values =
    type?.kind === 'frame'
      ? variablesIn(objects, memory.word(address + layout.frameObject.frame), false)
      : type?.kind === 'other' && type.itemSize === 0
        ? Array.from(attributesOf(objects, address).take(MAX_ATTRIBUTES), ([name, value]) => ({
            name,
            value,
          }))
        : [];
  if (values.length === 0 || values.length === MAX_ATTRIBUTES) return null;
  const labels = new Map<string, number>();
  for (let edge = stored.cell('firstEdge', object); edge < stored.cell('firstEdge', object + 1); edge++)
    labels.set(stored.labelText(stored.cell('edgeLabel', edge)), stored.cell('edgeLabel', edge));
  const named = values.map((one): Field => ({
    ...one,
    label: labels.get(one.name) ?? NO_LABEL,
    weak: false,
  }));
  return { named, elementCount: 0, element: (index) => named[index] };
}
