// Objects that the importer knows should be gone, such as DOM nodes that no document has.
import type { Finding } from '../../../../shared/contract.ts';
import { formatBytes, plural } from '../../../../shared/text/format.ts';
import { code } from '../../../../shared/text/names.ts';
import type { Suspects } from '../../../models/traits.ts';
import { fact, type HeapEvidence, siteOf } from '../evidence.ts';
import { capitalised, holderPhrase } from './holder-words.ts';
import { heldAbove } from './holders.ts';
import type { Pile, Piles } from './piles.ts';
import { placeNear } from './sampling.ts';

/** A program may well keep a few on purpose. */
const MIN_SUSPECTS = 50;
const MAX_HOLDERS = 3;
const MAX_ENTRANCES = 1000;

/** The suspects whose shortest paths pass no other, and the bytes whose paths pass one, outside `blamed` piles. */
function survey(
  evidence: HeapEvidence,
  sites: number[],
  piles: Piles,
  blamed: Set<Pile>,
): { entrances: number[]; bytes: number } {
  const [site, size, { parent, order }] = [evidence.site(), evidence.size(), piles.tree];
  const [isSuspect, isBelow] = [new Uint8Array(evidence.sites.length), new Uint8Array(site.length)];
  for (const index of sites) isSuspect[index] = 1;
  const entrances: number[] = [];
  let bytes = 0;
  for (const object of order) {
    if (isSuspect[site[object]] === 1 && isBelow[parent[object]] === 0) entrances.push(object);
    isBelow[object] = isSuspect[site[object]] | isBelow[parent[object]];
    if (isBelow[object] === 1 && !blamed.has(piles.at(object))) bytes += size[object];
  }
  return { entrances, bytes };
}

const countOf = (evidence: HeapEvidence, { sites }: Suspects): number =>
  sites.reduce((sum, site) => sum + evidence.tallies[site].count, 0);
const reported = (evidence: HeapEvidence): Suspects[] =>
  evidence.traits.suspects.filter((suspects) => countOf(evidence, suspects) >= MIN_SUSPECTS);

/** Those whose objects get a finding here. */
export const suspectSites = (evidence: HeapEvidence): Set<number> =>
  new Set(reported(evidence).flatMap(({ sites }) => sites));

/** `blamed` piles have findings of their own, whose bytes are not counted again. */
export function findSuspects(evidence: HeapEvidence, piles: Piles, blamed: Set<Pile>): Finding[] {
  return reported(evidence).map((suspects) => {
    const { rule, sites, noun, reason, remedy } = suspects;
    const { entrances, bytes } = survey(evidence, sites, piles, blamed);
    const stride = Math.ceil(entrances.length / MAX_ENTRANCES);
    const held = entrances
      .filter((_, at) => at % stride === 0)
      .map((object) => ({
        object,
        phrase: holderPhrase(evidence, heldAbove(evidence, object, piles.isBulk)),
      }));
    const facts = [...Map.groupBy(held, ({ phrase }) => phrase)]
      .sort(([, a], [, b]) => b.length - a.length)
      .slice(0, MAX_HOLDERS)
      .map(([phrase, [{ object }, ...others]]) => {
        const more =
          others.length > 0 ? ` and ${stride > 1 ? 'at least ' : ''}${plural(others.length, 'other')}` : '';
        return fact(`${capitalised(phrase)} leads to ${code(siteOf(evidence, object).name)}${more}`, null, {
          kind: 'object',
          object,
        });
      });
    return {
      kind: 'leak',
      rule,
      title: `${plural(countOf(evidence, suspects), noun)} are still alive.`,
      text: `${bytes > 0 ? `They lead to at least ${formatBytes(bytes)}. ` : ''}${reason}`,
      evidence: facts,
      remedy,
      bytes,
      ...placeNear(evidence, entrances[0]),
      subject: facts[0].subject,
      deadlock: null,
    };
  });
}
