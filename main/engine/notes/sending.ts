// What an export takes from the notes.
import type { TraceQueries } from '../../../shared/contract.ts';
import type { ReportProgress, TraceIdentity } from '../../../shared/input/ingest.ts';
import { type Anchor, type Note, WHOLE_TRACE } from '../../../shared/notes/notes.ts';
import { Catalogue } from '../../store/notes/catalogue.ts';
import { settle } from './finding.ts';
import { isProvisional, partsOf, sampleOf, sharedFingerprint } from './identity.ts';
import { withNotebook, withNotes } from './notebooks.ts';

export interface Lineage {
  /** The fingerprint of the snapshot. */
  original: string;
  /** Those that exports of it, or of the start of it, may have had before. */
  earlier: string[];
}

/** What a `.stillframe` file says of its snapshot. A large one is read whole the first time. */
export function lineageOf(identity: TraceIdentity, onProgress?: ReportProgress): Lineage {
  return withNotes((database) => {
    const catalogue = new Catalogue(database);
    const own = settle(database, identity, onProgress);
    const earlier = catalogue.earlierThan(own);
    if (identity.original !== null) {
      const originals = earlier.map((name) => name.slice(sharedFingerprint('').length));
      return { original: identity.original, earlier: originals };
    }
    // Version 1 exported a large file under its sample, which counts unless it is known to be another's.
    const sample = sampleOf(own);
    const others = catalogue
      .fingerprintsFrom(partsOf(own).sample)
      .filter((name) => sampleOf(name) === sample);
    const isOwnSample = catalogue.resolve(sample) === own || others.every((name) => name === own);
    const original = isProvisional(own) ? sample : own;
    const all = new Set([...earlier, ...(isOwnSample ? [sample] : [])]);
    return { original, earlier: [...all].filter((name) => name !== original && !isProvisional(name)) };
  });
}

/**
 * A trace's notes, before its own private names are taken out. An export without values can show notes that came
 * with another, and cannot know which of their names are private. Those get the trace's own names, and lose their views.
 */
export function notesToSend(identity: TraceIdentity, queries: TraceQueries): Note[] {
  return withNotebook(identity.fingerprint, (book, database) => {
    const notes = book.list();
    if (identity.original === null) return notes;
    const catalogue = new Catalogue(database);
    const sources = [identity.fingerprint, ...catalogue.earlierThan(identity.fingerprint)];
    const isMixed = catalogue.marked('private-names').some((name) => sources.includes(name));
    const isHiding = isMixed && !queries.info().shared?.withValues;
    const placements = queries.place(notes.map(({ anchor }) => anchor));
    const bare = ({ kind, range }: Anchor): Anchor => ({ ...WHOLE_TRACE, kind, range });
    return notes.map((note, at) => {
      const { anchor } = placements[at];
      if (isHiding) return { ...note, anchor: anchor ?? bare(note.anchor), view: null };
      // The trace's own anchor of a line has what the sender needs to know its file again.
      return anchor?.kind === 'line' ? { ...note, anchor } : note;
    });
  });
}
