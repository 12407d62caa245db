// The sentences of a comparison's findings. Each says only what its claim holds.
import type { Named } from '../contract/common.ts';
import type { ChangeClaim, HolderClaim } from '../contract/compare.ts';
import { formatBytes, formatCount, formatLocation, formatShare } from './format.ts';
import { bytesNoun, nameText } from './names.ts';
import { WEIGHT_FORMATS } from './profiles.ts';
import type { SourceLocation } from '../source/location.ts';

/** From the first amount to the last. */
export const changeOf = (amounts: number[]): number => amounts[amounts.length - 1] - amounts[0];

export const growsThroughout = (amounts: number[]): boolean =>
  amounts.every((amount, at) => at === 0 || amount > amounts[at - 1]);

const course = (amounts: number[], format: (amount: number) => string): string =>
  amounts.map(format).join(' → ');

const withPlace = (named: Named): string =>
  named.location ? `${nameText(named)} (${formatLocation(named.location)})` : nameText(named);

/** The place that its sentence mentions. */
export function claimLocation(claim: ChangeClaim): SourceLocation | null {
  if (claim.kind === 'threads') return claim.place?.location ?? null;
  if (claim.kind === 'holder') return claim.content?.name.location ?? null;
  return (claim.kind === 'type' ? claim.type : claim.function).location;
}

function bytesText({ words: { phrase, isPlural }, measure, bytes }: HolderClaim): string {
  const s = isPlural ? '' : 's';
  const start = {
    retained: `${phrase[0].toUpperCase()}${phrase.slice(1)} hold${s}`,
    paths: `By shortest paths, ${phrase} account${s} for`,
    subtree: `The data that ${phrase} now lead${s} to takes`,
  }[measure];
  return `${start} ${formatBytes(changeOf(bytes))} more: ${course(bytes, formatBytes)}.`;
}

function contentText(
  { words, measure }: HolderClaim,
  { name, counts, atLocation }: NonNullable<HolderClaim['content']>,
): string {
  const own = words.isPlural ? 'they share, they have' : 'it shares, it has';
  const start = measure === 'retained' ? `Not counting what ${own}` : 'Those bytes include';
  const more = `${start} ${formatCount(changeOf(counts))} more`;
  if (name.name === 'bytes') return `${more} ${bytesNoun(name)}.`;
  const now = counts[counts.length - 1];
  if (!name.location || atLocation === now) return `${more} of ${withPlace(name)}.`;
  const some = `${formatCount(atLocation)} ${atLocation === 1 ? 'is' : 'are'}`;
  return `${more} of ${nameText(name)}. Of the ${formatCount(now)} now, ${some} from ${formatLocation(name.location)}.`;
}

/** `backticks` enclose names from the program. */
export function claimText(claim: ChangeClaim): string {
  switch (claim.kind) {
    case 'threads': {
      const { noun, place, counts, pool, held } = claim;
      const line = place?.location ? `${formatLocation(place.location)}, in ` : '';
      const where = place ? `are at ${line}${nameText(place)}` : 'have no frame with a name from the program';
      const isAll = pool?.counts.every((count, at) => count === counts[at]);
      return [
        `${formatCount(changeOf(counts))} more ${noun}s ${isAll ? `named “${pool?.label}” ` : ''}${where}: ${course(counts, formatCount)}.`,
        ...(pool && !isAll ? [`Of those, named “${pool.label}”: ${course(pool.counts, formatCount)}.`] : []),
        ...(held ? [claimText(held)] : []),
      ].join(' ');
    }
    case 'holder': {
      const { words, content, hasMoves } = claim;
      const { key } = words;
      return [
        bytesText(claim),
        ...(content ? [contentText(claim, content)] : []),
        ...(key ? [`Some of it is stored under ${key}.`] : []),
        ...(hasMoves ? ['Data that seems only to have changed holder is counted where it is now.'] : []),
      ].join(' ');
    }
    case 'type': {
      const { type, bytes, counts } = claim;
      return `Objects of ${withPlace(type)} take ${formatBytes(changeOf(bytes))} more: ${course(bytes, formatBytes)}, in ${course(counts, formatCount)} objects.`;
    }
    case 'function': {
      const { self, unit, shareOf } = claim;
      const [name, isUp] = [withPlace(claim.function), changeOf(self) > 0];
      const subject = claim.withLibrary ? `${name}, with the library code that it calls,` : `${name} itself`;
      if (shareOf !== null)
        return `${subject} has a ${isUp ? 'larger' : 'smaller'} share: ${course(self, (part) => formatShare(part, shareOf))}.`;
      const format = WEIGHT_FORMATS[unit];
      return `${subject} accounts for ${format(Math.abs(changeOf(self)))} ${isUp ? 'more' : 'less'}: ${course(self, format)}.`;
    }
  }
}

export const UNRELATED_HEAPS =
  'the two heaps have almost no type in common, so they seem to be of different runtimes. Choose two snapshots of one program.';
