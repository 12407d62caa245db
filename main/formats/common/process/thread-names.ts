// A core has no names of threads, so a capture saves them beside it: a JSON object from id to name.
import { readFileSync, statSync } from 'node:fs';
import type { ProcessDump } from './dump.ts';

const MAX_FILE_BYTES = 2 ** 22;
/** The kernel's limit is 15 bytes. */
const MAX_NAME_LENGTH = 64;

export const threadNamesFile = (core: string): string => `${core}.threads`;

/** Empty if there is no such file, or it is damaged. */
function savedThreadNames(core: string): Map<string, string> {
  try {
    const stat = statSync(threadNamesFile(core), { throwIfNoEntry: false });
    if (!stat?.isFile() || stat.size > MAX_FILE_BYTES) return new Map();
    const saved = Object.entries(JSON.parse(readFileSync(threadNamesFile(core), 'utf8')) as object);
    return new Map(
      saved.flatMap(([id, name]) =>
        typeof name === 'string' && name !== '' && name.length <= MAX_NAME_LENGTH ? [[id, name]] : [],
      ),
    );
  } catch {
    return new Map();
  }
}

export function withSavedNames(dump: ProcessDump, core: string): ProcessDump {
  const names = savedThreadNames(core);
  if (names.size === 0) return dump;
  const threads = dump.threads.map((thread) => ({
    ...thread,
    name: thread.name ?? names.get(String(thread.id)) ?? null,
  }));
  return { ...dump, threads };
}
