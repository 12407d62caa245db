import type { OpenRequest } from '../../shared/input/ingest.ts';
import type { ByteSource, InputFile } from '../io/input-file.ts';
import type { Snapshot } from '../models/snapshot.ts';
import type { FindOriginals } from '../models/source-maps.ts';
import type { SharedImages } from './common/process/shared-images.ts';

/** Plain data in the library. It may be gone at any time. */
export interface Kept<T> {
  read(): T | undefined;
  write(value: T): void;
}

/** What was asked for, with whatever was compressed already unpacked. */
export interface Input {
  request: OpenRequest;
  file: InputFile;
  /** Where `request.exe` can be read. */
  exe: string | undefined;
  /** Told of compressed files that may be the executable, where no other is. */
  onPackedExecutables?: (paths: string[]) => void;
  /** Keeps plain data that is slow to work out from the file, for as long as the file stays the same. */
  cachedOnDisk: <T>(name: string, create: () => T) => T;
  /** The same for a module, whichever input uses it. `build` is all that the data depends on. */
  keptForBuild?: <T>(build: unknown[], path: string) => Kept<T>;
  /** Given when many dumps are read in a row. */
  sharedImages?: SharedImages;
  /** Given to a format that takes source maps, when its models are to be read. */
  findOriginals?: FindOriginals;
}

/** Throws an InputError for what cannot be read. */
export type Open = (input: Input) => Snapshot;

export interface Format {
  /** For scripts: `elf-core`. */
  id: string;
  /** Completes "Stillframe opens …". */
  description: string;
  /** Most need only `head`, the first few kilobytes. Text is UTF-8 without a byte order mark. */
  recognises(head: Buffer, file: ByteSource): boolean;
  /** It says where the functions of JavaScript start, as V8 does. */
  takesSourceMaps?: boolean;
  /** A file pays only for the code of its own format. */
  load(): Promise<Open>;
}
