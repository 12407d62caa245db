// What the pointers in blocks and globals are called: by their field where the type is known, or else by their place.
import { elementLabel } from '../../models/heap.ts';
import type { ProcessHeap } from '../process-heap.ts';
import type { Shape } from './typing/shapes.ts';

/** In anything larger, a pointer goes by its index among the words, as in an array. */
const MAX_STRUCTURE_WORDS = 512;
/** An array inside a structure has a name for each element, so there must be an end to them. */
const MAX_NAMES_PER_SHAPE = 4096;
const MAX_ELEMENT = 2 ** 29 - 1;

interface FieldLabels {
  shape: Shape;
  bySlot: (number | null | undefined)[];
  count: number;
}

export class EdgeLabels {
  private readonly heap: ProcessHeap;
  private readonly offsets: (number | undefined)[] = [];
  private readonly fields = new Map<Shape, FieldLabels>();
  private recent: FieldLabels | undefined;

  constructor(heap: ProcessHeap) {
    this.heap = heap;
  }

  /** `slot` is in words, of which the holder has `words`. */
  of(shape: Shape | undefined, slot: number, words: number): number {
    if (shape?.stride && slot * 8 >= shape.start)
      return elementLabel(Math.min(Math.floor((slot * 8 - shape.start) / shape.stride), MAX_ELEMENT));
    return (shape ? this.field(shape, slot) : null) ?? this.place(slot, words);
  }

  field(shape: Shape, slot: number): number | null {
    if (this.recent?.shape !== shape) {
      this.recent = this.fields.get(shape) ?? { shape, bySlot: [], count: 0 };
      this.fields.set(shape, this.recent);
    }
    const labels = this.recent;
    let label = labels.bySlot[slot];
    if (label === undefined && labels.count < MAX_NAMES_PER_SHAPE) {
      labels.count++;
      const name = shape.nameAt(slot * 8);
      label = labels.bySlot[slot] = name === '' ? null : this.heap.label(name);
    }
    return label ?? null;
  }

  private place(slot: number, words: number): number {
    return words > MAX_STRUCTURE_WORDS
      ? elementLabel(Math.min(slot, MAX_ELEMENT))
      : (this.offsets[slot] ??= this.heap.label(`+${slot * 8}`));
  }
}
