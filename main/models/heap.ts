import type { EmbeddedSource } from './source-maps.ts';
import type { Area, Named, ObjectIndex } from '../../shared/contract.ts';
import { plainName } from '../../shared/text/names.ts';
import type { Problem } from '../../shared/input/problems.ts';
import type { Column } from './columns.ts';
import type { MemoryAccount } from './memory.ts';
import type { Texts } from './texts.ts';
import type { HeapTraits } from './traits.ts';
import type { WaitRecord } from './waits.ts';

/** Object 0 stands for the roots as a whole: its edges lead to each of them. */
export const ROOT = 0;

/** What objects built by one piece of code have in common. All that is particular to a runtime is here. */
export interface Site extends Named {
  /** Its type, which a census by type groups by. `name` and `fullName` can say more: the function that built a thunk. */
  typeFullName: string;
  /** The same, short. */
  typeName: string;
  /** Tells apart, in a census, types that have one name. */
  typeVariant: string;
  /** Trees and paths merge the objects of sites that agree in this. */
  mergeKey: string;
  /** False for what takes no heap: stack frames, static objects, sets of roots. */
  counted: boolean;
  /** Lists of objects have it, though it is not `counted`. */
  listed: boolean;
  /** A box, indirection or stack chunk. Trees and folded paths count it as part of its holder. */
  plumbing: boolean;
  /** For objects that count as retainers, their name in retainer sets. Sites with one name are one retainer. */
  retainer: string | null;
  /** The bytes of each object that only profiling added. Retainer sets leave them out. */
  overhead: number;
  /** If the program named its edges: what a finding calls it as their owner, such as `` `Service` ``. */
  owner: string | null;
  /** It is known to be of the runtime or a library, and not of the program. */
  isLibrary?: boolean | null;
  /** Where its objects are, if they are outside the heap's own totals. */
  area?: Area | null;
  /** Of a root that needs no holder to name it: what a finding calls it, such as ``the global `cache` ``.
   * Several that have one `mergeKey` are called that.
   */
  rootName?: string | null;
  /** The file that declares it, where no line is known. */
  sourceFile?: string | null;
  /** Its line is that of a field in a `data` declaration, and not where its objects were built. */
  isDeclaration?: boolean | null;
  /** A suspended call that is an object, as a coroutine is. Its edges are its locals. */
  isCall?: boolean | null;
  /** A reference that the collector clears before memory runs out. */
  isSoft?: boolean | null;
  /**
   * Null if its texts are all names of code. If some hold the user's data: what replaces them in anything
   * that is shared. Two sites that differ in a text must differ in its replacement.
   */
  redacted: Partial<SiteTexts> | null;
}

export type SiteTexts = Pick<
  Site,
  'name' | 'fullName' | 'typeFullName' | 'typeName' | 'mergeKey' | 'retainer' | 'owner'
>;

/** An ordinary type, for an importer to build on. */
export function plainSite(name: string): Site {
  return {
    ...plainName(name, 'data'),
    typeFullName: name,
    typeName: name,
    typeVariant: '',
    mergeKey: name,
    counted: true,
    listed: false,
    plumbing: false,
    retainer: null,
    overhead: 0,
    owner: null,
    redacted: null,
  };
}

/** A frame of a stack, as a step between a thread and what that call holds. */
export const isFrameSite = ({ category, counted, plumbing }: Site): boolean =>
  category === 'frame' && !counted && !plumbing;

/** Starts the `mergeKey` of objects that a process inherits from the system, and has in common with others. */
export const SHARED_KIND = 'shared between processes: ';
export const isSharedSite = ({ mergeKey }: Site): boolean => mergeKey.startsWith(SHARED_KIND);

/** Starts the `typeVariant` of blocks from malloc. */
export const BLOCK_VARIANT = 'malloc block';
export const isBlockSite = ({ typeVariant }: Site): boolean => typeVariant.startsWith(BLOCK_VARIANT);

/** The edges of object `o` are those from `firstEdge[o]` up to `firstEdge[o + 1]`. */
export interface Graph {
  firstEdge: Int32Array;
  /** An object, or its complement (`~object`, so negative) for an edge that dominators leave out. */
  edgeTarget: Int32Array;
}

/** The object that an `edgeTarget` of either sign names. */
export const targetOf = (edgeTarget: number): ObjectIndex => edgeTarget ^ (edgeTarget >> 31);

export interface HeapColumns extends Graph {
  site: Int32Array;
  /** Shallow size, in bytes. */
  size: Column;
  /** 0 for an object that stands for a set of roots. */
  address: Float64Array;
  /** Made by `namedLabel`, `fieldLabel`, `elementLabel` or `slotLabel`. */
  edgeLabel: Int32Array;
}

/** Every object can be reached from the root over edges that are not negative. */
export interface Heap extends HeapColumns {
  sites: Site[];
  labelNames: Texts;
  /** In order, those of `labelNames` that may be the user's data, such as the keys of a dictionary. */
  privateLabels?: Int32Array;
  /**
   * In order, the edges whose sign is the opposite for paths and referrers. A path takes one that this
   * makes weak only to an object that has no other path.
   */
  pathExceptions?: Int32Array;
  /** By object: a number of the importer's own for its `Contents`, such as a place in the file. */
  position?: Column;
  traits: HeapTraits;
  waits: WaitRecord[];
  /** False if roots or objects may be missing, so that being unreachable proves nothing. */
  isComplete: boolean;
  /** Only of a core. */
  memory?: MemoryAccount | null;
  /** What no root reaches, where that is known. Only malloc's blocks are in the graph all the same. */
  unreachable?: { objects: number; bytes: number } | null;
  embeddedSources?: EmbeddedSource[];
  warnings: Problem[];
}

/** By thread: its object, or `ROOT`. */
export function objectsOfThreads(
  { sites, site, address }: Pick<Heap, 'sites' | 'site' | 'address'>,
  records: { address: number }[],
): Int32Array {
  const isThread = Uint8Array.from(sites, ({ category }) => Number(category === 'thread'));
  const objects = new Map<number, number>();
  for (let object = 0; object < site.length; object++)
    if (isThread[site[object]]) objects.set(address[object], object);
  // A task is an ordinary object.
  const others = new Set(
    records.map((thread) => thread.address).filter((own) => own !== 0 && !objects.has(own)),
  );
  if (sites.some(({ isCall }) => isCall) && others.size > 0)
    for (let object = 0; object < site.length; object++)
      if (others.has(address[object])) objects.set(address[object], object);
  return Int32Array.from(records, (thread) => objects.get(thread.address) ?? ROOT);
}

// A label is a number and, in its low two bits, what the number counts.
export const namedLabel = (name: number): number => name << 2;
export const fieldLabel = (index: number): number => (index << 2) | 1;
export const elementLabel = (index: number): number => (index << 2) | 2;
export const slotLabel = (index: number): number => (index << 2) | 3;

export const isNamedLabel = (label: number): boolean => (label & 3) === 0;
export const isFieldLabel = (label: number): boolean => (label & 3) === 1;
export const isElementLabel = (label: number): boolean => (label & 3) === 2;

export function labelText(label: number, nameAt: (index: number) => string): string {
  const index = label >>> 2;
  if (isNamedLabel(label)) return nameAt(index);
  return [`pointer ${index + 1}`, `[${index}]`, `slot ${index + 1}`][(label & 3) - 1];
}

/** A heap as it was stored, read value by value, so that `Contents` need not parse the input again. */
export interface StoredHeap {
  cell(column: keyof HeapColumns | 'position', index: number): number;
  siteOf(object: ObjectIndex): Site;
  labelText(label: number): string;
}
