// Objects that the importer knows should be gone, such as DOM nodes that no document has.
import type { Finding } from '../../../shared/contract.ts';
import { formatBytes, plural } from '../../../shared/format.ts';
import { code } from '../../../shared/names.ts';
import { ROOT } from '../../models/heap.ts';
import type { Suspects } from '../../models/traits.ts';
import { fact, type HeapEvidence } from './evidence.ts';
import { holderOf, nearestPlace } from './holders.ts';

/** A program may well keep a few on purpose. */
const MIN_SUSPECTS = 50;
const MAX_HOLDERS = 3;
const MAX_ENTRANCES = 1000;

/** The suspects whose shortest paths pass no other, and the sum of what those without one above retain. */
function survey(evidence: HeapEvidence, isSuspect: Uint8Array): { entrances: number[]; bytes: number } {
  const [site, retained] = [evidence.site(), evidence.retained()];
  const [belowOnPath, dominated] = [evidence.pathParent(), evidence.dominator()].map((parent) =>
    hasAncestor(parent, (object) => isSuspect[site[object]] === 1),
  );
  const entrances: number[] = [];
  let bytes = 0;
  for (let object = 0; object < site.length; object++) {
    if (isSuspect[site[object]] === 0) continue;
    if (entrances.length < MAX_ENTRANCES && !belowOnPath(object)) entrances.push(object);
    if (!dominated(object)) bytes += retained[object];
  }
  return { entrances, bytes };
}

/** Remembers what it finds on the way, so that all questions together climb each step once. */
function hasAncestor(parent: Int32Array, isWanted: (object: number) => boolean): (object: number) => boolean {
  const [UNKNOWN, NO, YES] = [0, 1, 2];
  const known = new Uint8Array(parent.length);
  known[ROOT] = NO;
  return (object) => {
    let top = parent[object];
    while (known[top] === UNKNOWN && !isWanted(top)) top = parent[top];
    const answer = known[top] === UNKNOWN ? YES : known[top];
    for (let step = parent[object]; step !== top; step = parent[step]) known[step] = answer;
    return answer === YES;
  };
}

function report(evidence: HeapEvidence, { rule, sites, noun, reason, remedy }: Suspects): Finding[] {
  const count = sites.reduce((sum, site) => sum + evidence.tallies[site].count, 0);
  if (count < MIN_SUSPECTS) return [];
  const isSuspect = new Uint8Array(evidence.sites.length);
  for (const site of sites) isSuspect[site] = 1;
  const { entrances, bytes } = survey(evidence, isSuspect);
  const parent = evidence.pathParent();
  const held = entrances.map((object) => ({
    object,
    holder: holderOf(evidence, object),
    from: parent[object],
  }));
  const facts = [...Map.groupBy(held, ({ holder }) => holder.phrase)]
    .sort(([, a], [, b]) => b.length - a.length)
    .slice(0, MAX_HOLDERS)
    .map(([phrase, [{ object, from }, ...others]]) =>
      fact(
        `${phrase} leads to ${code(evidence.sites[evidence.site()[object]].name)}${others.length > 0 ? ` and ${plural(others.length, 'other')}` : ''}`,
        nearestPlace(evidence, from),
        { kind: 'object', object },
      ),
    );
  const [{ location, subject }] = facts;
  return [
    {
      kind: 'leak',
      rule,
      title: `${plural(count, noun)} are still alive.`,
      text: `They retain at least ${formatBytes(bytes)}. ${reason}`,
      evidence: facts,
      remedy,
      bytes,
      location,
      subject,
      deadlock: null,
    },
  ];
}

export const findSuspects = (evidence: HeapEvidence): Finding[] =>
  evidence.traits.suspects.flatMap((suspects) => report(evidence, suspects));
