// How the window and the terminal word a collection's entries.
import type { CollectionEntry, EntryPage } from '../contract.ts';
import { plural } from './format.ts';

export const SHARED_MEANING =
  'Something else holds most of this too, so removing the entry would not free that.';

export const isMostlyShared = ({ retained, shared }: CollectionEntry): boolean =>
  2 * (shared ?? 0) > (retained ?? 0);

/** With a note, the collection may have others. */
export function entryCount({ kind, total, isCounted, note }: EntryPage): string {
  const count = kind === 'map' ? plural(total, 'entry', 'entries') : plural(total, 'element');
  return isCounted ? count + (note === null ? '' : ' listed') : `At least ${count}`;
}
