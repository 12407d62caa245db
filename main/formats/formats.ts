import { InputError } from '../../shared/input/problems.ts';
import { ET_CORE, isElf } from '../debuginfo/elf.ts';
import { type ByteSource, readHead } from '../io/input-file.ts';
import { isPortableHead } from '../store/portable/layout.ts';
import { isCollapsed, isPlainlyCollapsed } from './collapsed/recognise.ts';
import { opensProfile } from './common/profile/format.ts';
import { jsonKind } from './common/profile/json-kind.ts';
import { isEventlog } from './eventlog/header.ts';
import type { Format } from './format.ts';
import { isSnapshot } from './ghc-debug/records.ts';
import { isHprof } from './hprof/records.ts';
import { isPerfScript } from './perf-script/recognise.ts';
import { isPprof } from './pprof/wire.ts';
import { profKind } from './prof/recognise.ts';
import { isAndroid } from './thread-dump/java/android-syntax.ts';
import { isThreadDump } from './thread-dump/recognise.ts';
import { refusalOf } from './unread.ts';
import { isHeapSnapshot } from './v8-heap/header.ts';

const startsLike =
  (start: RegExp): Format['recognises'] =>
  (head) =>
    start.test(head.toString('latin1'));
const isJson =
  (kind: ReturnType<typeof jsonKind>): Format['recognises'] =>
  (_, file) =>
    jsonKind(file) === kind;

const PROCESS_FORMATS: Format[] = [
  {
    id: 'elf-core',
    description: 'Linux core dumps',
    recognises: isElf,
    load: async () =>
      (await import('./common/process/open-process.ts')).opensProcess(
        (await import('./elf-core/core-file.ts')).readCoreFile,
      ),
  },
  {
    id: 'minidump',
    description: 'minidumps',
    recognises: startsLike(/^MDMP/),
    load: async () =>
      (await import('./common/process/open-process.ts')).opensProcess(
        (await import('./minidump/minidump.ts')).readMinidump,
      ),
  },
];

