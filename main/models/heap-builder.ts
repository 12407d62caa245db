import type { ObjectIndex, SiteIndex } from '../../shared/contract.ts';
import { LIMITS, nextCapacity } from '../../shared/input/limits.ts';
import { type Column, release, resized } from './columns.ts';
import type { HeapColumns } from './heap.ts';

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

  /** Guess high: room that is never written takes no memory, while growing copies. */
  constructor(expectedObjects: number) {
    const capacity = Math.ceil(Math.min(Math.max(expectedObjects, 16), LIMITS.objects / 2));
    this.address = new Float64Array(capacity);
    this.site = new Int32Array(capacity);
    this.size = new Int32Array(capacity);
    this.firstEdge = new Int32Array(capacity + 1);
    this.edgeTarget = new Int32Array(capacity);
    this.edgeLabel = new Int32Array(capacity);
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

  sizeOf(object: ObjectIndex): number {
    return this.size[object];
  }

  setSize(object: ObjectIndex, size: number): void {
    if (size > 0x7fffffff) this.widenSizes();
    this.size[object] = size;
  }

  build(): HeapColumns {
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
    const capacity = nextCapacity(this.edgeCount, 'references');
    this.edgeTarget = resized(this.edgeTarget, capacity);
    this.edgeLabel = resized(this.edgeLabel, capacity);
  }
}
