import { InputError } from '../../shared/problems.ts';
import { type ByteSource, readHead } from '../io/input-file.ts';
import { anr } from './anr/index.ts';
import { artTrace } from './art-trace/index.ts';
import { elfCore } from './elf-core/index.ts';
import type { Format } from './format.ts';
import { ghcDebug } from './ghc-debug/index.ts';
import { hprof } from './hprof/index.ts';
import { minidump } from './minidump/index.ts';
import { v8Heap } from './v8-heap/index.ts';

const FORMATS: Format[] = [elfCore, minidump, ghcDebug, v8Heap, hprof, artTrace, anr];

const HEAD_BYTES = 4096;

/** Goes by content alone, never by the file's name. */
export function formatOf(file: ByteSource): Format {
  if (file.size === 0) throw new InputError('the file is empty.');
  const head = readHead(file, HEAD_BYTES);
  const format = FORMATS.find((candidate) => candidate.recognises(head));
  if (format) return format;
  const known = new Intl.ListFormat('en-GB').format(FORMATS.map(({ description }) => description));
  throw new InputError(`it is not a snapshot that Stillframe knows. Stillframe opens ${known}.`);
}
