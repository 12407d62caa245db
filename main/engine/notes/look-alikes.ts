// A large file's fingerprint is sampled, so two dumps of a process that did little in between can have the same.
// Reading every dump whole would slow every opening. So that is done only when two such files have both been met.
import { existsSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { lazy } from '../../../shared/lazy.ts';
import { unlessDamaged } from '../../../shared/problems.ts';
import { areEqual, isSampled, wholeDigest } from '../../io/fingerprint.ts';
import type { InputFile } from '../../io/input-file.ts';
import { withFile } from '../../io/side-files.ts';
import { libraryPath, tracesFolder, tryToRemove } from '../../store/library.ts';
import { notesPath } from '../../store/notes/database.ts';
import { recall, remembered } from '../../store/remembered.ts';
import { Notebook, withNotebook } from './notebooks.ts';

const DIGEST_MARK = '+';

/** A file whose notes go by the sampled fingerprint alone. */
interface Claim {
  path: string;
  modifiedMs: number;
  since: string;
}

/** What is the same in a snapshot's fingerprint in every library. */
export const withoutDigest = (fingerprint: string): string => fingerprint.replace(/\+[\da-f]+/, '');

/** Those whose files are still as they were, the oldest first. */
function claimsOn(name: string): Claim[] {
  const folder = tracesFolder();
  return readdirSync(folder)
    .flatMap((entry) => (entry.endsWith(name) ? (recall<Claim>(join(folder, entry)) ?? []) : []))
    .filter(({ path, modifiedMs }) => existsSync(path) && statSync(path).mtimeMs === modifiedMs)
    .sort((a, b) => a.since.localeCompare(b.since));
}

/** Damaged notes do not stop an analysis. Whoever asks for them is told. */
function withNotes<T>(fingerprint: string, use: Parameters<typeof withNotebook<T>>[1]): T | null {
  return existsSync(notesPath()) ? unlessDamaged(() => withNotebook(fingerprint, use)) : null;
}

/** What a file's notes go by: `sampled`, with a digest of the whole if another file has that already. */
export function distinctFingerprint(file: InputFile, sampled: string, inputKey: string): string {
  if (!isSampled(file)) return sampled;
  const name = `${sampled}.claim`;
  const claims = claimsOn(name);
  if (claims.some(({ path }) => path === file.path)) return sampled;

  const own = lazy(() => `${sampled}${DIGEST_MARK}${wholeDigest(file)}`);
  const noted = withNotes(sampled, (_, database) => database.fingerprintsFrom(sampled + DIGEST_MARK)) ?? [];
  if (noted.some((fingerprint) => fingerprint === own())) return own();

  const [first] = claims;
  if (first && unlessDamaged(() => withFile(first.path, (other) => !areEqual(file, other)))) {
    // A note from before the claim may have been written on either file, so both keep it.
    withNotes(sampled, (notes, database) =>
      new Notebook(database, own()).merge(notes.list().filter(({ created }) => created < first.since)),
    );
    return own();
  }
  const path = libraryPath(inputKey, name);
  tryToRemove(path);
  remembered<Claim>(path, () => ({
    path: file.path,
    modifiedMs: file.modifiedMs,
    since: new Date().toISOString(),
  }));
  return sampled;
}
