import type { Named } from '../../shared/contract.ts';
import { named, plainName } from '../../shared/text/names.ts';
import { newColumn } from '../models/columns.ts';
import { type Heap, ROOT, type StoredHeap, targetOf } from '../models/heap.ts';
import { Interner, PairIndex } from '../models/interning.ts';
import { isPrivateLabel } from '../models/privacy.ts';
import { NOT_A_RETAINER } from './retainer-sets.ts';

/** Which field of a larger holder has the variable says nothing. */
const MAX_FIELDS = 64;
const NO_LABEL = -1;

export type NamingInput = Pick<Heap, 'sites' | 'site' | 'firstEdge' | 'edgeTarget'> & {
  pathParent: Int32Array;
  privateLabels: Int32Array;
  stored: StoredHeap;
};

/**
 * Numbers each object's retainer. No code is recorded for a variable, so that all TVars would be one
 * retainer; one whose name is only its type's is told apart by the place that holds it.
 */
export function nameRetainers(input: NamingInput): { retainerOf: Int32Array; retainers: Named[] } {
  const { sites, site, firstEdge, edgeTarget, pathParent, privateLabels, stored } = input;
  const retainers = new Interner<string, Named>();
  const intern = (one: Named): number =>
    retainers.intern(`${one.name}\0${one.location?.file}\0${one.location?.span}`, () => named(one));
  const ofSite = Int32Array.from(sites, (each) => {
    if (each.retainer === null) return NOT_A_RETAINER;
    return intern(each.retainer === each.name ? each : plainName(each.retainer, each.category));
  });
  const isAnonymous = Uint8Array.from(sites, ({ category, retainer, name }) =>
    Number((category === 'mutable' || category === 'collection') && retainer === name),
  );

  const places = new PairIndex();
  const variables = new PairIndex();
  const ofVariable: number[] = [];
  const variableRetainer = (object: number): number => {
    let inner = object;
    while (pathParent[inner] !== ROOT && sites[site[pathParent[inner]]].plumbing) inner = pathParent[inner];
    const holder = pathParent[inner];
    const [first, last] = [firstEdge[holder], firstEdge[holder + 1]];
    const holderSite = sites[site[holder]];
    const hasFields =
      holderSite.category !== 'collection' && holderSite.category !== 'mutable' && last - first <= MAX_FIELDS;
    let edge = first;
    while (hasFields && targetOf(edgeTarget[edge]) !== inner) edge++;
    let label = hasFields ? stored.cell('edgeLabel', edge) : NO_LABEL;
    if (isPrivateLabel(label, privateLabels)) label = NO_LABEL;
    return (ofVariable[variables.intern(site[object], places.intern(site[holder], label))] ??= (() => {
      const own = sites[site[object]];
      const field =
        label === NO_LABEL || holderSite.category === 'global' ? '' : ` (${stored.labelText(label)})`;
      return intern({
        ...holderSite,
        category: own.category,
        name: `${own.name} in ${holderSite.name}${field}`,
        fullName: `${own.name} in ${holderSite.fullName}${field}`,
      });
    })());
  };

  const retainerOf = newColumn(site.length);
  for (let object = 0; object < site.length; object++) {
    retainerOf[object] = isAnonymous[site[object]] === 1 ? variableRetainer(object) : ofSite[site[object]];
  }
  return { retainerOf, retainers: retainers.values };
}
