// Opening a shared trace puts its notes in the library, with those of every other export of its snapshot.
import type { TraceIdentity } from '../../../shared/input/ingest.ts';
import { familyOf, type Note } from '../../../shared/notes/notes.ts';
import type { SharedTrace } from '../../models/shared-trace.ts';
import { Catalogue } from '../../store/notes/catalogue.ts';
import { joined } from '../../store/notes/history.ts';
import { fromVersion1 } from '../../store/notes/version-1.ts';
import { inherit } from './finding.ts';
import { partsOf, sharedFingerprint } from './identity.ts';
import { Notebook, type NotesDatabase } from './notebooks.ts';

/** Version 1 kept notes under the fingerprint of one export. A note in common shows another export of the snapshot. */
function adoptOld(database: NotesDatabase, identity: TraceIdentity, shared: SharedTrace, sent: Note[]): void {
  const catalogue = new Catalogue(database);
  const originals = [shared.origin.original, ...shared.earlier].map((name) => partsOf(name).sample);
  const families = new Set(sent.map(familyOf));
  const histories = new Map(sent.map(({ id, edits }) => [id, edits]));
  for (const old of catalogue.marked('version-1')) {
    if (originals.includes(partsOf(old).sample)) continue;
    const notes = new Notebook(database, old).everything();
    const isOfThisFile = partsOf(old).sample === identity.content.sample;
    if (!isOfThisFile && !notes.some((note) => families.has(familyOf(note)))) continue;
    // Those began as this file's notes, so whatever text they have now was written over this file's.
    const continued = notes.map((note) => ({
      ...note,
      edits: joined([note.edits, (isOfThisFile && histories.get(note.id)) || {}]),
    }));
    new Notebook(database, identity.fingerprint).take(continued);
    if (!isOfThisFile) catalogue.mark(identity.fingerprint, 'private-names');
  }
}

export function receiveNotes(database: NotesDatabase, identity: TraceIdentity, shared: SharedTrace): void {
  const catalogue = new Catalogue(database);
  const own = identity.fingerprint;
  const sent = shared.notesVersion === 1 ? fromVersion1(shared.notes()) : shared.notes();
  database.write(() => {
    adoptOld(database, identity, shared, sent);
    for (const earlier of shared.earlier) catalogue.addHeir(own, sharedFingerprint(earlier));
    inherit(database, own);
    new Notebook(database, own).merge(sent);
    if (shared.origin.withValues) catalogue.mark(own, 'private-names');
  });
}
