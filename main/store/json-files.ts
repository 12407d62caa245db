import { readFileSync, writeFileSync } from 'node:fs';

/** Undefined if the file is missing or half written. */
export function readJsonFile<T>(path: string): T | undefined {
  try {
    return JSON.parse(readFileSync(path, 'utf8')) as T;
  } catch {
    return undefined;
  }
}

/** Keeps plain data as JSON in a file of the library. */
export function writeJsonFile<T>(path: string, value: T): T {
  try {
    writeFileSync(path, JSON.stringify(value), { mode: 0o600 });
  } catch {
    // Storing the analysis fails next, and says why.
  }
  return value;
}

/** Reads the result of `create` from a file, or else computes it and writes it there. */
export function cachedOnDisk<T>(path: string, create: () => T): T {
  const kept = readJsonFile<T>(path);
  return kept === undefined ? writeJsonFile(path, create()) : kept;
}
