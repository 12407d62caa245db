import { readHead } from '../../io/input-file.ts';
import type { Snapshot } from '../../models/snapshot.ts';
import type { Format, Input } from '../format.ts';
import { readJsonReport } from './json.ts';
import { readTextReport } from './text.ts';

const HEAD_BYTES = 4096;

/** GHC gives three formats the one extension. */
const STARTS = {
  json: /^\s*\{\s*"(?:program|arguments)"[^]*"(?:arguments|rts_arguments|cost_centres)"\s*:/,
  text: /^.{0,80}Time and Allocation Profiling Report/m,
  sets: /^\s*Retainer (?:Profiling: \d|sets created)/,
};
const FACTS = { json: 'GHC profile (JSON)', text: 'GHC profile', sets: 'GHC retainer sets' };

function kindOf(head: Buffer): keyof typeof STARTS | undefined {
  const text = head.toString('latin1');
  return (['json', 'text', 'sets'] as const).find((kind) => STARTS[kind].test(text));
}

function open({ file }: Input): Snapshot {
  const kind = kindOf(readHead(file, HEAD_BYTES)) ?? 'text';
  return {
    dependencies: [],
    describe: () => ({ facts: [FACTS[kind]], warnings: [] }),
    readThreads: (onProgress) => (kind === 'json' ? readJsonReport(file, onProgress) : readTextReport(file)),
    close() {},
  };
}

export const ghcProf: Format = {
  id: 'prof',
  description: 'GHC profiles (.prof)',
  recognises: (head) => kindOf(head) !== undefined,
  open,
};
