// Memory that unevaluated thunks keep.
import { type Claim, claimNamed } from '../../../../shared/contract/heap-claims.ts';
import { formatBytes, formatCount } from '../../../../shared/text/format.ts';
import { fact, objectAt, siteOf } from '../../../analysis/findings/evidence.ts';
import {
  below,
  type Cause,
  type Context,
  type Explanation,
  MANY,
  MOST,
  type PileView,
} from '../../../analysis/findings/heap/causes.ts';
import { lineOf } from '../../../analysis/findings/heap/finding-lines.ts';
import { madeAt, madeHere, nameOf } from '../../../analysis/findings/heap/holder-words.ts';
import { heaviest } from '../../../analysis/findings/heap/makeup.ts';
import { holderOnPath } from '../../../analysis/findings/heap/path-tree.ts';
import { release } from '../../../models/columns.ts';
import { ROOT } from '../../../models/heap.ts';

/** A parser's result is a tree of thunks, but none so deep. */
const MIN_CHAIN_LENGTH = 30;
const MIN_LINKS = 200;
const MIN_UNEVALUATED_SHARE = 0.15;
/** Of the records of a type. For the nodes of a collection, `MOST` is enough. */
const NEARLY_EVERY = 0.9;

function findChain({ evidence, piles, pile, makeup }: PileView): Claim<'chain'> | null {
  const thunks = makeup.bySite.filter(({ site }) => site.category === 'thunk');
  if (thunks.reduce((sum, { count }) => sum + count, 0) < MIN_LINKS) return null;
  const [site, { parent }, members] = [evidence.site(), piles.tree, piles.members(pile)];
  const role = Uint8Array.from(evidence.sites, ({ category, plumbing }) =>
    plumbing ? 1 : category === 'thunk' ? 2 : 0,
  );
  const [depth, links] = [new Int32Array(site.length), new Int32Array(role.length)];
  let last = ROOT;
  for (let at = 0; at < members.length; at++) {
    const object = members[at];
    if (role[site[object]] === 0) continue;
    depth[object] = depth[parent[object]] + role[site[object]] - 1;
    if (role[site[object]] === 1) continue;
    if (depth[object] > depth[last]) last = object;
    if (depth[object] > MIN_CHAIN_LENGTH / 2) links[site[object]]++;
  }
  const longest = depth[last];
  release(depth);
  const deep = links.reduce((sum, count) => sum + count, 0);
  if (longest < MIN_CHAIN_LENGTH || deep < MIN_LINKS / 2) return null;
  // The thunks that wait for each other can be a library's, each with one of the program's beside it.
  const candidates = thunks.filter(({ sites: [index] }) => links[index] * 4 >= deep);
  const own = candidates.find((part) => part.site.location) ?? heaviest(candidates) ?? thunks[0];
  return { claim: 'chain', site: own.sites[0], count: own.count, longest, last };
}

function findUnevaluated(view: PileView): Claim<'unevaluated'> | null {
  const { evidence, pile, makeup } = view;
  const candidates = makeup.bySite
    .filter(
      ({ site, count, weight, bytes }) =>
        site.category === 'thunk' &&
        count >= MANY &&
        weight >= Math.max(2 * bytes, pile.bytes * MIN_UNEVALUATED_SHARE),
    )
    .sort(
      (a, b) => Number(b.site.location !== null) - Number(a.site.location !== null) || b.weight - a.weight,
    );
  for (const part of candidates.slice(0, 3)) {
    const { mergeKey, category } = siteOf(evidence, holderOnPath(evidence, part.example));
    const records = makeup.byKind.find(({ site }) => site.mergeKey === mergeKey);
    if (!records || records.count < MANY || (category !== 'data' && category !== 'collection')) continue;
    const { bytes, holders } = below(view, part, records.sites);
    if (
      holders >= records.count * (category === 'data' ? NEARLY_EVERY : MOST) &&
      bytes >= pile.bytes * MIN_UNEVALUATED_SHARE
    )
      return {
        claim: 'unevaluated',
        site: part.sites[0],
        recordSites: records.sites,
        records: records.count,
        count: holders,
        bytes,
      };
  }
  return null;
}

