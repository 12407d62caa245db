// A large file's fingerprint is sampled, so two dumps of a process that did little in between can have the same.
// Reading every dump whole would slow every opening. So that is done only when a second file has a known fingerprint.
import { existsSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import type { ReportProgress } from '../../../shared/ingest.ts';
import { lazy } from '../../../shared/lazy.ts';
import { unlessDamaged } from '../../../shared/problems.ts';
import { areEqual, isSampled, wholeDigest } from '../../io/fingerprint.ts';
import type { InputFile } from '../../io/input-file.ts';
import { isSameFile, withFile } from '../../io/side-files.ts';
import { libraryPath, tracesFolder } from '../../store/library.ts';
import { notesPath } from '../../store/notes/database.ts';
import { recall, remember } from '../../store/remembered.ts';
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

/** The oldest first. */
function claimsOn(name: string): Claim[] {
  const folder = tracesFolder();
  return readdirSync(folder)
    .flatMap((entry) => (entry.endsWith(name) ? (recall<Claim>(join(folder, entry)) ?? []) : []))
    .sort((a, b) => a.since.localeCompare(b.since));
}

const isUnchanged = ({ path, modifiedMs }: Claim): boolean =>
  existsSync(path) && statSync(path).mtimeMs === modifiedMs;

/** Damaged notes do not stop an analysis. Whoever asks for them is told. */
function withNotes<T>(fingerprint: string, use: Parameters<typeof withNotebook<T>>[1]): T | null {
  return existsSync(notesPath()) ? unlessDamaged(() => withNotebook(fingerprint, use)) : null;
}

/** Gives a file the notes that it may have had under the fingerprint that it shares. Each dump in a file adds `-N`. */
function copyNotes(sampled: string, own: string, mayBeOwn: (created: string) => boolean): void {
  withNotes(sampled, (_, database) => {
    for (const shared of [sampled, ...database.fingerprintsFrom(`${sampled}-`)]) {
      const notes = new Notebook(database, shared).list().filter(({ created }) => mayBeOwn(created));
      new Notebook(database, own + shared.slice(sampled.length)).merge(notes);
    }
  });
}

/** What a file's notes go by: `sampled`, with a digest of the whole if another file has that already. */
export function distinctFingerprint(
  file: InputFile,
  sampled: string,
  inputKey: string,
  onProgress: ReportProgress,
): string {
  if (!isSampled(file)) return sampled;
  const name = `${sampled}.claim`;
  const everyClaim = claimsOn(name);
  const claims = everyClaim.filter(isUnchanged);
  if (claims.some(({ path }) => isSameFile(path, file.path))) return sampled;

  const own = lazy(() => `${sampled}${DIGEST_MARK}${wholeDigest(file)}`);
  const noted = withNotes(sampled, (_, database) => database.fingerprintsFrom(sampled + DIGEST_MARK)) ?? [];
  if (noted.length + claims.length > 0)
    onProgress({ phase: 'Comparing with a similar file', fraction: null });
  if (noted.some((fingerprint) => fingerprint.startsWith(own()))) return own();

  const [first] = claims;
  if (first && unlessDamaged(() => withFile(first.path, (other) => !areEqual(file, other)))) {
    // A note from before the claim may be on either file. So may any, if a file that has gone was this one.
    copyNotes(sampled, own(), (created) => created < first.since || claims.length < everyClaim.length);
    return own();
  }
  remember<Claim>(libraryPath(inputKey, name), {
    path: file.path,
    modifiedMs: file.modifiedMs,
    since: new Date().toISOString(),
  });
  return sampled;
}
