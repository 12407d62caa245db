// Finds the notes on a file's content, under whatever fingerprint they were written.
import type { ReportProgress, TraceIdentity } from '../../../shared/ingest.ts';
import { sliceOf } from '../../io/byte-sources.ts';
import { endsOf, fingerprint, isSampled } from '../../io/fingerprint.ts';
import { Catalogue, type KnownContent } from '../../store/notes/catalogue.ts';
import { claimantOf } from './claims.ts';
import { readDigests, withContent } from './content.ts';
import { isProvisional, partsOf, sampleOf, withDigest } from './identity.ts';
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
  if (shorter.length === 0) return [];
  const starts = withContent(content, (bytes) =>
    shorter.filter((other) => {
      const start = sliceOf(bytes, 0, other.size);
      return endsOf(start) === other.ends && fingerprint(start) === partsOf(other.fingerprint).sample;
    }),
  );
  return starts ?? [];
}

/** Notes on a large file that were never tied to a digest. */
function adoptUnproven(database: NotesDatabase, { fingerprint: name, content }: TraceIdentity): void {
  const catalogue = new Catalogue(database);
  const [own, sample] = [catalogue.resolve(name), sampleOf(name)];
  // The file was moved, which keeps its date, before it could be read whole.
  for (const other of catalogue.fingerprintsFrom(`${content.sample}@${partsOf(name).date}.`))
    if (sampleOf(other) === sample) new Notebook(database, other).moveTo(own);

  const old = new Notebook(database, sample);
  const first = old.fingerprint === sample ? old.everything().at(0) : undefined;
  if (!first || catalogue.earlierThan(own).includes(sample)) return;
  // Version 1 gave a digest to a file that it had told apart.
  if (catalogue.marked('version-1').includes(own)) return;
  const claimant = claimantOf(content, first.created);
  if (claimant === 'this') old.moveTo(own);
  else if (claimant === null) catalogue.addHeir(own, sample);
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
  const unread = [...(isProvisional(book.fingerprint) ? [content] : []), ...starts.filter(isSampled)];
  const sizes = unread.map(({ size }) => size);
  const digests = sizes.length > 0 ? readDigests(content, sizes, onProgress) : null;

  const ownDigest = digests?.get(content.size);
  if (ownDigest) book.moveTo(withDigest(identity.fingerprint, ownDigest));
  const own = book.fingerprint;
  recordContent(database, identity);
  for (const start of starts) {
    const found = withDigest(start.fingerprint, digests?.get(start.size) ?? null);
    // It grew in place before it could be read whole.
    if (digests && isProvisional(start.fingerprint) && start.file === content.file)
      new Notebook(database, start.fingerprint).moveTo(found);
    if (catalogue.resolve(start.fingerprint) !== found) continue;
    for (const earlier of [found, ...catalogue.earlierThan(found)]) catalogue.addHeir(own, earlier);
  }
  if (partsOf(own).digest !== null) adoptUnproven(database, identity);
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
