import { code } from '../../../shared/names.ts';
import { isFrameSite, ROOT, type Site } from '../../models/heap.ts';
import type { Subject } from '../../../shared/contract.ts';
import type { HeapEvidence } from './evidence.ts';

/** An object's other referrers are looked at only this near to it, and only this many of them. */
const NEAR_STEPS = 8;
const MAX_REFERRERS = 64;
const SAMPLE_SIZE = 50;

/** What a programmer would say holds some data. */
export interface Holder {
  object: number;
  site: Site;
  subject: Subject;
  /** To start a sentence with: "One TVar", "The CAF `routes`". */
  phrase: string;
  /** It was found by the name of the field that it is in. */
  isNamed: boolean;
}

export function phraseOf({ name, category }: Site): string {
  const [, kind, own] = /^(CAF in|CAF|frame) (.+)$/.exec(name) ?? [];
  if (kind === 'frame') return `A call of ${code(own)}`;
  if (kind) return `${kind === 'CAF' ? 'The' : 'A'} ${kind} ${code(own)}`;
  return category === 'thread' || category === 'root' ? name : `One ${name}`;
}

function holderAt(object: number, site: Site): Holder {
  return { object, site, phrase: phraseOf(site), isNamed: false, subject: { kind: 'object', object } };
}

/** An object that is in a field with a name from the program: "One Map, `cache` of `Service`,". */
function namedHolder(evidence: HeapEvidence, object: number): Holder | null {
  const [site, parent] = [evidence.site(), evidence.pathParent()];
  const [own, above] = [object, parent[object]].map((each) => evidence.sites[site[each]]);
  if (above.owner === null || above.kind === own.kind) return null;
  const name = evidence.referenceName(parent[object], object);
  if (name === null) return null;
  return {
    ...holderAt(object, own),
    isNamed: true,
    phrase: `One ${own.name}, ${code(name)} of ${above.owner},`,
  };
}

/** The nearest named field, variable or global above an object; failing that the call, thread or root that has it. */
export function holderOf(evidence: HeapEvidence, start: number): Holder {
  const [site, parent, { first, members }] = [evidence.site(), evidence.pathParent(), evidence.referrers()];
  const siteOf = (object: number): Site => evidence.sites[site[object]];
  const isVariable = (object: number): boolean => ['mutable', 'global'].includes(siteOf(object).category);
  for (let object = start, steps = 0; ; object = parent[object], steps++) {
    const named = namedHolder(evidence, object);
    if (named) return named;
    if (parent[object] === ROOT || (steps > 0 && (isFrameSite(siteOf(object)) || isVariable(object))))
      return holderAt(object, siteOf(object));
    // The shortest path may come through a transaction that has only read the variable.
    const last = steps < NEAR_STEPS ? Math.min(first[object + 1], first[object] + MAX_REFERRERS) : 0;
    const variable = members.subarray(first[object], last).find(isVariable);
    if (variable !== undefined) return holderAt(variable, siteOf(variable));
  }
}

/**
 * Objects with one dominator need not have one holder: all that a program shares hangs from its globals.
 * Whether the shortest paths of most of a group of the retained tree pass through a holder.
 */
export function leadsToMost(evidence: HeapEvidence, holder: Holder, group: number, count: number): boolean {
  const [groupOf, parent] = [evidence.retainedGroup(), evidence.pathParent()];
  const stride = Math.ceil(count / SAMPLE_SIZE);
  let votes = 0;
  for (let object = 0, passed = 0; object < groupOf.length; object++) {
    if (groupOf[object] !== group || passed++ % stride !== 0) continue;
    let step = object;
    while (step !== ROOT && step !== holder.object && (step === object || groupOf[step] !== group))
      step = parent[step];
    // One that hangs from another member goes the way of that one.
    votes += step === ROOT ? -1 : 1;
  }
  return votes > 0;
}

/** The first object above this one whose site has a source line. */
export function nearestPlace(evidence: HeapEvidence, start: number): Site | null {
  const [site, parent] = [evidence.site(), evidence.pathParent()];
  for (let object = start; object !== ROOT; object = parent[object]) {
    if (evidence.sites[site[object]].location) return evidence.sites[site[object]];
  }
  return null;
}