/** The first thunk of the program's on the way to those of a site. Evaluating it is what frees them. */
function findOuterThunk(
  { evidence, piles, pile, makeup }: PileView,
  site: number,
): Claim<'outer-thunk'> | null {
  const inner = makeup.bySite.find(({ sites }) => sites[0] === site)?.example ?? ROOT;
  let object = inner;
  for (let step = inner; step !== ROOT && piles.at(step) === pile; step = piles.tree.parent[step]) {
    const { category, location } = siteOf(evidence, step);
    if (category === 'thunk' && location) object = step;
  }
  const isElsewhere = siteOf(evidence, object).location?.line !== evidence.sites[site].location?.line;
  return object !== inner && isElsewhere ? { claim: 'outer-thunk', object, inner } : null;
}

function chain({ evidence, entries }: Context, { site, count, longest, last }: Claim<'chain'>): Explanation {
  const thunk = evidence.sites[site];
  const isKnown = thunk.mergeKey === evidence.sites[entries.sites[0]].mergeKey;
  const among =
    isKnown || !thunk.location
      ? ''
      : ` Among them are ${formatCount(count)} ${nameOf(thunk)}${madeAt(evidence, thunk.location)}.`;
  return {
    rule: 'thunk-chain',
    text: `Unevaluated thunks each wait for the one before, up to ${formatCount(longest)} in a row.${among}`,
    remedy:
      "Evaluate each value as it is stored: `$!`, `modifyIORef'`, `modifyTVar'`, `foldl'`, a container’s `Strict` module, and strict fields in the accumulator.",
    facts: [fact('The innermost thunk of the longest chain', null, objectAt(last))],
    line: lineOf(thunk, madeHere(evidence)),
  };
}

function unevaluated(
  { evidence }: Context,
  { site, recordSites, records, count, bytes }: Claim<'unevaluated'>,
): Explanation {
  const [thunk, record] = [evidence.sites[site], evidence.sites[recordSites[0]]];
  const [from, isField] = [madeAt(evidence, thunk.location), record.category === 'data'];
  const share = `${count === records ? 'every one' : formatCount(count)} of ${formatCount(records)}`;
  return {
    rule: 'lazy-field',
    text: `In ${share} ${nameOf(record)}${isField ? '' : ' nodes'}, a ${isField ? 'field' : 'value'} is an unevaluated thunk (${nameOf(thunk)}${from}). Those thunks keep ${formatBytes(bytes)}.`,
    remedy: `${isField ? 'Make that field strict with `!`' : 'Use the collection’s `Strict` module'}, or evaluate the value before it is stored. ${evidence.traits.wording.accumulation}`,
    facts: thunk.location ? [fact(`The thunks${from}`, thunk, null)] : [],
    line: lineOf(thunk, madeHere(evidence)),
  };
}

/** Adds the outer thunk to a cause whose claim names the site of some thunks. */
function ofThunks<Name extends 'chain' | 'unevaluated'>(
  name: Name,
  strength: Cause['strength'],
  find: (view: PileView) => Claim<Name> | null,
  explain: (context: Context, claim: Claim<Name>) => Explanation,
): Cause {
  return {
    strength,
    find(view) {
      const found = find(view);
      const outer = found && findOuterThunk(view, (found as Claim<'chain' | 'unevaluated'>).site);
      return [found, outer].flatMap((claim) => claim ?? []);
    },
    explain(context, claims) {
      const [claim, outer] = [claimNamed(claims, name), claimNamed(claims, 'outer-thunk')];
      const cause = claim ? explain(context, claim) : null;
      if (!cause || !outer) return cause;
      const { evidence } = context;
      const thunk = siteOf(evidence, outer.object);
      return {
        ...cause,
        text: `${cause.text} The way to one of them passes an outer thunk${madeAt(evidence, thunk.location)}.`,
        facts: [fact('The outer thunk', thunk, objectAt(outer.object)), ...cause.facts],
        line: lineOf(thunk, `the outer thunk is ${madeHere(evidence)}`),
      };
    },
  };
}

export const THUNK_CHAIN = ofThunks('chain', 'fault', findChain, chain);
export const LAZY_FIELD = ofThunks('unevaluated', 'contents', findUnevaluated, unevaluated);
