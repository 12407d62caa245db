// Finds how a programmer would point at an object.
import type { Held, Holder } from '../../../../shared/contract/heap-claims.ts';
import { isBlockSite, isFrameSite, ROOT, type Site } from '../../../models/heap.ts';
import { referrersTo } from '../../../models/referrers.ts';
import { type HeapEvidence, siteOf } from '../evidence.ts';
import { holderOnPath } from './path-tree.ts';

const MAX_REFERRERS = 64;
const MAX_ALIKE_OWNERS = 7;
/** `app.store.sessions` is enough to find it by. */
const MAX_STEPS = 3;

/** Its fields have no names. A closure's scope is mutable too, but has them. */
export const isVariable = ({ category, owner }: Site): boolean => category === 'mutable' && owner === null;

/** A thread or a named root, which nothing holds. */
export const isOwnHolder = (holder: Holder): holder is Extract<Holder, { by: 'thread' | 'self' }> =>
  holder.by === 'thread' || holder.by === 'self';

/** An object without a class, so that the name of its field says little without that of its own holder. */
export const isAnonymous = ({ category, module, owner }: Site): boolean =>
  category === 'data' && module === null && owner !== null;

/** Some of what refers to it, looking through boxes. That on its shortest path comes first. */
export function referrersOf(evidence: HeapEvidence, object: number): number[] {
  const [found, seen] = [new Set([holderOnPath(evidence, object)]), new Set([object])];
  for (const inner of seen) {
    for (const referrer of referrersTo(evidence.referrers(), inner).subarray(0, MAX_REFERRERS))
      if (seen.size + found.size <= MAX_REFERRERS)
        (siteOf(evidence, referrer).plumbing ? seen : found).add(referrer);
  }
  found.delete(object);
  return [...found];
}

/** What is reached through an object can point back at it, but is not its holder. */
function isBelow(evidence: HeapEvidence, start: number, object: number): boolean {
  const parent = evidence.pathParent();
  for (let step = start, steps = 0; step !== ROOT && steps < MAX_REFERRERS; step = parent[step], steps++)
    if (step === object) return true;
  return false;
}

/** Each class loader has its own site for a class of one name. Scopes are no class. */
const isOneOfFew = ({ sites, tallies }: HeapEvidence, { name, category }: Site): boolean =>
  category === 'mutable' ||
  sites.reduce((count, site, index) => count + (site.name === name ? tallies[index].count : 0), 0) <=
    MAX_ALIKE_OWNERS;

/**
 * A pointer in a C array is no holder, since those past the ones in use keep their old values. Nor is one that is known
 * only by its offset in a library's object, such as what a thread's closure has captured.
 */
function isField(owner: Site, name: string | null, { category }: Site): boolean {
  if (name === null || !(owner.rootName || isBlockSite(owner))) return name !== null;
  return !(name.endsWith(']') && category !== 'collection') && !(owner.isLibrary && name.startsWith('+'));
}

const isSoftlyHeld = (evidence: HeapEvidence, referrer: number, object: number): boolean =>
  Boolean(siteOf(evidence, referrer).isSoft) && evidence.weakTargetsOf(referrer).includes(object);

/** Of those that have it in a named field, the program's own before a library's. */
function ownerOf(evidence: HeapEvidence, object: number): number | undefined {
  const owners = referrersOf(evidence, object).filter(
    (referrer) =>
      siteOf(evidence, referrer).owner !== null &&
      isField(
        siteOf(evidence, referrer),
        evidence.referenceName(referrer, object),
        siteOf(evidence, object),
      ) &&
      !isSoftlyHeld(evidence, referrer, object) &&
      !isBelow(evidence, referrer, object),
  );
  // What every instance of a class points at, as handlers do at their manager, belongs to none of them.
  const isPopular = referrersTo(evidence.referrers(), object).length > MAX_ALIKE_OWNERS;
  const few = owners.filter(
    (owner) =>
      !isPopular || owner === holderOnPath(evidence, object) || isOneOfFew(evidence, siteOf(evidence, owner)),
  );
  return few.find((owner) => !declaringSite(evidence, owner).isLibrary) ?? few.at(0);
}

function fieldHolder(evidence: HeapEvidence, owner: number): Holder {
  const steps = [owner];
  for (let outer; steps.length < MAX_STEPS; steps.unshift(outer)) {
    const site = siteOf(evidence, steps[0]);
    outer =
      isAnonymous(site) || (site.isLibrary && site.category !== 'global')
        ? ownerOf(evidence, steps[0])
        : undefined;
    if (outer === undefined || steps.includes(outer)) break;
  }
  return { by: 'field', steps };
}

