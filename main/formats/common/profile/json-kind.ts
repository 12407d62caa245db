// Tells JSON formats apart by their top-level keys, which can come in any order and after any amount of metadata.
import { InputError } from '../../../../shared/input/problems.ts';
import { type ByteSource, readHead } from '../../../io/input-file.ts';
import type { Scanner } from '../../../io/json-scanner.ts';
import { scanJson } from './json.ts';

export type JsonKind = 'cpuprofile' | 'heapprofile' | 'trace-events' | 'speedscope' | 'ghc-prof' | 'firefox';

const PREVIEW_BYTES = 2 ** 16;
const MAX_KEYS = 256;

/** A key, how its value starts, and what that shows. The first to match decides. */
const MARKS: [key: string, value: RegExp, kind: JsonKind][] = [
  ['traceEvents', /^\[/, 'trace-events'],
  ['stackFrames', /^[[{]/, 'trace-events'],
  ['nodes', /^\[\s*\{[^]*"callFrame"/, 'cpuprofile'],
  ['timeDeltas', /^\[/, 'cpuprofile'],
  ['head', /"selfSize"/, 'heapprofile'],
  ['head', /"functionName"/, 'cpuprofile'],
  ['profile', /"callFrame"[^]*"selfSize"/, 'heapprofile'],
  ['profile', /"callFrame"/, 'cpuprofile'],
  ['profile', /^\{\s*"(libs|meta|threads|processes|pausedRanges)"/, 'firefox'],
  ['profile', /"(ticks|entries|alloc)"\s*:/, 'ghc-prof'],
  ['cost_centres', /^\[/, 'ghc-prof'],
  ['rts_arguments', /^\[/, 'ghc-prof'],
  ['meta', /"(preprocessedProfileVersion|stackwalk|processType)"/, 'firefox'],
  ['threads', /"(stackTable|frameTable|processType)"/, 'firefox'],
  ['$schema', /^"[^"]*speedscope/, 'speedscope'],
  ['shared', /^\{\s*"frames"/, 'speedscope'],
];

function kindOfObject(scanner: Scanner): JsonKind | null {
  for (const key of scanner.keys().take(MAX_KEYS)) {
    const mark = MARKS.find(([name, value]) => name === key && value.test(scanner.preview(PREVIEW_BYTES)));
    if (mark) return mark[2];
    scanner.skipValue();
  }
  return null;
}

function findKind(file: ByteSource): JsonKind | null {
  const head = readHead(file, PREVIEW_BYTES).toString('latin1').trimStart();
  if (/^\[\s*\{/.test(head)) return /"ph"\s*:\s*"/.test(head) ? 'trace-events' : null;
  let kind: JsonKind | null = null;
  try {
    if (head.startsWith('{')) scanJson(file, (scanner) => (kind = kindOfObject(scanner)));
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
  }
  return kind;
}

const kinds = new WeakMap<ByteSource, JsonKind | null>();

/** Every JSON format asks, and finding out can take a pass over the file. */
export function jsonKind(file: ByteSource): JsonKind | null {
  if (!kinds.has(file)) kinds.set(file, findKind(file));
  return kinds.get(file) ?? null;
}
