// Finds the notes on a file's content, under whatever fingerprint they were written.
import type { ReportProgress, TraceIdentity } from '../../../shared/input/ingest.ts';
import { hasChanges } from '../../../shared/notes/notes.ts';
import { sliceOf } from '../../io/byte-sources.ts';
import { fingerprint, isSampled } from '../../io/fingerprint.ts';
import { Catalogue, type KnownContent } from '../../store/notes/catalogue.ts';
import { claimantOf } from './claims.ts';
import { readDigests, withContent, withSameEnds } from './content.ts';
import { dateOf, isProvisional, partsOf, sampleOf, withDigest } from './identity.ts';
import { Notebook, type NotesDatabase } from './notebooks.ts';

/** Enough to find its notes again after the file has grown. It reads nothing of the file. */
export function recordContent(database: NotesDatabase, identity: TraceIdentity): void {
  if (identity.original === null)
    new Catalogue(database).addContent({ ...identity.content, fingerprint: identity.fingerprint });
}

/** Brings `heir` up to date with the notes of what it has grown from. */
export function inherit(database: NotesDatabase, heir: string): void {
  for (const earlier of new Catalogue(database).earlierThan(heir))
    new Notebook(database, heir).take(new Notebook(database, earlier).everything());
}

/** Shorter contents that this one starts with, as far as a sample shows. */
function likelyStarts(catalogue: Catalogue, { fingerprint: name, content }: TraceIdentity): KnownContent[] {
  const known = new Set(catalogue.earlierThan(catalogue.resolve(name)));
  const shorter = catalogue
    .contents()
    .filter((other) => other.size < content.size && !known.has(other.fingerprint))
    .filter((other) => partsOf(other.fingerprint).part === partsOf(name).part);
  const fitting = withSameEnds(content, shorter);
  if (fitting.length === 0) return [];
  const starts = withContent(content, (bytes) =>
    fitting.filter(
      (other) => fingerprint(sliceOf(bytes, 0, other.size)) === partsOf(other.fingerprint).sample,
    ),
  );
  return starts ?? [];
}

/** Notes on a large file that went away before it could be read whole. */
function adoptStrays(database: NotesDatabase, { fingerprint: name, content }: TraceIdentity): void {
  const catalogue = new Catalogue(database);
  const own = catalogue.resolve(name);
  for (const { fingerprint: other, file } of catalogue.contents()) {
    if (!isProvisional(other) || sampleOf(other) !== sampleOf(name)) continue;
    const [stray, { date }] = [new Notebook(database, other), partsOf(other)];
    // That one is still there, and is read when it is next opened.
    if (file !== content.file && dateOf(file) === date) continue;
    // Moving a file keeps its date. One with a new date in the same place is a new dump.
    if (date === partsOf(name).date) stray.moveTo(own);
    else if (file !== content.file && hasChanges(new Notebook(database, own).take(stray.everything())))
      catalogue.mark(own, 'unproven');
  }
}

/** Version 1 kept a large file's notes under its sample. */
function adoptOld(database: NotesDatabase, { fingerprint: name, content }: TraceIdentity): void {
  const catalogue = new Catalogue(database);
  const [own, sample] = [catalogue.resolve(name), sampleOf(name)];
  const old = new Notebook(database, sample);
  const first = old.fingerprint === sample ? old.everything().at(0) : undefined;
  if (!first || catalogue.earlierThan(own).includes(sample)) return;
  // It gave a digest to a file that it had told apart.
  if (catalogue.marked('version-1').includes(own)) return;
  const claimant = claimantOf(content, first.created);
  if (claimant === 'this') old.moveTo(own);
  if (claimant !== null) return;
  catalogue.addHeir(own, sample);
  catalogue.mark(own, 'unproven');
}

/** Whether some of these notes could be a look-alike's. */
export function hasUnproven(database: NotesDatabase, name: string): boolean {
  const catalogue = new Catalogue(database);
  return catalogue.marked('unproven').includes(catalogue.resolve(name));
}

function gather(
  database: NotesDatabase,
  identity: TraceIdentity,
  starts: KnownContent[],
  onProgress?: ReportProgress,
): string {
  const catalogue = new Catalogue(database);
  const { content } = identity;
  const book = new Notebook(database, identity.fingerprint);
  // First, since the reading can be interrupted.
  recordContent(database, identity);
  const unread = [...(isProvisional(book.fingerprint) ? [content] : []), ...starts.filter(isSampled)];
  const sizes = unread.map(({ size }) => size);
  const digests = sizes.length > 0 ? readDigests(content, sizes, onProgress) : null;

  const ownDigest = digests?.get(content.size);
  if (ownDigest) book.moveTo(withDigest(identity.fingerprint, ownDigest));
  const own = book.fingerprint;
  for (const start of starts) {
    const found = withDigest(start.fingerprint, digests?.get(start.size) ?? null);
    // It grew in place before it could be read whole.
    if (digests && isProvisional(start.fingerprint) && start.file === content.file)
      new Notebook(database, start.fingerprint).moveTo(found);
    if (catalogue.resolve(start.fingerprint) !== found) continue;
    for (const earlier of [found, ...catalogue.earlierThan(found)]) catalogue.addHeir(own, earlier);
  }
  if (partsOf(own).digest !== null) {
    adoptStrays(database, identity);
    adoptOld(database, identity);
  }
  inherit(database, own);
  return own;
}

/**
 * Reads the file whole, unless that has been done, and gives the fingerprint that its notes go by from then on.
 * That stays provisional if the file has gone or been rewritten.
 */
export function settle(
  database: NotesDatabase,
  identity: TraceIdentity,
  onProgress?: ReportProgress,
): string {
  if (identity.original !== null) return identity.fingerprint;
  return gather(database, identity, likelyStarts(new Catalogue(database), identity), onProgress);
}

/** Settles a file that is being opened only if the library may have notes on it. */
export function findNotes(
  database: NotesDatabase,
  identity: TraceIdentity,
  onProgress: ReportProgress,
): void {
  const catalogue = new Catalogue(database);
  const starts = likelyStarts(catalogue, identity);
  if (starts.length + catalogue.fingerprintsFrom(identity.content.sample).length > 0)
    gather(database, identity, starts, onProgress);
}
