// Merging the notes of one copy of a snapshot into another.
import type { TraceIdentity } from '../../../shared/input/ingest.ts';
import { hasChanges, type MergeOffer, type MergeReport, type Note } from '../../../shared/notes/notes.ts';
import { InputError } from '../../../shared/input/problems.ts';
import { isSampled } from '../../io/fingerprint.ts';
import { Catalogue } from '../../store/notes/catalogue.ts';
import { changesBetween } from '../../store/notes/merge.ts';
import { inherit } from './finding.ts';
import { isProvisional, partsOf, sampleOf, sharedFingerprint } from './identity.ts';
import { Notebook, type NotesDatabase } from './notebooks.ts';

const ANOTHER =
  'it comes from another snapshot, so its notes would point at the wrong things. Open it by itself.';
const UNREADABLE =
  'it cannot be matched with this trace, whose file has moved or changed since it was opened. Open that again first.';

/** The snapshot's own fingerprint first, and then those of what it grew from. */
function snapshotsOf(catalogue: Catalogue, { fingerprint, original }: TraceIdentity): string[] {
  const own = catalogue.resolve(fingerprint);
  const skipped = original === null ? 0 : sharedFingerprint('').length;
  return [own, ...catalogue.earlierThan(own)].map((name) => name.slice(skipped));
}

/** Throws unless both are of one snapshot. Says whether only a sample shows that. */
function isOnlySampled(catalogue: Catalogue, into: TraceIdentity, other: TraceIdentity): boolean {
  const [ours, theirs] = [snapshotsOf(catalogue, into), snapshotsOf(catalogue, other)];
  const pairs = [...ours.map((one) => [one, theirs[0]]), ...theirs.map((one) => [ours[0], one])];
  const alike = pairs.filter(([one, another]) => sampleOf(one) === sampleOf(another));
  const digests = alike.map((pair) => pair.map((name) => partsOf(catalogue.resolve(name)).digest));
  const proofs = digests.filter((pair) => !pair.includes(null));
  if (proofs.some(([one, another]) => one === another)) return false;
  if (alike.length === 0 || proofs.length > 0) throw new InputError(ANOTHER);
  if (alike.flat().some(isProvisional)) throw new InputError(UNREADABLE);
  return digests.flat().some((digest) => digest !== null);
}

/**
 * Both must have been opened and settled. Errors are about `other`. `before` is what `into` had until `other` was
 * opened, since that is all it takes to merge two exports.
 */
export function mergeNotes(
  database: NotesDatabase,
  into: TraceIdentity,
  other: TraceIdentity,
  before: Note[],
): MergeReport {
  const catalogue = new Catalogue(database);
  const isUnproven = isOnlySampled(catalogue, into, other);
  const book = new Notebook(database, into.fingerprint);
  database.write(() => {
    book.merge(new Notebook(database, other.fingerprint).list());
    if (into.original !== null && into.fingerprint !== other.fingerprint)
      catalogue.mark(into.fingerprint, 'private-names');
  });
  return { ...changesBetween(before, book.list()), ...(isUnproven && { isUnproven }) };
}

interface Original {
  fingerprint: string;
  file: string | null;
  isUnproven: boolean;
}

/** The snapshot of a shared trace, if this library has had notes on it or exported it. */
function originalOf(catalogue: Catalogue, reply: TraceIdentity): Original | null {
  if (reply.original === null) return null;
  const wanted = catalogue.resolve(reply.original);
  const { sample, digest } = partsOf(wanted);
  const alike = catalogue.fingerprintsFrom(sample).filter((name) => sampleOf(name) === sampleOf(wanted));
  const onlyOne = digest === null && alike.length === 1 ? alike[0] : undefined;
  const fingerprint = alike.includes(wanted) ? wanted : onlyOne;
  if (fingerprint === undefined || partsOf(fingerprint).sample.includes(':')) return null;
  // A log is best known by the name of its longest form.
  const names = [fingerprint, ...catalogue.heirsOf(fingerprint)];
  const content = catalogue.contents().find((known) => names.includes(known.fingerprint));
  const isUnproven = fingerprint !== wanted && content !== undefined && isSampled(content);
  return { fingerprint, file: content?.file ?? null, isUnproven };
}

/** Null unless this is a shared trace with notes that its original, in this library, lacks. */
export function mergeOffer(database: NotesDatabase, reply: TraceIdentity): MergeOffer | null {
  const original = originalOf(new Catalogue(database), reply);
  if (!original) return null;
  const notes = new Notebook(database, reply.fingerprint).list();
  const changes = new Notebook(database, original.fingerprint).tryMerge(notes);
  return hasChanges(changes) ? { file: original.file } : null;
}

/** Takes up that offer. The original's file need not be there. */
export function mergeIntoOriginal(database: NotesDatabase, reply: TraceIdentity): MergeReport {
  const catalogue = new Catalogue(database);
  const original = originalOf(catalogue, reply);
  if (!original) throw new InputError('its original is not in this library.');
  const { fingerprint, isUnproven } = original;
  return database.write(() => {
    const report = new Notebook(database, fingerprint).merge(
      new Notebook(database, reply.fingerprint).list(),
    );
    for (const heir of catalogue.heirsOf(fingerprint)) inherit(database, heir);
    return { ...report, ...(isUnproven && { isUnproven }) };
  });
}
