import type { Finding } from '../../../shared/contract.ts';
import { formatBytes, formatCount, formatShare, plural } from '../../../shared/format.ts';
import { memo } from '../../../shared/lazy.ts';
import { code } from '../../../shared/names.ts';
import { ROOT, type Site } from '../../models/heap.ts';
import { classify } from '../census.ts';
import { at, fact, type HeapEvidence, standsOut } from './evidence.ts';
import { holderOf, nearestPlace } from './holders.ts';

const MIN_THUNKS = 1000;
const MIN_AVERAGE_LENGTH = 10;
const MIN_SHARE = 0.02;

/** By site: how many of its thunks hang from another thunk, and the site of one such. */
function countLinks(evidence: HeapEvidence): { links: Int32Array; linkedFrom: Int32Array } {
  const { sites } = evidence;
  const [site, parent] = [evidence.site(), evidence.pathParent()];
  const isThunk = Uint8Array.from(sites, ({ category, counted }) => Number(category === 'thunk' && counted));
  const links = new Int32Array(sites.length);
  const linkedFrom = new Int32Array(sites.length);
  for (let object = 0; object < site.length; object++) {
    if (!isThunk[site[object]]) continue;
    let above = parent[object];
    if (above !== ROOT && sites[site[above]].plumbing) above = parent[above];
    if (!isThunk[site[above]]) continue;
    links[site[object]]++;
    linkedFrom[site[object]] = site[above];
  }
  return { links, linkedFrom };
}

/** The sum over those of a site's objects that no other of them dominates. */
function retainedBySite(evidence: HeapEvidence, wanted: number): number {
  const [site, dominator, retained] = [evidence.site(), evidence.dominator(), evidence.retained()];
  const [UNKNOWN, OUTSIDE, INSIDE] = [0, 1, 2];
  const side = new Uint8Array(site.length);
  side[ROOT] = OUTSIDE;
  let bytes = 0;
  for (let object = ROOT + 1; object < site.length; object++) {
    if (site[object] !== wanted) continue;
    let top = dominator[object];
    while (side[top] === UNKNOWN && site[top] !== wanted) top = dominator[top];
    const found = site[top] === wanted ? INSIDE : side[top];
    for (let step = dominator[object]; step !== top; step = dominator[step]) side[step] = found;
    if (found === OUTSIDE) bytes += retained[object];
  }
  return bytes;
}

/** A function with a line that most thunks of a site hold. One from a library's code applies the program's. */
function heldFunction(evidence: HeapEvidence, thunks: number): Site | null {
  const { sites, tallies } = evidence;
  const [site, parent] = [evidence.site(), evidence.pathParent()];
  const held = new Int32Array(sites.length);
  for (let object = ROOT + 1; object < site.length; object++)
    if (site[parent[object]] === thunks) held[site[object]]++;
  const isHeldByMost = (other: number): boolean => held[other] * 2 > tallies[thunks].count;
  return (
    sites.find(
      ({ category, location }, other) => category === 'function' && location && isHeldByMost(other),
    ) ?? null
  );
}

/** The line to blame for a site's thunks. `caveat` says whose it is, if it is not their own. */
function blame(evidence: HeapEvidence, thunks: number): { location: Site['location']; caveat: string } {
  const own = evidence.sites[thunks].location;
  if (own) return { location: own, caveat: '' };
  const held = heldFunction(evidence, thunks);
  const place = held ?? nearestPlace(evidence, evidence.examples[thunks].example);
  if (!place) return { location: null, caveat: '' };
  const relation = held ? `they hold ${code(place.name)}, built` : `they are held from ${code(place.name)}`;
  return {
    location: place.location,
    caveat: ` They have no source line, but ${relation}${at(place.location)}.`,
  };
}

/** The findings, and the kinds of all the thunks that they cover. */
export function findThunkChains(evidence: HeapEvidence): { findings: Finding[]; kinds: Set<string> } {
  const { sites, tallies, examples, totalBytes } = evidence;
  if (!sites.some(({ category }, site) => category === 'thunk' && tallies[site].count >= MIN_THUNKS))
    return { findings: [], kinds: new Set() };
  const { links, linkedFrom } = countLinks(evidence);
  const { ofSite } = classify(sites, 'source');
  const retainedByClass = evidence.classRetained.filter(({ by }) => by === 'source');
  // Without names, the thunks of many expressions are one class, whose figure is not that of this chain.
  const hasOwnClass = (site: number): boolean =>
    ofSite.indexOf(ofSite[site]) === ofSite.lastIndexOf(ofSite[site]);
  const retainedBy = memo(true, (site) =>
    hasOwnClass(site) ? retainedByClass[ofSite[site]].retained : retainedBySite(evidence, site),
  );
  const chainsOf = (site: number): number => Math.max(1, tallies[site].count - links[site]);
  const isLong = (site: number): boolean =>
    links[site] >= MIN_THUNKS &&
    tallies[site].count >= chainsOf(site) * MIN_AVERAGE_LENGTH &&
    standsOut(retainedByClass[ofSite[site]].retained, evidence, MIN_SHARE) &&
    standsOut(retainedBy(site), evidence, MIN_SHARE);
  const candidates = [...sites.keys()].filter(isLong).sort((a, b) => retainedBy(b) - retainedBy(a));

  // Several expressions can take turns in one chain. The one that retains most speaks for it.
  const speakers = candidates.filter(
    (site, rank) =>
      !candidates
        .slice(0, rank)
        .some((earlier) => earlier === linkedFrom[site] || ofSite[earlier] === ofSite[site]),
  );
  const findings = speakers.map((index): Finding => {
    const site = sites[index];
    const { count } = tallies[index];
    const chains = chainsOf(index);
    const bytes = retainedBy(index);
    const holder = holderOf(evidence, examples[index].example);
    const subject: Finding['subject'] = hasOwnClass(index)
      ? { kind: 'class', by: 'source', key: ofSite[index] }
      : { kind: 'object', object: examples[index].example };
    const { location, caveat } = blame(evidence, index);
    const shape =
      chains === 1
        ? 'one chain'
        : `${formatCount(chains)} chains of about ${formatCount(Math.round(count / chains))}`;
    return {
      kind: 'leak',
      rule: 'thunk-chain',
      title: `Unevaluated thunks hold ${formatShare(bytes, totalBytes)} of the heap.`,
      text: `${formatCount(count)} of ${code(site.name)}${site.location ? `, built${at(site.location)},` : ''} form ${shape} (${formatBytes(bytes)}): each waits for the one before, and nothing asks for the result.${caveat}`,
      evidence: [
        fact(`${plural(count, 'thunk')} retain ${formatBytes(bytes)}`, site, subject),
        fact(`The holder: ${holder.site.name}`, nearestPlace(evidence, holder.object), holder.subject),
      ],
      remedy:
        "Evaluate each value as it is stored: `$!`, `modifyIORef'`, `modifyTVar'`, `foldl'`, `Data.Map.Strict`, and strict fields in the accumulator.",
      bytes,
      location,
      subject,
      deadlock: null,
    };
  });
  return { findings, kinds: new Set(candidates.map((site) => sites[site].kind)) };
}
