import { endsIn } from '../source/paths.ts';

/** An export leaves out a path's query, and has `~`, `…` or `…2` for its first folders. */
const keptOf = (path: string): string =>
  path.replace(/(\?|%3F).*/is, '').replace(/^.*(?:~|…\d*)(?=[\\/])/s, '');

/** Whether they can be one file, as a trace and its export spell it. */
export function mayBeSameFile(one: string, other: string): boolean {
  const kept = [keptOf(one), keptOf(other)];
  return endsIn(kept[0], kept[1]) || endsIn(kept[1], kept[0]);
}
