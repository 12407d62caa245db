// How the window and the terminal word a collection's entries.
import type { CollectionEntry, EntryPage } from '../contract.ts';
import { plural } from './format.ts';

export const SHARED_MEANING =
  'Something else holds most of this too, so removing the entry would not free that.';

export const isMostlyShared = ({ retained, shared }: CollectionEntry): boolean =>
  2 * (shared ?? 0) > (retained ?? 0);

export const entryCount = (kind: EntryPage['kind'], count: number): string =>
  kind === 'map' ? plural(count, 'entry', 'entries') : plural(count, 'element');
