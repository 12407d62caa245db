// Reads the threads of one dump after another, and leaves nothing in the library.
import { statSync } from 'node:fs';
import type { OpenRequest } from '../../../shared/input/ingest.ts';
import { compressionOf, MAGIC_BYTES, unpack } from '../../formats/common/compression/unpack.ts';
import { SharedImages } from '../../formats/common/process/shared-images.ts';
import type { Format, Open } from '../../formats/format.ts';
import { processFormatOf } from '../../formats/formats.ts';
import { InputFile, readHead } from '../../io/input-file.ts';
import { withFile } from '../../io/side-files.ts';
import type { Snapshot } from '../../models/snapshot.ts';
import type { ThreadDump } from '../../models/stacks.ts';
import { libraryPath, partialPath, tryToRemove } from '../../store/library.ts';
import { withPackedExecutables } from '../packed-executables.ts';
import { aboutExecutable, hashOf } from '../request-files.ts';
import { requireDisk } from '../room.ts';

const quietly = (): void => {};

/** The file itself, or else an unpacked copy. Its name has the library sweep it away if this process dies. */
async function plainPathOf(path: string, role: 'dump' | 'executable'): Promise<string> {
  const compression = withFile(path, (file) => compressionOf(readHead(file, MAGIC_BYTES)));
  if (!compression) return path;
  const copy = partialPath(libraryPath(hashOf(path), role));
  requireDisk(statSync(path).size / 2);
  tryToRemove(copy);
  await unpack(compression, path, copy, quietly);
  return copy;
}

export class DumpReader {
  private readonly images = new SharedImages();
  private readonly openers = new Map<Format, Open>();
  /** Where each can be read. They are unpacked once, for all dumps. */
  private readonly executables = new Map<string, string>();

  /** Null for a file that is neither a core nor a minidump. */
  async read(request: OpenRequest): Promise<ThreadDump | null> {
    const plainPath = await plainPathOf(request.file, 'dump');
    let file: InputFile | undefined;
    let snapshot: Snapshot | undefined;
    try {
      file = new InputFile(plainPath);
      const format = processFormatOf(file);
      if (!format) return null;
      snapshot = await this.open(format, file, request);
      const { warnings } = snapshot.describe();
      const dump = await snapshot.readThreads(quietly);
      return { ...dump, warnings: [...warnings, ...dump.warnings] };
    } finally {
      snapshot?.close();
      file?.close();
      if (plainPath !== request.file) tryToRemove(plainPath);
      this.images.trim();
    }
  }

  close(): void {
    this.images.close();
    for (const [given, plain] of this.executables) if (plain !== given) tryToRemove(plain);
  }

  async plainExecutable(path: string): Promise<string> {
    try {
      const plain = this.executables.get(path) ?? (await plainPathOf(path, 'executable'));
      this.executables.set(path, plain);
      return plain;
    } catch (error) {
      throw aboutExecutable(path, error);
    }
  }

  private async open(format: Format, file: InputFile, request: OpenRequest): Promise<Snapshot> {
    const open = this.openers.get(format) ?? (await format.load());
    this.openers.set(format, open);
    return await withPackedExecutables(request, async (tried, onPackedExecutables) =>
      open({
        request: tried,
        file,
        exe: tried.exe && (await this.plainExecutable(tried.exe)),
        onPackedExecutables,
        cachedOnDisk: (_, create) => create(),
        sharedImages: this.images,
      }),
    );
  }
}
