// Why a pile is large, where the graph shows more than that it has many entries. Runtimes add causes of their own.
import type { Finding } from '../../../../shared/contract.ts';
import { type Claim, claimNamed, type HeapClaim } from '../../../../shared/contract/heap-claims.ts';
import { formatBytes, plural } from '../../../../shared/text/format.ts';
import type { Site } from '../../../models/heap.ts';
import type { HeapEvidence } from '../evidence.ts';
import { type Line, lineOf } from './finding-lines.ts';
import { madeAt, madeHere, nameOf } from './holder-words.ts';
import { heaviest, type Makeup, type Part, SEVERAL } from './makeup.ts';
import { holderOnPath } from './path-tree.ts';
import type { Pile, Piles } from './piles.ts';

export const MANY = 50;
export const MOST = 0.5;
/** A closure that has no more than this has only what any closure needs. */
const MIN_CAPTURED_BYTES = 512;

export interface PileView {
  evidence: HeapEvidence;
  piles: Piles;
  pile: Pile;
  makeup: Makeup;
}

/** What a cause adds to a finding on memory. */
export interface Explanation extends Pick<Finding, 'rule' | 'remedy'> {
  /** `leak`, unless it is given. */
  kind?: Finding['kind'];
  /** If given, the cause is the whole finding, and nothing is said of the holder. */
  title?: string;
  text: string;
  facts: Finding['evidence'];
  line: Line | null;
}

/** What the finding says besides. */
export interface Context {
  evidence: HeapEvidence;
  charged: Claim<'charged'>;
  entries: Claim<'entries'>;
  isSole: boolean;
}

export interface Cause {
  /**
   * The first that is found counts, in this order. `structure`: the holder is a known kind of buffer. `fault`: it is
   * worth a finding even in a small pile. `contents`: it is about the entries, so not asked of a crowd of threads.
   */
  strength: 'structure' | 'fault' | 'contents';
  /** None if it does not apply. A pass over the heap should be made only where the make-up suggests it. */
  find(view: PileView): HeapClaim[];
  /** Null unless the claims are its own. */
  explain(context: Context, claims: HeapClaim[]): Explanation | null;
}

/** A cause that makes one claim. */
export function causeOf<Name extends HeapClaim['claim']>(
  name: Name,
  strength: Cause['strength'],
  find: (view: PileView) => Claim<Name> | null,
  explain: (context: Context, claim: Claim<Name>) => Explanation | null,
): Cause {
  return {
    strength,
    find: (view) => [find(view)].flatMap((claim) => claim ?? []),
    explain(context, claims) {
      const claim = claimNamed(claims, name);
      return claim ? explain(context, claim) : null;
    },
  };
}

/** Small objects of one site that each keep much, and most of the pile between them. */
export function keptBy(view: PileView, isWanted: (site: Site) => boolean): Claim<'captured'> | null {
  const { pile, makeup } = view;
  const part = heaviest(makeup.bySite.filter(({ site, count }) => isWanted(site) && count >= SEVERAL));
  if (!part || part.weight < pile.bytes * MOST) return null;
  const { bytes } = below(view, part);
  const isMuch = bytes >= pile.bytes * MOST && bytes >= part.count * MIN_CAPTURED_BYTES;
  return isMuch ? { claim: 'captured', site: part.sites[0], count: part.count, bytes } : null;
}

/** The bytes of the pile whose paths pass an object of a site, and how many of `holderSites` refer to one there. */
export function below(
  { evidence, piles, pile }: PileView,
  { sites: [wanted] }: Part,
  holderSites: number[] = [],
): { bytes: number; holders: number } {
  const [site, size, { parent }, members] = [
    evidence.site(),
    evidence.size(),
    piles.tree,
    piles.members(pile),
  ];
  const [BELOW, HOLDER] = [1, 2];
  const [marks, isHolder] = [new Uint8Array(site.length), new Set(holderSites)];
  let [bytes, holders] = [0, 0];
  for (let at = 0; at < members.length; at++) {
    const object = members[at];
    if (site[object] !== wanted && !(marks[parent[object]] & BELOW)) continue;
    marks[object] |= BELOW;
    bytes += size[object];
    if (site[object] !== wanted || isHolder.size === 0) continue;
    const holder = holderOnPath(evidence, object);
    if (marks[holder] & HOLDER || !isHolder.has(site[holder]) || piles.pileOf[holder] !== pile.number)
      continue;
    marks[holder] |= HOLDER;
    holders++;
  }
  return { bytes, holders };
}

export const keepPhrase = ({ count, bytes }: Claim<'captured'>): string =>
  `keep ${formatBytes(bytes)}, about ${formatBytes(Math.round(bytes / count))} each.`;

function captured({ evidence, entries }: Context, claim: Claim<'captured'>): Explanation | null {
  const [own, { count }] = [evidence.sites[claim.site], claim];
  if (own.category !== 'function') return null;
  const isKnown = own.mergeKey === evidence.sites[entries.sites[0]].mergeKey && count === entries.count;
  const closures = isKnown
    ? 'These closures'
    : `${plural(count, 'closure')} (${nameOf(own)}${madeAt(evidence, own.location)})`;
  return {
    rule: 'captured',
    text: `${closures} ${keepPhrase(claim)}`,
    remedy:
      'Remove each listener, timer or callback when it is done with. Take what it needs out of the large value first, so that it captures only that.',
    facts: [],
    line: lineOf(own, madeHere(evidence)),
  };
}

export const CAPTURED = causeOf(
  'captured',
  'contents',
  (view) => keptBy(view, ({ category }) => category === 'function'),
  captured,
);
