import { readHead } from '../../io/input-file.ts';
import type { Snapshot } from '../../models/snapshot.ts';
import type { Input } from '../format.ts';
import { readJsonReport } from './json.ts';
import { profKind } from './recognise.ts';
import { readTextReport } from './text.ts';

const HEAD_BYTES = 4096;

const FACTS = { json: 'GHC profile (JSON)', text: 'GHC profile', sets: 'GHC retainer sets' };

export function open({ file }: Input): Snapshot {
  const kind = profKind(readHead(file, HEAD_BYTES), file) ?? 'text';
  return {
    dependencies: [],
    describe: () => ({ facts: [FACTS[kind]], warnings: [] }),
    readThreads: (onProgress) => (kind === 'json' ? readJsonReport(file, onProgress) : readTextReport(file)),
    close() {},
  };
}
