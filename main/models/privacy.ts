// What stands in for the user's data in what is shared.
import { type Column, hasSorted } from './columns.ts';
import { isNamedLabel, type Site } from './heap.ts';
import { type Texts, TextsBuilder } from './texts.ts';

export const PRIVATE_LABEL = '(private key)';
export const PRIVATE_ADDRESS = '(private address)';

/** Stand-ins that would be equal are told apart by a number. */
export const numberedStandIn = (standIn: string, number: number): string => `${standIn} #${number}`;
export const withoutNumber = (standIn: string): string => standIn.replace(/ #\d+$/, '');

/** Sites that differ still do, so every stored result holds for these as well. */
export const redactedSite = (site: Site): Site =>
  site.redacted ? { ...site, ...site.redacted, redacted: null } : site;

export const isPrivateLabel = (label: number, privateLabels: Column): boolean =>
  isNamedLabel(label) && hasSorted(privateLabels, label >>> 2);

/** The texts keep their numbers, so the edges' labels need no change. */
export function redactedLabelNames({ words, ends }: Texts, privateLabels: Int32Array): Texts {
  const bytes = new Uint8Array(words.buffer, words.byteOffset, words.byteLength);
  const shared = new TextsBuilder();
  for (let index = 0, next = 0; index < ends.length; index++) {
    if (index !== privateLabels[next]) shared.addBytes(bytes, index === 0 ? 0 : ends[index - 1], ends[index]);
    else {
      shared.add(PRIVATE_LABEL);
      next++;
    }
  }
  return shared.build();
}
