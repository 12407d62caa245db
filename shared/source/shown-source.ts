import type { HeapSummary, PathStep } from '../contract.ts';
import type { SourceLocation } from './location.ts';

export interface ShownSource {
  location: SourceLocation | null;
  /** Says whose source this is, when it is not the selection's own. */
  note?: string;
}

export const ownLocation = ({ location, sites }: HeapSummary): SourceLocation | null =>
  location ?? sites.at(0)?.location ?? null;

/** The place that a link named, or the selection's own source, or else that of the nearest step on its path from a root. */
export function sourceOf(
  summary: HeapSummary,
  path: PathStep[],
  linked?: SourceLocation | null,
): ShownSource {
  const own = ownLocation(summary);
  if (own) return { location: linked ?? own };
  const holder = path.findLast(({ location }) => location !== null);
  const isHolders = linked?.file === holder?.location?.file && linked?.line === holder?.location?.line;
  if (linked && !isHolders) return { location: linked };
  if (!holder) return { location: null };
  return {
    location: holder.location,
    note: `${summary.name} has no source line. This is ${holder.name}, the nearest holder that has one.`,
  };
}
