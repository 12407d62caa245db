// Weighs the files that could be the one a location names.
import { readFileSync } from 'node:fs';
import type { SourceLocation, SourceLookup } from '../../../shared/source/location.ts';
import { isReadableSource, unlessUnreadable } from './access.ts';
import { moduleFit } from './modules.ts';
import { PackageFinder, packageOfUnit } from './packages.ts';
import { commonSuffix, segmentsOf } from './paths.ts';

/** More files of one name than anybody would choose from. Those whose paths fit best are kept. */
const MAX_CANDIDATES = 100;

export interface Candidate {
  path: string;
  text: string;
  /** The first figure that differs decides, and the higher wins. */
  rank: number[];
  /** Nothing speaks against showing it unasked. */
  plausible: boolean;
  /** Its whole recorded path fits, and no other package can lay claim to it. */
  certain: boolean;
}

/** The text with `\n` for line ends and no byte order mark; null if the file may not or cannot be read. */
export function readSource(path: string, folders: string[]): string | null {
  if (!isReadableSource(path, folders)) return null;
  return unlessUnreadable(() => new TextDecoder().decode(readFileSync(path)).replaceAll('\r\n', '\n'));
}

/** Those of `paths` that are readable and not of another module or package, best first. */
export function weigh(paths: string[], location: SourceLocation, folders: string[]): Candidate[] {
  const recorded = segmentsOf(location.file);
  const packages = new PackageFinder();
  const existing = [...new Set(paths)]
    .map((path) => ({ path, matched: commonSuffix(recorded, segmentsOf(path)) }))
    .sort((left, right) => right.matched - left.matched);

  const candidates: Candidate[] = [];
  for (const { path, matched } of existing) {
    if (candidates.length === MAX_CANDIDATES) break;
    const text = readSource(path, folders);
    if (text === null) continue;
    const module = moduleFit(text, location);
    if (module === 'other') continue;

    const owner = packages.packageOf(path);
    const wanted = packageOfUnit(location.unit);
    const samePackage = owner !== null && owner.name === wanted?.name;
    // Inlined code can come from any package.
    if (owner && wanted && !samePackage && module === 'same') continue;

    const otherVersion =
      samePackage && !!owner.version && !!wanted.version && owner.version !== wanted.version;
    // Build tools record paths from the package's root.
    const roots = owner ? [owner.root] : folders;
    const base = segmentsOf(path).slice(0, -matched).join('/');
    const atRoot = roots.some((root) => segmentsOf(root).join('/') === base);
    // A bare folder says nothing about which of several packages it holds.
    const anchored = atRoot && (owner !== null || wanted === null);
    const whole = matched === recorded.length;
    const hasLine = text.split('\n').length >= location.endLine;
    candidates.push({
      path,
      text,
      rank: [module === 'same', !otherVersion, matched, samePackage, hasLine, anchored].map(Number),
      // The name alone is not enough: `test/Main.hs` is not `app/Main.hs`.
      plausible: !otherVersion && (whole || matched > 1 || atRoot),
      certain: whole && !otherVersion && (samePackage || (!owner && anchored)),
    });
  }
  return candidates.sort(compareRanks);
}

/** Found if one text fits best; copies of a file are no reason to ask. Null if there is no candidate. */
export function decide(candidates: Candidate[]): SourceLookup | null {
  if (candidates.length === 0) return null;
  const [first] = candidates;
  const best = candidates.filter((candidate) => compareRanks(candidate, first) === 0);
  return first.plausible && best.every((candidate) => candidate.text === first.text)
    ? { status: 'found', path: first.path, text: first.text }
    : { status: 'ambiguous', candidates: best.map((candidate) => candidate.path) };
}

function compareRanks(left: Candidate, right: Candidate): number {
  return left.rank.map((figure, at) => right.rank[at] - figure).find((lead) => lead !== 0) ?? 0;
}
