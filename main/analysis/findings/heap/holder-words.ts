// How holders are spoken of.
import type { Held } from '../../../../shared/contract/heap-claims.ts';
import { formatCount, formatLocation } from '../../../../shared/text/format.ts';
import { bytesNoun, code } from '../../../../shared/text/names.ts';
import { ownPoolLabel, poolLabel, threadNoun } from '../../../../shared/text/threads.ts';
import { isBlockSite, type Site } from '../../../models/heap.ts';
import { type HeapEvidence, listed, siteOf } from '../evidence.ts';

const MAX_LISTED = 3;

/** "an IORef", "a `Map`". */
export const withArticle = (name: string): string =>
  `${/^`?(?:[aeiouAEIO]|MV)/.test(name) ? 'an' : 'a'} ${name}`;
export const capitalised = (text: string): string => text[0].toUpperCase() + text.slice(1);

/** A name such as `map[int]main.Job` is that of a whole collection, though it has a dot. */
export const isComposite = (name: string): boolean => /[[ ]/.test(name);

/** The collection that a node is part of: `Map` for `Map.Bin`. */
export const containerName = ({ name, category, owner }: Site): string =>
  category === 'collection' && owner === null && !isComposite(name)
    ? name.replace(/\.(?!\w*(?:Map|Set|List|Queue|Deque))\w+$/, '')
    : name;

/** "the CAF `routes`", "a call of `serve`", "a `Config`". */
export function thingPhrase({ name, category, approximate }: Site): string {
  const [, kind, own] = /^(CAF in|CAF|frame|function in|function|thunk in|thunk) (.+)$/.exec(name) ?? [];
  const guess = approximate ? ' (a guess at its name)' : '';
  if (kind === 'frame')
    return own === 'unnamed code' ? 'a call in progress' : `a call of ${code(own)}${guess}`;
  if (kind === 'CAF') return `the top-level value ${code(own)}${guess}`;
  if (kind === 'CAF in') return `a top-level value in ${code(own)}`;
  if (kind)
    return `a ${kind.startsWith('thunk') ? 'thunk' : 'closure'} ${kind.endsWith(' in') ? 'in' : 'of'} ${code(own)}${guess}`;
  if (category === 'global') return 'a top-level value';
  return category === 'thread'
    ? name.replace(/Thread|^Goroutine/, (noun) => noun.toLowerCase())
    : withArticle(code(name));
}

/** The names of the fields from a holder's first step to its data. */
export function fieldNames(evidence: HeapEvidence, { object, holder }: Held): string[] {
  if (holder.by !== 'field') return [];
  return holder.steps.map(
    (step, at) => evidence.referenceName(step, holder.steps.at(at + 1) ?? object) ?? '?',
  );
}

export const withoutIndexes = (field: string): string => field.replace(/\[\d+\]/g, '[…]');

export function holderPhrase(evidence: HeapEvidence, held: Held): string {
  const { object, holder } = held;
  switch (holder.by) {
    case 'field': {
      const site = siteOf(evidence, holder.steps[0]);
      const [{ category, owner, rootName }, fields] = [site, fieldNames(evidence, held).join('.')];
      const names = code(fields);
      if (evidence.traits.hasDottedNames && !rootName && !isBlockSite(site)) {
        // The owner of a variable is a phrase, such as "a closure of `f`".
        const bare = /^`(.*)`$/s.exec(owner ?? '')?.[1];
        return bare === undefined ? `the variable ${names} of ${owner}` : code(`${bare}.${fields}`);
      }
      if (category === 'mutable') return `the variable ${names}`;
      return `the ${category === 'global' && !rootName ? 'static field' : 'field'} ${names} of ${owner}`;
    }
    case 'variable': {
      const variable = siteOf(evidence, holder.variable).name;
      const referrer = holder.referrer === null ? null : siteOf(evidence, holder.referrer);
      const isPlace = referrer?.category === 'global' || referrer?.category === 'data';
      return isPlace ? `${withArticle(variable)} in ${thingPhrase(referrer)}` : withArticle(variable);
    }
    case 'record':
      return `a field of ${thingPhrase(siteOf(evidence, holder.object))}`;
    case 'roots':
      return `${withArticle(code(containerName(siteOf(evidence, object))))} among the runtime’s roots`;
    case 'self':
      return siteOf(evidence, object).rootName ?? '';
    case 'thread':
      return thingPhrase(siteOf(evidence, object));
    default:
      return thingPhrase(siteOf(evidence, holder.object));
  }
}

/** A thread's site is named by its kind: `Goroutine 5`. */
const nounOf = ({ name }: Site): string => threadNoun({ kind: name.split(' ')[0].toLowerCase() });

/** All the holders of a pile, as the subject of a sentence. */
export function holdersPhrase(evidence: HeapEvidence, held: Held[]): { phrase: string; isPlural: boolean } {
  const { mergeKey } = siteOf(evidence, held[0].object);
  const isAlike = ({ object, holder }: Held): boolean =>
    holder.by === 'self' && siteOf(evidence, object).mergeKey === mergeKey;
  if (held.length > 1 && held.every(isAlike))
    return { phrase: `${mergeKey} (${formatCount(held.length)} of them)`, isPlural: true };
  const threads = held.filter(({ holder }) => holder.by === 'thread');
  const others = Map.groupBy(
    held.filter(({ holder }) => holder.by !== 'thread'),
    (one) => (held.length > 1 ? withoutIndexes(holderPhrase(evidence, one)) : holderPhrase(evidence, one)),
  );
  const phrases = Array.from(others, ([phrase, { length }]) =>
    length > 1 ? `${phrase} (${formatCount(length)} of them)` : phrase,
  );
  if (threads.length > 0) {
    const labels = threads.flatMap(({ object }) => /“(.*)”/s.exec(siteOf(evidence, object).name)?.[1] ?? []);
    const pools = [...new Set(labels.map(ownPoolLabel))];
    const patterns = pools.length > 1 ? [...new Set(pools.map(poolLabel))] : pools;
    const named = patterns.length === 1 && labels.length === threads.length ? ` named “${patterns[0]}”` : '';
    phrases.unshift(
      threads.length > 1
        ? `${formatCount(threads.length)} ${nounOf(siteOf(evidence, threads[0].object))}s${named}`
        : holderPhrase(evidence, threads[0]),
    );
  }
  const shown =
    phrases.length > MAX_LISTED
      ? [...phrases.slice(0, MAX_LISTED - 1), `${phrases.length - MAX_LISTED + 1} others`]
      : phrases;
  return { phrase: listed(shown), isPlural: phrases.length > 1 || threads.length > 1 };
}

/** A type of C has the line of its definition, whatever runtime it is beside. */
export const isDefinedAtLine = ({ traits }: HeapEvidence, site?: Site): boolean =>
  traits.linesAreDefinitions || (site !== undefined && isBlockSite(site));

/** GHC records the nearest source note, which can be a line or two from the expression that allocates. */
export const madeHere = (evidence: HeapEvidence, site?: Site): string =>
  isDefinedAtLine(evidence, site) ? 'defined here' : 'built here or close by';

/** ", defined at cache.js:3", or nothing. */
export const madeAt = (evidence: HeapEvidence, location: Site['location'], site?: Site): string =>
  location
    ? `, ${isDefinedAtLine(evidence, site) ? 'defined at' : 'built near'} ${formatLocation(location)}`
    : '';

/** A name that is taken from a nearby symbol is marked. */
export const nameOf = ({ name, approximate }: Site): string => code(`${approximate ? '~' : ''}${name}`);
/** After a figure, `bytes` would read as its unit. */
export const pluralOf = (site: Site): string => (site.name === 'bytes' ? bytesNoun(site) : nameOf(site));
