import { readFileSync, writeFileSync } from 'node:fs';

/** What `remembered` has kept. Undefined if that is missing or half written. */
export function recall<T>(path: string): T | undefined {
  try {
    return JSON.parse(readFileSync(path, 'utf8')) as T;
  } catch {
    return undefined;
  }
}

/** What `create` gave before, kept as JSON in a file of the library. One that cannot be recalled is made again. */
export function remembered<T>(path: string, create: () => T): T {
  const kept = recall<T>(path);
  if (kept !== undefined) return kept;
  const value = create();
  try {
    writeFileSync(path, JSON.stringify(value), { mode: 0o600 });
  } catch {
    // Storing the analysis fails next, and says why.
  }
  return value;
}
