// Finds an object's record and class through the stored heap, so that a click parses nothing else.
import { firstIndex } from '../../../shared/util/binary-search.ts';
import { isElementLabel, type StoredHeap, targetOf } from '../../models/heap.ts';
import { CLASS_EDGE, type JavaClass, type Slot, slotsOf, staticLabel, SUPER_EDGE } from './classes.ts';
import { NO_OBJECT } from './id-index.ts';
import { CLASS_DUMP, readClassDump } from './sub-records.ts';
import type { ObjectSource } from './values.ts';
import type { DumpWindow } from './window.ts';

type StoredClass = Pick<JavaClass, 'name' | 'dump' | 'firstName'>;

export class StoredObjects implements ObjectSource {
  readonly window: DumpWindow;
  readonly heap: StoredHeap;
  private readonly slotsOfClass = new Map<number, Slot[]>();
  private classLabel: number | null = null;

  constructor(window: DumpWindow, heap: StoredHeap) {
    this.window = window;
    this.heap = heap;
  }

  positionOf(object: number): number {
    return this.heap.cell('position', object);
  }

  classOf(instance: number): number {
    // It is the first edge of all but a thread, and all instances' have one label.
    const first = this.heap.cell('firstEdge', instance);
    if (this.heap.cell('edgeLabel', first) === this.classLabel) return this.target(first);
    const edge = this.edgeNamed(instance, CLASS_EDGE);
    if (edge !== null) this.classLabel = this.heap.cell('edgeLabel', edge);
    return this.target(edge);
  }

  slotsOf(instance: number): Slot[] {
    const own = this.classOf(instance);
    const known = this.slotsOfClass.get(own);
    if (known) return known;
    const lineage: StoredClass[] = [];
    for (let object = own, each = this.classAt(own); each; each = this.classAt(object)) {
      lineage.push(each);
      object = this.target(this.edgeNamed(object, SUPER_EDGE));
    }
    const slots = slotsOf(lineage, this.window.idSize, (_, label) => this.heap.labelText(label));
    this.slotsOfClass.set(own, slots);
    return slots;
  }

  follow(object: number, label: number): number {
    const { heap } = this;
    const end = heap.cell('firstEdge', object + 1);
    let edge = isElementLabel(label) ? this.edgeFrom(object, label) : heap.cell('firstEdge', object);
    if (!isElementLabel(label)) while (edge < end && heap.cell('edgeLabel', edge) !== label) edge++;
    return edge < end && heap.cell('edgeLabel', edge) === label ? this.target(edge) : NO_OBJECT;
  }

  /** An array's first edge that is not before an element's label. */
  edgeFrom(array: number, label: number): number {
    const [first, end] = this.edgesOf(array);
    return (
      first +
      firstIndex(end - first, (at) => {
        const own = this.heap.cell('edgeLabel', first + at);
        return isElementLabel(own) && own >= label;
      })
    );
  }

  /** With offsets in the file. Null unless it is a class. */
  staticsOf(object: number): Slot[] | null {
    const own = this.classAt(object);
    if (!own) return null;
    return own.dump.statics.map(({ type, offset }, index) => {
      const label = staticLabel(own.firstName, index);
      return { name: this.heap.labelText(label), label, type, offset, declarer: own.name };
    });
  }

  private classAt(object: number): StoredClass | null {
    const { window, heap } = this;
    const position = object === NO_OBJECT ? 0 : this.positionOf(object);
    const isClass = position !== 0 && window.bytes[window.load(position, 1)] === CLASS_DUMP;
    const dump = isClass ? readClassDump(window, position) : null;
    if (!dump) return null;
    const name = heap.siteOf(object).fullName.replace(/^class /, '');
    return { name, dump, firstName: heap.cell('edgeLabel', heap.cell('firstEdge', object)) >>> 2 };
  }

  private edgesOf(object: number): [first: number, end: number] {
    return [this.heap.cell('firstEdge', object), this.heap.cell('firstEdge', object + 1)];
  }

  private edgeNamed(object: number, name: string): number | null {
    const [first, end] = this.edgesOf(object);
    for (let edge = first; edge < end; edge++)
      if (this.heap.labelText(this.heap.cell('edgeLabel', edge)) === name) return edge;
    return null;
  }

  private target(edge: number | null): number {
    return edge === null ? NO_OBJECT : targetOf(this.heap.cell('edgeTarget', edge));
  }
}
