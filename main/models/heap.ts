import type { Named } from '../../shared/contract.ts';
import type { Problem } from '../../shared/problems.ts';
import type { Column } from './columns.ts';
import type { WaitRecord } from './waits.ts';

/** Object 0 stands for the roots as a whole: its edges lead to each of them. */
export const ROOT = 0;

/** What objects built by one piece of code have in common. All that is particular to a runtime is here. */
export interface Site extends Named {
  /** The name of its row in a census by type, and the short form of that. */
  type: string;
  typeName: string;
  /** Trees and paths merge the objects of sites that agree in this. */
  kind: string;
  /** False for what takes no heap: stack frames, static objects, sets of roots. */
  counted: boolean;
  /** A box, indirection or stack chunk. Trees and folded paths count it as part of its holder. */
  plumbing: boolean;
  /** For objects that count as retainers, their name in retainer sets. Sites with one name are one retainer. */
  retainer: string | null;
  /** The bytes of each object that only profiling added. Retainer sets leave them out. */
  overhead: number;
}

/** The edges of object `o` are those from `firstEdge[o]` up to `firstEdge[o + 1]`. */
export interface Graph {
  firstEdge: Int32Array;
  /** An object, or its complement (`~object`, so negative) for a weak edge, which keeps nothing alive. */
  edgeTarget: Int32Array;
}

export interface HeapColumns extends Graph {
  site: Int32Array;
  size: Column;
  /** 0 for an object that stands for a set of roots. */
  address: Float64Array;
  /** Made by `namedLabel`, `fieldLabel`, `elementLabel` or `slotLabel`. */
  edgeLabel: Int32Array;
}

export interface Heap extends HeapColumns {
  sites: Site[];
  labelNames: string[];
  waits: WaitRecord[];
  /** False if roots or objects may be missing, so that being unreachable proves nothing. */
  isComplete: boolean;
  warnings: Problem[];
}

// A label is a number and, in its low two bits, what the number counts.
export const namedLabel = (name: number): number => name << 2;
export const fieldLabel = (index: number): number => (index << 2) | 1;
export const elementLabel = (index: number): number => (index << 2) | 2;
export const slotLabel = (index: number): number => (index << 2) | 3;

export function labelText(label: number, labelNames: readonly string[]): string {
  const index = label >>> 2;
  return [labelNames[index], `field ${index + 1}`, `[${index}]`, `slot ${index + 1}`][label & 3];
}
