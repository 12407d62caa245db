// What the stored objects of Go's heap are, by their sites.
import type { ObjectIndex } from '../../../../shared/contract.ts';
import { isBlockSite, ROOT, type Site, type StoredHeap, targetOf } from '../../../models/heap.ts';
import type { GoHeap } from '../heap/heap.ts';
import { OUTSIDE_HEAP } from '../heap/sites.ts';
import type { GoType } from '../types/go-type.ts';
import {
  BOX_PREFIX,
  CLOSURE_PREFIX,
  type Form,
  headerOf,
  PACKED,
  SYNC_MAP,
  SYNC_MAP_ROOT,
} from '../types/shapes.ts';

/** Of the edges that were passed in the search for another, so many are remembered. */
const REMEMBERED_EDGES = 4096;

export interface GoObject {
  object: ObjectIndex;
  address: number;
  form: Form;
  /** As in `Shape`. */
  type: GoType;
  /** Of an array or string: how many elements the program's slices show. 0 if that is not known. */
  length: number;
}

/** Its slot has several values, so none of them is the object's. */
export const isShared = ({ form, length }: GoObject): boolean =>
  form === 'packed' || (form === 'value' && length > 0);

export const isGoValue = (site: Site): boolean =>
  site.typeVariant === OUTSIDE_HEAP || (site.counted && !isBlockSite(site) && site.category !== 'thread');

/** Finds the objects that the pointers in one holder lead to. It is quick for pointers that are asked for in order. */
export type Targets = (pointer: number) => ObjectIndex | null;

export class GoObjects {
  private readonly go: GoHeap;
  private readonly stored: StoredHeap;
  private readonly known = new Map<Site, Pick<GoObject, 'form' | 'type'> | null>();

  constructor(go: GoHeap, stored: StoredHeap) {
    this.go = go;
    this.stored = stored;
  }

  /** Null for what has no type. */
  at(address: number, object: ObjectIndex): GoObject | null {
    const site = object === ROOT ? null : this.stored.siteOf(object);
    if (!site || !isGoValue(site)) return null;
    let kind = this.known.get(site);
    if (kind === undefined) this.known.set(site, (kind = this.kindOf(site, address)));
    return kind && { ...kind, object, address, length: this.lengthOf(object) };
  }

  lengthOf(object: ObjectIndex): number {
    return this.stored.cell('position', object);
  }

  /** From its address to the end of its slot. */
  roomOf(address: number, object: ObjectIndex): number {
    const span = this.go.spans().at(address);
    return span && this.stored.siteOf(object).counted
      ? span.slotBytes - ((address - span.start) % span.slotBytes)
      : 0;
  }

  targetsOf(holder: ObjectIndex): Targets {
    const [{ stored }, spans] = [this, this.go.spans()];
    const [first, end] = [stored.cell('firstEdge', holder), stored.cell('firstEdge', holder + 1)];
    let [recent, older] = [new Map<number, ObjectIndex>(), new Map<number, ObjectIndex>()];
    let [edge, hasMissed] = [first, false];
    return (pointer) => {
      const slot = spans.slotAt(pointer);
      if (slot < 0) return null;
      let found = recent.get(slot) ?? older.get(slot);
      for (let left = hasMissed ? 0 : end - first; found === undefined && left > 0; left--) {
        const target = targetOf(stored.cell('edgeTarget', edge));
        edge = edge + 1 < end ? edge + 1 : first;
        if (recent.size === REMEMBERED_EDGES) [older, recent] = [recent, new Map<number, ObjectIndex>()];
        found = recent.set(spans.slotAt(stored.cell('address', target)), target).get(slot);
      }
      hasMissed ||= found === undefined;
      return found ?? null;
    };
  }

  private kindOf({ fullName: name }: Site, address: number): Pick<GoObject, 'form' | 'type'> | null {
    const shapes = this.go.shapes();
    if (!shapes) return null;
    const { types } = shapes;
    const of = (form: Form, type: GoType | null) => type && { form, type };
    if (name === 'string') return shapes.string;
    if (name === PACKED) return shapes.packed;
    if (name === SYNC_MAP && this.go.process.minor >= 24) return of('value', types.named(SYNC_MAP_ROOT));
    if (name.startsWith(BOX_PREFIX)) return of('value', types.named(name.slice(BOX_PREFIX.length)));
    if (name.startsWith(CLOSURE_PREFIX))
      return of('closure', shapes.closureType(this.go.process.memory.word(address)));
    if (name.startsWith('[]')) return of('array', types.named(name.slice('[]'.length)));
    if (name.startsWith('chan ')) return of('channel', types.named('runtime.hchan'));
    const type = types.named(name);
    return type?.kind === 'map' ? of('map', headerOf(type)) : of('value', type);
  }
}
