import { readFileSync, writeFileSync } from 'node:fs';

/** What `create` gave before, kept as JSON in a file of the library. One that is missing or half written is made again. */
export function remembered<T>(path: string, create: () => T): T {
  try {
    return JSON.parse(readFileSync(path, 'utf8')) as T;
  } catch {
    const value = create();
    try {
      writeFileSync(path, JSON.stringify(value), { mode: 0o600 });
    } catch {
      // Storing the analysis fails next, and says why.
    }
    return value;
  }
}
