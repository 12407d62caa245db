import { readFileSync, writeFileSync } from 'node:fs';

/** What `remember` has kept. Undefined if that is missing or half written. */
export function recall<T>(path: string): T | undefined {
  try {
    return JSON.parse(readFileSync(path, 'utf8')) as T;
  } catch {
    return undefined;
  }
}

/** Keeps plain data as JSON in a file of the library. */
export function remember<T>(path: string, value: T): T {
  try {
    writeFileSync(path, JSON.stringify(value), { mode: 0o600 });
  } catch {
    // Storing the analysis fails next, and says why.
  }
  return value;
}

/** What `create` gave before. One that cannot be recalled is made again. */
export function remembered<T>(path: string, create: () => T): T {
  const kept = recall<T>(path);
  return kept === undefined ? remember(path, create()) : kept;
}
