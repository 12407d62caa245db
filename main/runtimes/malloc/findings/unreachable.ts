// Blocks that no root reaches can never be freed.
import type { Claim, LeakGroup } from '../../../../shared/contract/heap-claims.ts';
import { formatBytes, formatCount, plural } from '../../../../shared/text/format.ts';
import { fact, objectAt, siteOf } from '../../../analysis/findings/evidence.ts';
import {
  causeOf,
  type Context,
  type Explanation,
  type PileView,
} from '../../../analysis/findings/heap/causes.ts';
import { nameOf } from '../../../analysis/findings/heap/holder-words.ts';

/** The name of the root that stands in for what they lack. */
export const UNREACHABLE_ROOT = 'unreachable blocks';
export const STALE_ROOT = 'blocks that only leftover words point to';
const MAX_GROUPS = 4;

function find({ evidence, piles, pile }: PileView): Claim<'unreachable'> | null {
  const [{ object: root, holder }] = pile.held;
  if (holder.by !== 'self' || ![UNREACHABLE_ROOT, STALE_ROOT].includes(siteOf(evidence, root).mergeKey))
    return null;
  const [site, { parent, weight }] = [evidence.site(), piles.tree];
  const groups = new Map<number, LeakGroup>();
  let count = 0;
  for (let object = 1; object < site.length; object++) {
    if (piles.pileOf[object] === pile.number && object !== root) count++;
    if (parent[object] !== root) continue;
    let group = groups.get(site[object]);
    if (!group)
      groups.set(site[object], (group = { site: site[object], count: 0, bytes: 0, example: object }));
    group.count++;
    group.bytes += weight[object];
  }
  const largest = [...groups.values()].sort((a, b) => b.bytes - a.bytes).slice(0, MAX_GROUPS);
  return { claim: 'unreachable', count, groups: largest };
}

function explain({ evidence, charged }: Context, { count, groups }: Claim<'unreachable'>): Explanation {
  const describe = (group: LeakGroup): string =>
    `At least ${formatCount(group.count)} ${nameOf(evidence.sites[group.site])}: ${formatBytes(group.bytes)}, with what ${group.count === 1 ? 'it points' : 'they point'} to`;
  const [size, blocks] = [formatBytes(charged.bytes), plural(count, 'block')];
  const verdict: Pick<Explanation, 'rule' | 'title' | 'text'> =
    siteOf(evidence, charged.held[0].object).mergeKey === STALE_ROOT
      ? {
          rule: 'leftover-pointers',
          title: `${size} from \`malloc\` is probably leaked: only leftover words point to it.`,
          text: `All that leads to ${blocks} lies in padding, in a container’s spare capacity, or after the end of a text.`,
        }
      : {
          rule: 'unreachable-blocks',
          title: `${size} from \`malloc\` is leaked: nothing points to it.`,
          text: `No pointer to ${blocks} was found in any global, stack or live object. Tracing is conservative, so more may be leaked; a pointer that is stored in a disguised form is not seen.`,
        };
  return {
    ...verdict,
    remedy:
      'Tell from their type, size and contents where they are allocated, and free them on every way out. A core does not record that: run the program under LeakSanitizer or heaptrack to get the line.',
    facts: groups.map((group) => fact(describe(group), evidence.sites[group.site], objectAt(group.example))),
    line: null,
  };
}

export const UNREACHABLE_BLOCKS = causeOf('unreachable', 'fault', find, explain);
