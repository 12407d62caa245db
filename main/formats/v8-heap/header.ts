// A snapshot describes its own records: their fields, and the names of the types, differ between versions.
import { damaged } from '../../io/json-scanner.ts';

/** The types that have rules of their own. A file's own numbers are turned into these. */
export const NODE = {
  hidden: 0,
  array: 1,
  string: 2,
  object: 3,
  code: 4,
  closure: 5,
  regexp: 6,
  number: 7,
  native: 8,
  synthetic: 9,
  'concatenated string': 10,
  'sliced string': 11,
  symbol: 12,
  bigint: 13,
  'object shape': 14,
};

export const EDGE = { context: 0, element: 1, property: 2, internal: 3, hidden: 4, shortcut: 5, weak: 6 };

/** Their `name_or_index` is a number, not a string's. */
export const isNumbered = (edgeType: number): boolean =>
  edgeType === EDGE.element || edgeType === EDGE.hidden;

const MAX_TYPES = 64;

export interface Types {
  /** By the file's number. */
  ours: Uint8Array;
  /** By our number. */
  names: string[];
}

export class Header {
  readonly nodeCount: number | null;
  readonly edgeCount: number | null;
  /** Native memory that belongs to no node. */
  readonly extraBytes: number;
  readonly hasAllocationStacks: boolean;
  private readonly meta: Record<string, unknown>;

  constructor(value: unknown) {
    const snapshot = Object(value) as Record<string, unknown>;
    const count = (name: string): number | null =>
      Number.isSafeInteger(snapshot[name]) && Number(snapshot[name]) >= 0 ? Number(snapshot[name]) : null;
    this.meta = Object(snapshot.meta) as Record<string, unknown>;
    this.nodeCount = count('node_count');
    this.edgeCount = count('edge_count');
    this.extraBytes = count('extra_native_bytes') ?? 0;
    this.hasAllocationStacks = (count('trace_function_count') ?? 0) > 0;
  }

  /** The names of a record's fields; none if the header leaves that record out. */
  fields(record: string): unknown[] {
    const fields = this.meta[`${record}_fields`];
    return Array.isArray(fields) ? fields : [];
  }

  /** Where each of these fields lies in a record. */
  offsets(record: string, ...names: string[]): number[] {
    return names.map((name) => {
      const offset = this.fields(record).indexOf(name);
      if (offset < 0) throw damaged(`its header has no field “${name}” for a ${record}`);
      return offset;
    });
  }

  types(record: 'node' | 'edge'): Types {
    const listed = (Object(this.meta[`${record}_types`]) as unknown[])[this.offsets(record, 'type')[0]];
    if (
      !Array.isArray(listed) ||
      listed.length > MAX_TYPES ||
      listed.some((name) => typeof name !== 'string')
    )
      throw damaged(`its header does not list the types of ${record}s`);
    const names = [...new Set([...Object.keys(record === 'node' ? NODE : EDGE), ...(listed as string[])])];
    return { ours: Uint8Array.from(listed as string[], (name) => names.indexOf(name)), names };
  }
}

/** A CPU profile starts with `nodes` too, but those are objects. */
const START =
  /^\s*\{\s*"(snapshot"\s*:\s*\{|(nodes|edges)"\s*:\s*\[\s*\d|strings"\s*:\s*\[\s*"|(locations|trace_\w+)"\s*:\s*\[)/;

export const isHeapSnapshot = (head: Buffer): boolean => START.test(head.toString());
