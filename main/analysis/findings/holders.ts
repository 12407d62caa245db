import { ROOT, type Site } from '../../models/heap.ts';
import type { Subject } from '../../../shared/contract.ts';
import { code, type HeapEvidence } from './evidence.ts';

/** An object's other referrers are looked at only this near to it, and only this many of them. */
const NEAR_STEPS = 8;
const MAX_REFERRERS = 64;

/** What a programmer would say holds some data. */
export interface Holder {
  object: number;
  site: Site;
  subject: Subject;
  /** To start a sentence with: "One TVar", "The CAF `routes`". */
  phrase: string;
}

function holderAt(object: number, site: Site): Holder {
  const [, kind, name] = /^(CAF|frame) (.+)$/.exec(site.name) ?? [];
  const ofCode = kind === 'frame' ? `A call of ${code(name)}` : `The CAF ${code(name ?? '')}`;
  const phrase = kind
    ? ofCode
    : site.category === 'thread' || site.category === 'root'
      ? site.name
      : `One ${site.name}`;
  return { object, site, phrase, subject: { kind: 'object', object } };
}

/** An object that is in a field with a name from the program: "One Map, `cache` of `Service`,". */
function namedHolder(evidence: HeapEvidence, object: number): Holder | null {
  const [site, parent] = [evidence.site(), evidence.pathParent()];
  const [own, above] = [object, parent[object]].map((each) => evidence.sites[site[each]]);
  if (above.owner === null || above.kind === own.kind) return null;
  const name = evidence.referenceName(parent[object], object);
  if (name === null) return null;
  return { ...holderAt(object, own), phrase: `One ${own.name}, ${code(name)} of ${above.owner},` };
}

/** The nearest named field, variable or global above an object; failing that the call, thread or root that has it. */
export function holderOf(evidence: HeapEvidence, start: number): Holder {
  const [site, parent, { first, members }] = [evidence.site(), evidence.pathParent(), evidence.referrers()];
  const siteOf = (object: number): Site => evidence.sites[site[object]];
  const isVariable = (object: number): boolean => ['mutable', 'global'].includes(siteOf(object).category);
  for (let object = start, steps = 0; ; object = parent[object], steps++) {
    const named = namedHolder(evidence, object);
    if (named) return named;
    const { category, counted, plumbing } = siteOf(object);
    const isFrame = category === 'frame' && !counted && !plumbing;
    if (parent[object] === ROOT || (steps > 0 && (isFrame || isVariable(object))))
      return holderAt(object, siteOf(object));
    // The shortest path may come through a transaction that has only read the variable.
    const last = steps < NEAR_STEPS ? Math.min(first[object + 1], first[object] + MAX_REFERRERS) : 0;
    const variable = members.subarray(first[object], last).find(isVariable);
    if (variable !== undefined) return holderAt(variable, siteOf(variable));
  }
}

/** The first object above this one whose site has a source line. */
export function nearestPlace(evidence: HeapEvidence, start: number): Site | null {
  const [site, parent] = [evidence.site(), evidence.pathParent()];
  for (let object = start; object !== ROOT; object = parent[object]) {
    if (evidence.sites[site[object]].location) return evidence.sites[site[object]];
  }
  return null;
}
