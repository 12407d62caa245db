import type { ObjectIndex, SiteIndex } from '../../shared/contract.ts';
import { LIMITS, nextCapacity } from '../../shared/input/limits.ts';
import { type Column, firstIndexes, IntList, newSharedColumn, release, resized } from './columns.ts';
import type { HeapColumns } from './heap.ts';

const EDGES_PER_OBJECT = 2;

/** Collects a heap. Each object is added just after its edges. */
export class HeapBuilder {
  objectCount = 0;
  edgeCount = 0;
  edgeTarget: Int32Array;
  private address: Float64Array;
  private site: Int32Array;
  private size: Column;
  private firstEdge: Int32Array;
  private edgeLabel: Int32Array;

  private readonly late = { from: new IntList(), target: new IntList(), label: new IntList() };

  /** Guess high: room that is never written takes no memory, while growing copies. */
  constructor(expectedObjects: number) {
    const capacity = Math.ceil(Math.min(Math.max(expectedObjects, 16), LIMITS.objects / 2));
    this.address = new Float64Array(capacity);
    // Later stages read these four on other threads.
    this.site = newSharedColumn(capacity);
    this.size = newSharedColumn(capacity);
    this.firstEdge = newSharedColumn(capacity + 1);
    this.edgeTarget = newSharedColumn(capacity * EDGES_PER_OBJECT);
    this.edgeLabel = new Int32Array(capacity * EDGES_PER_OBJECT);
  }

  /** Adds an edge from the next object. */
  addEdge(target: number, label: number): void {
    if (this.edgeCount === this.edgeTarget.length) this.growEdges();
    this.edgeTarget[this.edgeCount] = target;
    this.edgeLabel[this.edgeCount++] = label;
  }

  addObject(address: number, site: SiteIndex, size: number): void {
    if (this.objectCount === this.address.length) this.growObjects();
    const object = this.objectCount++;
    this.address[object] = address;
    this.site[object] = site;
    this.setSize(object, size);
    this.firstEdge[object + 1] = this.edgeCount;
  }

  /** Adds an edge from an object that is already there. It comes before that object's own edges. */
  addLateEdge(from: ObjectIndex, target: number, label: number): void {
    this.late.from.push(from);
    this.late.target.push(target);
    this.late.label.push(label);
  }

  addressOf(object: ObjectIndex): number {
    return this.address[object];
  }

  sizeOf(object: ObjectIndex): number {
    return this.size[object];
  }

  totalBytes(): number {
    let bytes = 0;
    for (let object = 0; object < this.objectCount; object++) bytes += this.size[object];
    return bytes;
  }

  setSize(object: ObjectIndex, size: number): void {
    if (size > 0x7fffffff) this.widenSizes();
    this.size[object] = size;
  }

  /** Call it once. */
  build(): HeapColumns {
    this.insertLateEdges();
    const { objectCount, edgeCount } = this;
    return {
      site: this.site.subarray(0, objectCount),
      size: this.size.subarray(0, objectCount),
      address: this.address.subarray(0, objectCount),
      firstEdge: this.firstEdge.subarray(0, objectCount + 1),
      edgeTarget: this.edgeTarget.subarray(0, edgeCount),
      edgeLabel: this.edgeLabel.subarray(0, edgeCount),
    };
  }

  /** From the back, so that every edge moves once. */
  private insertLateEdges(): void {
    const [from, target, label] = [
      this.late.from.toColumn(),
      this.late.target.values,
      this.late.label.values,
    ];
    const order = firstIndexes(from.length).sort((a, b) => from[a] - from[b] || a - b);
    while (this.edgeCount + from.length > this.edgeTarget.length) this.growEdges();
    const { firstEdge, edgeTarget, edgeLabel } = this;
    let [object, end] = [this.objectCount, this.edgeCount];
    for (let shift = from.length; shift > 0; shift--) {
      const late = order[shift - 1];
      const start = firstEdge[from[late]];
      for (; object > from[late]; object--) firstEdge[object] += shift;
      edgeTarget.copyWithin(start + shift, start, end);
      edgeLabel.copyWithin(start + shift, start, end);
      edgeTarget[start + shift - 1] = target[late];
      edgeLabel[start + shift - 1] = label[late];
      end = start;
    }
    this.edgeCount += from.length;
  }

  private widenSizes(): void {
    const narrow = this.size;
    if (narrow instanceof Float64Array) return;
    this.size = new Float64Array(narrow.length);
    this.size.set(narrow.subarray(0, this.objectCount));
    release(narrow);
  }

  private growObjects(): void {
    const capacity = nextCapacity(this.objectCount, 'objects');
    this.address = resized(this.address, capacity);
    this.site = resized(this.site, capacity);
    this.size = resized(this.size, capacity);
    this.firstEdge = resized(this.firstEdge, capacity + 1);
  }

  private growEdges(): void {
    const capacity = nextCapacity(this.edgeTarget.length, 'references');
    this.edgeTarget = resized(this.edgeTarget, capacity);
    this.edgeLabel = resized(this.edgeLabel, capacity);
  }
}
