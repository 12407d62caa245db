// A lock has no name of its own, so it is called after what refers to it.
import type { LockName } from '../../shared/contract.ts';
import { formatLocation } from '../../shared/format.ts';
import { code } from '../../shared/names.ts';
import type { SourceLocation } from '../../shared/source.ts';
import type { Buckets } from '../models/columns.ts';
import type { Site } from '../models/heap.ts';
import type { WaitRecord } from '../models/waits.ts';

export interface LockSurroundings {
  referrers: Buckets;
  siteOf: (object: number) => Site;
  /** `accounts`, or `field 2`. */
  edgeText: (from: number, to: number) => string;
}

const MAX_WRAPPERS = 50;
/** What a Java lambda or inner class has captured: `arg$1`, `val$lock`. */
const MADE_UP_FIELD = /\$/;

/** Best first: a named field, a global, a field of a record. */
const HOLDERS: ((site: Site) => boolean)[] = [
  ({ owner }) => owner !== null,
  ({ category, name, approximate }) => category === 'global' && !approximate && !name.startsWith('CAF in'),
  ({ category, name, location }) =>
    category === 'data' && location !== null && /^(?!Just$|Left$|Right$)\p{Lu}/u.test(name),
];

/** The best holder of the lock, or of a box or other part of its library's around it; and where such a box was made. */
function survey(
  { referrers, siteOf, edgeText }: LockSurroundings,
  lock: number,
): { reference: [from: number, to: number] | null; madeAt: SourceLocation | null } {
  const { module } = siteOf(lock);
  const wrappers = new Set([lock]);
  let reference: [number, number] | null = null;
  let madeAt: SourceLocation | null = null;
  let best = HOLDERS.length;
  for (const to of wrappers) {
    for (const from of referrers.members.subarray(referrers.first[to], referrers.first[to + 1])) {
      const site = siteOf(from);
      const rank = HOLDERS.findIndex((fits) => fits(site));
      const isPart =
        site.owner === null && module !== null && site.module === module && site.category === 'data';
      if (site.plumbing || isPart) {
        if (wrappers.size < MAX_WRAPPERS) wrappers.add(from);
        if (to === lock) madeAt ??= site.location;
      } else if (rank >= 0 && rank < best && !MADE_UP_FIELD.test(edgeText(from, to)))
        [best, reference] = [rank, [from, to]];
    }
  }
  return { reference, madeAt };
}

/** Null if nothing says more than its type does. */
export function nameLock(
  around: LockSurroundings,
  { objects: [lock], kind, fieldGuess }: WaitRecord,
): LockName | null {
  const noun = `the ${kind === 'lock' ? 'lock' : around.siteOf(lock).name}`;
  const { reference, madeAt } = survey(around, lock);
  const guess = fieldGuess ? ` (probably ${code(fieldGuess)})` : '';
  if (!reference) {
    if (fieldGuess) return { short: `~${fieldGuess}`, phrase: noun + guess };
    // Unboxed code boxes a variable anew, so the box need not be from where the variable was made.
    return madeAt && { short: formatLocation(madeAt), phrase: `${noun} from ${formatLocation(madeAt)}` };
  }
  const holder = around.siteOf(reference[0]);
  const field = around.edgeText(...reference);
  if (holder.owner !== null) return { short: field, phrase: `${noun} ${code(field)} of ${holder.owner}` };
  if (holder.category === 'global') {
    const name = holder.name.replace(/^CAF /, '');
    return { short: name, phrase: `${noun} in the global ${code(name)}` };
  }
  return {
    short: fieldGuess ? `~${fieldGuess}` : `${holder.name}, ${field}`,
    phrase: `${noun} in ${field} of ${code(holder.name)}${guess}`,
  };
}
