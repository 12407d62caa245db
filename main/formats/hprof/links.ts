// Follows references by the stored edges, so that a walk of millions of nodes seldom reads the dump.
import { formatAddress } from '../../../shared/text/format.ts';
import { elementLabel, isElementLabel, ROOT, type StoredHeap, targetOf } from '../../models/heap.ts';
import type { Item } from '../../models/collections.ts';
import type { Slot } from './classes.ts';
import { NO_OBJECT } from './id-index.ts';
import type { StoredObjects } from './stored-objects.ts';
import { bytesOfType, REFERENCE } from './sub-records.ts';
import type { Values } from './values.ts';

export const NULL = 'null';

/** What to show for a reference that leads to no object. */
export const absent = (id: number): string => (id === 0 ? NULL : `${formatAddress(id)} (not in the dump)`);

export interface JavaArray {
  object: number;
  length: number;
  /** It is quickest for neighbours in turn, in either direction. */
  at(index: number): Item;
}

export class Links {
  readonly values: Values;
  private readonly objects: StoredObjects;
  private readonly heap: StoredHeap;
  private readonly slotsByClass = new Map<number, Map<string, Slot>>();
  private readonly statics = new Map<string, number>();
  private lastNode = NO_OBJECT;
  private lastSlots: Map<string, Slot> | undefined;

  constructor(objects: StoredObjects, values: Values) {
    this.objects = objects;
    this.heap = objects.heap;
    this.values = values;
  }

  /** Its class, and those of its superclasses that have fields. */
  lineage(object: number): string[] {
    const declarers = this.values.fields(object).map(({ declarer }) => declarer);
    return [...new Set([this.heap.siteOf(object).typeFullName, ...declarers])];
  }

  has(node: number, name: string): boolean {
    return this.slot(node, name) !== undefined;
  }

  /** Of fields with one name this takes the subclass's: an entry's `next`, and not `Reference.next`. */
  link(node: number, name: string): number {
    const slot = this.slot(node, name);
    return slot ? this.objects.follow(node, slot.label) : NO_OBJECT;
  }

  item(node: number, name: string): number | string {
    const target = this.link(node, name);
    return target === NO_OBJECT ? this.absence(node, name) : target;
  }

  /** As `item`, for one of `Values.fields`, whose name a subclass may use too. */
  referenceAt(node: number, { label, offset }: Slot): number | string {
    const target = this.objects.follow(node, label);
    return target === NO_OBJECT ? absent(this.objects.window.idAt(offset)) : target;
  }

  /** As `item`, but it reads the dump only for what is shown. */
  lazyItem(node: number, name: string): Item {
    const target = this.link(node, name);
    return target === NO_OBJECT ? () => this.absence(node, name) : target;
  }

  /** Null unless it is an array whose elements are in the dump. */
  array(object: number): JavaArray | null {
    const { heap, values } = this;
    const { type = REFERENCE, length = 0, offset = null } = values.elements(object) ?? {};
    if (offset === null) return null;
    // A window of its own, since reading the elements' fields moves the other.
    const window = this.objects.window.sibling(this.objects.window.bytes.length);
    const width = bytesOfType(type, window.idSize);
    if (type !== REFERENCE)
      return { object, length, at: (index) => () => values.primitiveText(type, offset + index * width) };
    let first = heap.cell('firstEdge', object);
    const end = heap.cell('firstEdge', object + 1);
    while (first < end && !isElementLabel(heap.cell('edgeLabel', first))) first++;
    let edge = first;
    const labelAt = (at: number): number =>
      at < first ? -1 : at < end ? heap.cell('edgeLabel', at) : Infinity;
    const at = (index: number): Item => {
      const label = elementLabel(index);
      // The first edge that is not before the element.
      if (labelAt(edge) < label) edge++;
      else if (labelAt(edge - 1) >= label) edge--;
      if (labelAt(edge) < label || labelAt(edge - 1) >= label) edge = this.objects.edgeFrom(object, label);
      if (labelAt(edge) === label) return targetOf(heap.cell('edgeTarget', edge));
      const place = offset + index * width;
      // Read on both sides, for a walk that goes backwards.
      if (window.lacks(place, width)) window.load(Math.max(offset, place - window.bytes.length / 2), width);
      return absent(window.idAt(place));
    };
    return { object, length, at };
  }

  /** A static field of one of the platform's classes, which are all roots. */
  constant(className: string, name: string): number {
    const { heap, objects } = this;
    const key = `${className}.${name}`;
    let found = this.statics.get(key);
    if (found !== undefined) return found;
    const wanted = `class ${className}`;
    for (let edge = 0, end = heap.cell('firstEdge', ROOT + 1); edge < end && found === undefined; edge++) {
      const root = targetOf(heap.cell('edgeTarget', edge));
      const slots = heap.siteOf(root).fullName === wanted ? objects.staticsOf(root) : null;
      const slot = slots?.find((each) => each.name === name);
      if (slot) found = objects.follow(root, slot.label);
    }
    this.statics.set(key, (found ??= NO_OBJECT));
    return found;
  }

  private absence(node: number, name: string): string {
    const field = this.values.fieldAt(node, this.slot(node, name));
    return field?.type === REFERENCE ? absent(this.objects.window.idAt(field.offset)) : '(unreadable)';
  }

  private slot(node: number, name: string): Slot | undefined {
    if (node === NO_OBJECT) return undefined;
    if (node !== this.lastNode) {
      const own = this.objects.classOf(node);
      let slots = this.slotsByClass.get(own);
      if (!slots) {
        const all = this.objects.slotsOf(node).toReversed();
        this.slotsByClass.set(own, (slots = new Map(all.map((slot) => [slot.name, slot]))));
      }
      this.lastNode = node;
      this.lastSlots = slots;
    }
    return this.lastSlots?.get(name);
  }
}
