import { existsSync } from 'node:fs';
import type { ReportProgress, TraceIdentity } from '../../../shared/input/ingest.ts';
import { unlessDamaged } from '../../../shared/input/problems.ts';
import type { SharedTrace } from '../../models/shared-trace.ts';
import { notesPath } from '../../store/notes/database.ts';
import { findNotes } from './finding.ts';
import { withNotes } from './notebooks.ts';
import { receiveNotes } from './receiving.ts';

/** Runs at every opening, since the library's notes and its analyses come and go separately. */
export function openNotes(
  identity: TraceIdentity,
  shared: SharedTrace | undefined,
  onProgress: ReportProgress,
): void {
  if (shared) withNotes((database) => receiveNotes(database, identity, shared));
  // Damaged notes do not stop an analysis. Whoever asks for them is told.
  else if (existsSync(notesPath()))
    unlessDamaged(() => withNotes((database) => findNotes(database, identity, onProgress)));
}
