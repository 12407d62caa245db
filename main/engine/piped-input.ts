// Formats read a file in any order, so what comes through a pipe is saved first.
import { createHash } from 'node:crypto';
import { createReadStream, mkdirSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import type { ReportProgress } from '../../shared/input/ingest.ts';
import { InputError, unlessDamaged } from '../../shared/input/problems.ts';
import { formatBytes } from '../../shared/text/format.ts';
import { SparseFile } from '../formats/common/compression/sparse-file.ts';
import { areEqual } from '../io/fingerprint.ts';
import { withFile } from '../io/side-files.ts';
import { libraryPath, partialPath, tryToRemove } from '../store/library.ts';
import { heldFolder } from './held-input.ts';
import { removingIfInterrupted } from './plain-copy.ts';

const NAME = 'piped input';

/** Gives a digest of what it saved. */
async function save(pipe: AsyncIterable<Buffer>, path: string, onProgress: ReportProgress): Promise<string> {
  const [hash, file] = [createHash('sha256'), new SparseFile(path)];
  try {
    for await (const bytes of pipe) {
      hash.update(bytes);
      file.append(bytes);
      onProgress({ phase: 'Reading the pipe', fraction: null, detail: formatBytes(file.size) });
    }
  } finally {
    file.close();
  }
  if (file.size === 0) throw new InputError('nothing came through the pipe. Did the command before it fail?');
  return hash.digest('hex').slice(0, 20);
}

/** Reads a pipe to its end; without a path, standard input. The same bytes give the same file, and so its analysis and notes. */
export async function savePipe(pipe: string | null, onProgress: ReportProgress): Promise<string> {
  if (pipe === null && process.stdin.isTTY)
    throw new InputError('standard input is the terminal. Pipe a dump into it, or name a file.');
  const partial = partialPath(libraryPath('pipe', 'saved'));
  try {
    tryToRemove(partial);
    const bytes = pipe === null ? process.stdin : createReadStream(pipe);
    const key = await removingIfInterrupted(partial, () => save(bytes, partial, onProgress));
    const path = join(heldFolder(key, NAME), NAME);
    if (unlessDamaged(() => withFile(path, (kept) => withFile(partial, (file) => areEqual(kept, file)))))
      return path;
    mkdirSync(heldFolder(key, NAME), { recursive: true, mode: 0o700 });
    renameSync(partial, path);
    return path;
  } finally {
    tryToRemove(partial);
  }
}
