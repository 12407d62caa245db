import { InputError } from '../../shared/problems.ts';
import { type ByteSource, readHead } from '../io/input-file.ts';
import { anr } from './anr/index.ts';
import { artTrace } from './art-trace/index.ts';
import { collapsed } from './collapsed/index.ts';
import { elfCore } from './elf-core/index.ts';
import { eventlog } from './eventlog/index.ts';
import type { Format } from './format.ts';
import { ghcDebug } from './ghc-debug/index.ts';
import { heapProfile } from './hp/index.ts';
import { hprof } from './hprof/index.ts';
import { minidump } from './minidump/index.ts';
import { perfScript } from './perf-script/index.ts';
import { perfData } from './perf/index.ts';
import { pprof } from './pprof/index.ts';
import { ghcProf } from './prof/index.ts';
import { speedscope } from './speedscope/index.ts';
import { stillframe } from './stillframe/index.ts';
import { traceEvents } from './trace-events/index.ts';
import { refusalOf } from './unread.ts';
import { v8Heap } from './v8-heap/index.ts';
import { v8CpuProfile, v8HeapProfile } from './v8-profile/index.ts';

const FORMATS: Format[] = [
  elfCore,
  minidump,
  perfData,
  ghcDebug,
  eventlog,
  heapProfile,
  ghcProf,
  v8Heap,
  hprof,
  artTrace,
  stillframe,
  v8CpuProfile,
  v8HeapProfile,
  traceEvents,
  speedscope,
  pprof,
];
/** These have no signature and go by their looks, so the formats that are refused by name are ruled out first. */
const LOOSE_FORMATS: Format[] = [perfScript, anr, collapsed];

const HEAD_BYTES = 4096;

/** Goes by content alone, never by the file's name. */
export function formatOf(file: ByteSource): Format {
  if (file.size === 0) throw new InputError('the file is empty.');
  const head = readHead(file, HEAD_BYTES);
  const recognises = (candidate: Format): boolean => candidate.recognises(head, file);
  const signed = FORMATS.find(recognises);
  if (signed) return signed;
  const refusal = refusalOf(head, file);
  if (refusal) throw new InputError(refusal);
  const format = LOOSE_FORMATS.find(recognises);
  if (format) return format;
  const known = new Intl.ListFormat('en-GB').format(
    [...FORMATS, ...LOOSE_FORMATS].map(({ description }) => description),
  );
  throw new InputError(`it is not a snapshot that Stillframe knows. Stillframe opens ${known}.`);
}
