// The objects of one range and their edges, as they are read. Pieces are joined in the order of their objects.
import { LIMITS, nextCapacity } from '../../../shared/input/limits.ts';
import { type Column, IntList, newSharedColumn, release, resized } from '../../models/columns.ts';
import type { HeapColumns } from '../../models/heap.ts';

const MAX_INT = 2 ** 31 - 1;
/** Room that is never written takes no memory, so the guess is high. */
const GUESSED_EDGES_PER_OBJECT = 10;

/** A piece as plain data. Objects and edges count from its own first, but targets are those of the whole heap. */
export interface PieceColumns extends Omit<HeapColumns, 'address'> {
  pathExceptions: Int32Array;
}

function listWithRoom(room: number, isShared: boolean): IntList {
  const list = new IntList();
  list.values = isShared ? newSharedColumn(room + 1) : new Int32Array(room + 1);
  return list;
}

export class Piece {
  private readonly site: IntList;
  private readonly size: IntList;
  /** By object: the sizes that `size` cannot hold. */
  private readonly hugeSizes = new Map<number, number>();
  private readonly firstEdge: IntList;
  private edgeCount = 0;
  private edgeTarget: Int32Array;
  private edgeLabel: Int32Array;
  private readonly pathExceptions = new IntList();

  /** Later stages read the first piece on other threads, once the others have joined it. */
  constructor(expectedObjects: number, isFirst: boolean) {
    const edges = Math.min((expectedObjects + 1) * GUESSED_EDGES_PER_OBJECT, LIMITS.references / 2);
    this.site = listWithRoom(expectedObjects, isFirst);
    this.size = listWithRoom(expectedObjects, isFirst);
    this.firstEdge = listWithRoom(expectedObjects, isFirst);
    this.edgeTarget = isFirst ? newSharedColumn(edges) : new Int32Array(edges);
    this.edgeLabel = new Int32Array(edges);
    this.firstEdge.push(0);
  }

  /** Adds an edge from the next object. */
  addEdge(target: number, label: number): void {
    if (this.edgeCount === this.edgeTarget.length) this.growEdges();
    this.edgeTarget[this.edgeCount] = target;
    this.edgeLabel[this.edgeCount++] = label;
  }

  /** The same, for an edge whose sign is the opposite for paths. */
  addException(target: number, label: number): void {
    this.pathExceptions.push(this.edgeCount);
    this.addEdge(target, label);
  }

  addObject(site: number, size: number): void {
    if (size > MAX_INT) this.hugeSizes.set(this.size.length, size);
    this.site.push(site);
    this.size.push(size);
    this.firstEdge.push(this.edgeCount);
  }

  /** Uses up its columns. */
  append({ site, size, firstEdge, edgeTarget, edgeLabel, pathExceptions }: PieceColumns): void {
    const base = this.edgeCount;
    this.edgeCount += edgeTarget.length;
    while (this.edgeCount > this.edgeTarget.length) this.growEdges();
    for (const edge of pathExceptions) this.pathExceptions.push(base + edge);
    for (let object = 0; object < site.length; object++) {
      if (size[object] > MAX_INT) this.hugeSizes.set(this.size.length, size[object]);
      this.site.push(site[object]);
      this.size.push(size[object]);
      this.firstEdge.push(base + firstEdge[object + 1]);
    }
    release(site, size, firstEdge);
    this.edgeTarget.set(edgeTarget, base);
    release(edgeTarget);
    this.edgeLabel.set(edgeLabel, base);
    release(edgeLabel);
  }

  columns(): PieceColumns {
    const size: Column =
      this.hugeSizes.size > 0 ? new Float64Array(this.size.toColumn()) : this.size.toColumn();
    for (const [object, bytes] of this.hugeSizes) size[object] = bytes;
    return {
      site: this.site.toColumn(),
      size,
      firstEdge: this.firstEdge.toColumn(),
      edgeTarget: this.edgeTarget.subarray(0, this.edgeCount),
      edgeLabel: this.edgeLabel.subarray(0, this.edgeCount),
      pathExceptions: this.pathExceptions.toColumn(),
    };
  }

  private growEdges(): void {
    const capacity = nextCapacity(this.edgeTarget.length, 'references');
    this.edgeTarget = resized(this.edgeTarget, capacity);
    this.edgeLabel = resized(this.edgeLabel, capacity);
  }
}
