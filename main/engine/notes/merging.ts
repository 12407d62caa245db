import type { TraceIdentity } from '../../../shared/ingest.ts';
import type { MergeReport } from '../../../shared/notes.ts';
import { InputError } from '../../../shared/problems.ts';
import { withoutDigest } from './look-alikes.ts';
import { Notebook, type NotesDatabase } from './notebooks.ts';

const snapshotOf = ({ fingerprint, original }: TraceIdentity): string =>
  withoutDigest(original ?? fingerprint);

/** Both must have been opened, which puts a shared trace's notes in the library. Errors are about `other`. */
export function mergeNotes(database: NotesDatabase, into: TraceIdentity, other: TraceIdentity): MergeReport {
  if (snapshotOf(into) !== snapshotOf(other))
    throw new InputError(
      'it comes from another snapshot, so its notes would point at the wrong things. Open it by itself.',
    );
  return new Notebook(database, into.fingerprint).merge(new Notebook(database, other.fingerprint).list());
}
