// Which line a finding on memory points at, and in which files a search may find better ones.
import type { Finding } from '../../../../shared/contract.ts';
import type { Claim, Held } from '../../../../shared/contract/heap-claims.ts';
import { wholeLine } from '../../../../shared/source/location.ts';
import { code } from '../../../../shared/text/names.ts';
import { isBlockSite, type Site } from '../../../models/heap.ts';
import { type HeapEvidence, siteOf } from '../evidence.ts';
import { placeOfThread } from '../thread-places.ts';
import { fieldNames, isDefinedAtLine, madeHere, nameOf } from './holder-words.ts';
import { declaringSite, nearestPlace, referrersOf } from './holders.ts';
import { isProgramSite } from './makeup.ts';

export type Line = Pick<Finding, 'location' | 'locationLabel'>;

const MAX_HOLDER_LINES = 8;
const MAX_HOLDER_FILES = 3;

export const lineOf = (
  site: Pick<Site, 'location'> | null | undefined,
  locationLabel: string,
): Line | null => (site?.location ? { location: site.location, locationLabel } : null);

/** A server's whole handler refers to everything, so its line says nothing of one thing. */
const isNarrow = ({ location }: Line): boolean =>
  location !== null && location.endLine - location.line < MAX_HOLDER_LINES;

function fileOf({ location, sourceFile, isLibrary }: Site): Finding['location'] {
  const path = isLibrary ? null : (location?.file ?? sourceFile);
  return path ? wholeLine(path, 1) : null;
}

/** Of a Haskell constructor. Its line is often in another module, into which the code that builds it was inlined. */
function declaringFile({ mergeKey, location }: Site): Finding['location'] {
  const module = /^[^:]*:((?:\p{Lu}[\w']*\.)+)\p{Lu}/u.exec(mergeKey)?.[1].slice(0, -1);
  return module && location
    ? { ...wholeLine(`${module.replaceAll('.', '/')}.hs`, 1), module, unit: location.unit }
    : null;
}

function holderLine(evidence: HeapEvidence, { object, holder }: Held): Line | null {
  const thread = holder.by === 'thread' ? evidence.threadObject.indexOf(object) : -1;
  const place = thread < 0 ? null : placeOfThread(evidence, thread);
  if (holder.by === 'thread' || holder.by === 'roots')
    return place?.category === 'runtime' ? null : lineOf(place, 'the thread’s nearest frame');
  if (holder.by === 'self') return lineOf(siteOf(evidence, object), 'their holder is declared here');
  if (holder.by === 'field') {
    const owner = siteOf(evidence, holder.steps[0]);
    // The owner of a variable is a phrase, such as "the closure `f`".
    const isCode = evidence.traits.hasDottedNames && owner.owner?.startsWith('the ');
    const label =
      owner.rootName || isCode
        ? 'their holder is declared here'
        : isDefinedAtLine(evidence, owner) || owner.isDeclaration
          ? `the ${isBlockSite(owner) ? 'type' : 'class'} that holds them`
          : `their holder is ${madeHere(evidence, owner)}`;
    return owner.isLibrary ? null : lineOf(owner, label);
  }
  if (holder.by === 'variable')
    return holder.referrer === null
      ? null
      : lineOf(siteOf(evidence, holder.referrer), 'this code refers to their holder');
  return lineOf(
    siteOf(evidence, holder.object),
    holder.by === 'call' ? 'the call that holds them is here' : 'held here',
  );
}

export function lineFor(
  evidence: HeapEvidence,
  held: Held[],
  { sites, example }: Claim<'entries'>,
  isGlobal: boolean,
): Line {
  const [[first], entry] = [held, evidence.sites[sites[0]]];
  const [own, holders] = [
    isProgramSite(entry) ? lineOf(entry, `${nameOf(entry)} is ${madeHere(evidence, entry)}`) : null,
    holderLine(evidence, first),
  ];
  const isCrowd = first.holder.by === 'thread' && held.length > 1;
  const near = first.holder.by === 'field' ? null : nearestPlace(evidence, example);
  const nearest = lineOf(near?.isLibrary ? null : near, 'merely the nearest line on the path to them');
  const lines = isGlobal || isCrowd ? [holders, own, nearest] : [own, holders, nearest];
  return lines.find((line) => line && (line === own || isGlobal || isNarrow(line))) ?? { location: null };
}

/** The files that declare or import a named holder, for looking it up in the source. */
export function holderInSource(
  evidence: HeapEvidence,
  held: Held,
): Pick<Finding, 'holderName' | 'holderFiles'> {
  const { holder } = held;
  if (holder.by !== 'field') return {};
  const [[name], target] = [fieldNames(evidence, held), holder.steps.at(1) ?? held.object];
  const others = referrersOf(evidence, target).filter(
    (owner) => evidence.referenceName(owner, target) === name,
  );
  const files = [holder.steps[0], ...others].flatMap((owner) => fileOf(declaringSite(evidence, owner)) ?? []);
  const holderFiles = Array.from(
    Map.groupBy(files, ({ file }) => file)
      .values()
      .take(MAX_HOLDER_FILES),
    ([file]) => file,
  );
  return files.length > 0 ? { holderName: code(name), holderFiles } : {};
}

export function entryInSource(entry: Site): Pick<Finding, 'entryName' | 'entryFile'> {
  const isDeclared = (entry.category === 'data' || entry.category === 'function') && isProgramSite(entry);
  return isDeclared ? { entryName: code(entry.name), entryFile: declaringFile(entry) ?? fileOf(entry) } : {};
}