/** A field of the program's that leads to it through a library's object, as `timers.workQueue` does. */
function fieldThroughLibrary(evidence: HeapEvidence, object: number): Holder | null {
  for (const inner of referrersOf(evidence, object)) {
    const { isLibrary, category } = siteOf(evidence, inner);
    if (!isLibrary || category !== 'data' || evidence.referenceName(inner, object) === null) continue;
    const owner = ownerOf(evidence, inner);
    if (owner !== undefined && !declaringSite(evidence, owner).isLibrary)
      return { by: 'field', steps: [owner, inner] };
  }
  return null;
}

/** A top-level name says most of a variable, then a record of the program's, then any code with a line. */
function bestReferrer(evidence: HeapEvidence, variable: number): number | null {
  const tests: ((site: Site) => unknown)[] = [
    ({ category }) => category === 'global',
    ({ category, name }) => category === 'data' && !name.startsWith('tuple'),
    ({ category, location }) => category === 'function' && location,
    ({ location }) => location,
  ];
  const referrers = referrersOf(evidence, variable);
  for (const test of tests) {
    const found = referrers.find((referrer) => referrer !== ROOT && test(siteOf(evidence, referrer)));
    if (found !== undefined) return found;
  }
  return null;
}

/** The field, variable, top-level value, call or root that refers to it directly, if any does. */
export function directHolder(evidence: HeapEvidence, object: number): Holder | null {
  const owner = ownerOf(evidence, object);
  if (owner !== undefined) return fieldHolder(evidence, owner);
  const referrers = referrersOf(evidence, object);
  const variable = referrers.find((referrer) => isVariable(siteOf(evidence, referrer)));
  if (variable !== undefined) return { by: 'variable', variable, referrer: bestReferrer(evidence, variable) };
  const global = referrers.find((referrer) => {
    const site = siteOf(evidence, referrer);
    return site.category === 'global' && site.owner === null && !site.rootName;
  });
  if (global !== undefined) return { by: 'global', object: global };
  const above = holderOnPath(evidence, object);
  const site = siteOf(evidence, above);
  if (site.rootName) return null;
  if (isFrameSite(site)) return fieldThroughLibrary(evidence, object) ?? { by: 'call', object: above };
  return site.category === 'root' ? { by: 'roots', object: above } : null;
}

/** The nearest on its path, of this object too, that has a holder. `isBulk` objects are passed by. */
export function heldAbove(evidence: HeapEvidence, start: number, isBulk: (object: number) => boolean): Held {
  const parent = evidence.pathParent();
  for (let object = start; ; object = parent[object]) {
    if (siteOf(evidence, object).category === 'thread') return { object, holder: { by: 'thread' } };
    if (siteOf(evidence, object).rootName) return { object, holder: { by: 'self' } };
    if (parent[object] === ROOT) return { object, holder: { by: 'roots', object: ROOT } };
    if (siteOf(evidence, object).plumbing || isBulk(holderOnPath(evidence, object))) continue;
    const holder = directHolder(evidence, object);
    if (holder) return { object, holder };
  }
}

/** The first object on the path to this one whose site has a source line. */
export function nearestPlace(evidence: HeapEvidence, start: number): Site | null {
  const parent = evidence.pathParent();
  for (let object = start; object !== ROOT; object = parent[object])
    if (siteOf(evidence, object).location) return siteOf(evidence, object);
  return null;
}

/** The site that says whose an owner is. A closure's scope has none of its own, but its functions do. */
export function declaringSite(evidence: HeapEvidence, owner: number): Site {
  const own = siteOf(evidence, owner);
  if (own.category !== 'mutable') return own;
  const scopes = new Set([owner]);
  for (const scope of scopes) {
    for (const referrer of referrersOf(evidence, scope)) {
      const site = siteOf(evidence, referrer);
      if (site.category === 'function' && site.module !== null) return site;
      if (
        site.mergeKey === own.mergeKey &&
        scopes.size < MAX_REFERRERS &&
        evidence.referenceName(referrer, scope) === null
      )
        scopes.add(referrer);
    }
  }
  return own;
}

/** Whether it has a name that the program gave it, and no library. */
export const isNamedByProgram = (evidence: HeapEvidence, holder: Holder): boolean =>
  holder.by === 'field' && !declaringSite(evidence, holder.steps[0]).isLibrary;