const SIGNED_FORMATS: Format[] = [
  ...PROCESS_FORMATS,
  {
    id: 'perf-data',
    description: 'perf.data recordings',
    recognises: startsLike(/^(?:PERFILE2|2ELIFREP)/),
    load: async () => (await import('./perf/open.ts')).open,
  },
  {
    id: 'ghc-debug',
    description: 'ghc-debug snapshots',
    recognises: isSnapshot,
    load: async () => (await import('./ghc-debug/open.ts')).open,
  },
  // Before the other JSON formats, which would look through all of it for their keys.
  {
    id: 'v8-heap',
    description: 'V8 heap snapshots',
    recognises: isHeapSnapshot,
    takesSourceMaps: true,
    load: async () => (await import('./v8-heap/open.ts')).open,
  },
  {
    id: 'eventlog',
    description: 'GHC eventlogs',
    recognises: isEventlog,
    load: async () => (await import('./eventlog/open.ts')).open,
  },
  {
    id: 'hp',
    description: 'GHC heap profiles (.hp)',
    recognises: startsLike(/^\s*JOB\s+"/),
    load: async () => (await import('./hp/open.ts')).open,
  },
  {
    id: 'prof',
    description: 'GHC profiles (.prof)',
    recognises: (head, file) => profKind(head, file) !== undefined,
    load: async () => (await import('./prof/open.ts')).open,
  },
  {
    id: 'hprof',
    description: 'Java heap dumps (HPROF)',
    recognises: isHprof,
    load: async () => (await import('./hprof/open.ts')).open,
  },
  {
    id: 'jfr',
    description: 'Java flight recordings (JFR)',
    recognises: startsLike(/^FLR\0/),
    load: async () => (await import('./jfr/open.ts')).open,
  },
  {
    id: 'art-trace',
    description: 'Android method traces',
    recognises: startsLike(/^(?:\*version\r?\n|SLOW[^]\0)/),
    load: async () => (await import('./art-trace/open.ts')).open,
  },
  {
    id: 'stillframe',
    description: 'its own shared traces',
    recognises: isPortableHead,
    load: async () => (await import('./stillframe/open.ts')).open,
  },
  {
    id: 'cpuprofile',
    description: 'V8 CPU profiles',
    recognises: isJson('cpuprofile'),
    takesSourceMaps: true,
    load: async () => opensProfile('V8 CPU profile', (await import('./v8-profile/read.ts')).readCpuProfile),
  },
  {
    id: 'heapprofile',
    description: 'V8 heap profiles',
    recognises: isJson('heapprofile'),
    takesSourceMaps: true,
    load: async () =>
      opensProfile('V8 sampling heap profile', (await import('./v8-profile/read.ts')).readHeapProfile),
  },
  {
    id: 'trace-events',
    description: 'Chrome traces',
    recognises: isJson('trace-events'),
    takesSourceMaps: true,
    load: async () => (await import('./trace-events/open.ts')).open,
  },
  {
    id: 'firefox',
    description: 'Firefox Profiler’s profiles',
    recognises: isJson('firefox'),
    load: async () => (await import('./firefox/open.ts')).open,
  },
  {
    id: 'speedscope',
    description: 'speedscope files',
    recognises: isJson('speedscope'),
    load: async () =>
      opensProfile('speedscope profile', (await import('./speedscope/read.ts')).readSpeedscope),
  },
  {
    id: 'pprof',
    description: 'pprof profiles',
    recognises: isPprof,
    load: async () => opensProfile('pprof profile', (await import('./pprof/read.ts')).readPprof),
  },
];

const COLLAPSED: Format = {
  id: 'collapsed',
  description: 'collapsed stacks',
  recognises: isCollapsed,
  load: async () => opensProfile('Collapsed stacks', (await import('./collapsed/read.ts')).readCollapsed),
};

/** These have no signature and go by their looks, so the formats that are refused by name are ruled out first. */
const LOOSE_FORMATS: Format[] = [
  {
    id: 'perf-script',
    description: 'the text of perf script',
    recognises: isPerfScript,
    load: async () => (await import('./perf-script/open.ts')).open,
  },
  {
    id: 'thread-dump',
    description: 'thread dumps of Java, Go and Python',
    recognises: isThreadDump,
    load: async () => (await import('./thread-dump/open.ts')).open,
  },
  {
    id: 'anr',
    description: 'Android thread dumps',
    recognises: isAndroid,
    load: async () => (await import('./thread-dump/open.ts')).openAndroid,
  },
  COLLAPSED,
];

export const FORMATS = [...SIGNED_FORMATS, ...LOOSE_FORMATS];

const HEAD_BYTES = 4096;

const ELF_TYPE_AT = 16;

/** That of a core or minidump. Undefined for any other file, be it a program or a library. */
export function processFormatOf(file: ByteSource): Format | undefined {
  const head = readHead(file, HEAD_BYTES);
  // Which of the type's two bytes holds it depends on the byte order.
  if (isElf(head) && !head.subarray(ELF_TYPE_AT, ELF_TYPE_AT + 2).includes(ET_CORE)) return undefined;
  return PROCESS_FORMATS.find((format) => format.recognises(head, file));
}

/** Goes by content alone, never by the file's name. */
export function formatOf(file: ByteSource): Format {
  if (file.size === 0) throw new InputError('the file is empty.');
  if (isPlainlyCollapsed(file)) return COLLAPSED;
  const head = readHead(file, HEAD_BYTES);
  const recognises = (candidate: Format): boolean => candidate.recognises(head, file);
  const signed = SIGNED_FORMATS.find(recognises);
  if (signed) return signed;
  const refusal = refusalOf(head);
  if (refusal) throw new InputError(refusal);
  const format = LOOSE_FORMATS.find(recognises);
  if (format) return format;
  const known = new Intl.ListFormat('en-GB').format(FORMATS.map(({ description }) => description));
  throw new InputError(`it is not a snapshot that Stillframe knows. Stillframe opens ${known}.`);
}
