// Keeps what was worked out from one build of a module, for every input that uses it.
// The library lists and evicts it like an input of its own.
import { readFileSync, renameSync, writeFileSync } from 'node:fs';
import { crc32 } from 'node:zlib';
import { markUsed } from './library-contents.ts';
import { libraryPath, partialPath, tryToRemove } from './library.ts';

const CHECKSUM_BYTES = 4;

/** Loaded only now, since most inputs never need it. */
const v8 = () => process.getBuiltinModule('node:v8');

export class ModuleFile<T> {
  private readonly key: string;
  private readonly module: string;
  private readonly path: string;

  /** `module` is the path that the library shows for it. */
  constructor(key: string, module: string) {
    this.key = key;
    this.module = module;
    this.path = libraryPath(key, 'module');
  }

  /** Undefined if it is missing, damaged, or in the form of a later V8. */
  read(): T | undefined {
    try {
      const bytes = readFileSync(this.path);
      const data = bytes.subarray(CHECKSUM_BYTES);
      if (bytes.readUInt32LE(0) !== crc32(data)) return undefined;
      markUsed(this.key, this.module);
      return v8().deserialize(data) as T;
    } catch {
      return undefined;
    }
  }

  write(value: T): void {
    const data = v8().serialize(value);
    const checksum = Buffer.alloc(CHECKSUM_BYTES);
    checksum.writeUInt32LE(crc32(data));
    const partial = partialPath(this.path);
    try {
      writeFileSync(partial, Buffer.concat([checksum, data]), { mode: 0o600 });
      renameSync(partial, this.path);
      markUsed(this.key, this.module);
    } catch {
      // Storing the analysis fails next, and says why.
      tryToRemove(partial);
    }
  }
}
