import { closeSync, openSync, writeFileSync } from 'node:fs';

const BATCH_CHARACTERS = 1 << 20;

/** The whole text is never one string. */
export function writeText(path: string, pieces: Iterable<string>): void {
  const descriptor = openSync(path, 'wx');
  try {
    let batch = '';
    for (const piece of pieces) {
      batch += piece;
      if (batch.length < BATCH_CHARACTERS) continue;
      writeFileSync(descriptor, batch);
      batch = '';
    }
    writeFileSync(descriptor, batch);
  } finally {
    closeSync(descriptor);
  }
}
