// A lock has no name of its own, so it is called after what refers to it.
import type { LockName } from '../../shared/contract.ts';
import { formatLocation } from '../../shared/text/format.ts';
import { code } from '../../shared/text/names.ts';
import type { SourceLocation } from '../../shared/source/location.ts';
import { type Referrers, referrersTo } from '../models/referrers.ts';
import type { Site } from '../models/heap.ts';
import type { WaitRecord } from '../models/waits.ts';

export interface LockSurroundings {
  referrers: Referrers;
  siteOf: (object: number) => Site;
  /** `accounts`, or `pointer 2`. */
  edgeText: (from: number, to: number) => string;
  /** The id of the thread that an object is. Its label may be the user's data. */
  threadId: (object: number) => string | undefined;
}

const MAX_WRAPPERS = 50;
const FUNCTION = 'function ';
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
    for (const from of referrersTo(referrers, to)) {
      const site = siteOf(from);
      // A runtime's own record of the wait says nothing of the lock.
      if (site.category === 'runtime' && !site.plumbing) continue;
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

/** For a lock that no data names: a function of the program's that has captured it, or else its holder. */
function nameByUse(
  { referrers, siteOf, threadId }: LockSurroundings,
  { objects: [lock], kind, owners }: WaitRecord,
  noun: string,
): LockName | null {
  for (const from of referrersTo(referrers, lock)) {
    const { category, approximate, location, name, isDeclaration } = siteOf(from);
    if (category !== 'function' || approximate || isDeclaration || !location || !name.startsWith(FUNCTION))
      continue;
    const [user, line] = [name.slice(FUNCTION.length), formatLocation(location)];
    return { short: `used by ${user}`, phrase: `${noun} used by ${code(user)} (${line})` };
  }
  const holder = kind === 'variable' && owners.length === 1 ? threadId(owners[0]) : undefined;
  return holder === undefined
    ? null
    : { short: `held by ${holder}`, phrase: `${noun} held by thread ${holder}` };
}

/** Null if nothing says more than its type does. */
export function nameLock(around: LockSurroundings, wait: WaitRecord): LockName | null {
  const {
    objects: [lock],
    kind,
    fieldGuess,
  } = wait;
  const noun = `the ${wait.noun ?? (kind === 'lock' ? 'lock' : around.siteOf(lock).name)}`;
  const { reference, madeAt } = survey(around, lock);
  const guess = fieldGuess ? ` (probably ${code(fieldGuess)})` : '';
  if (!reference) {
    if (fieldGuess) return { short: `~${fieldGuess}`, phrase: noun + guess };
    if (wait.noun) return { short: wait.noun, phrase: `a ${wait.noun} (${around.siteOf(lock).name})` };
    if (!madeAt) return nameByUse(around, wait, noun);
    // Unboxed code boxes a variable anew, so the box need not be from where the variable was made.
    return { short: formatLocation(madeAt), phrase: `${noun} from ${formatLocation(madeAt)}` };
  }
  const holder = around.siteOf(reference[0]);
  const field = around.edgeText(...reference);
  if (holder.owner !== null)
    return { short: field, phrase: `${noun} ${wait.noun ? 'in ' : ''}${code(field)} of ${holder.owner}` };
  if (holder.category === 'global') {
    const name = holder.name.replace(/^CAF /, '');
    return { short: name, phrase: `${noun} in the global ${code(name)}` };
  }
  return {
    short: fieldGuess ? `~${fieldGuess}` : `${holder.name}, ${field}`,
    phrase: `${noun} in ${field} of ${code(holder.name)}${guess}`,
  };
}
