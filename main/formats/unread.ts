// Formats that people are likely to try and that Stillframe does not read, each with a way forward.
/* eslint-disable no-control-regex -- these are binary signatures */
import type { ByteSource } from '../io/input-file.ts';
import { jsonKind } from './common/profile/json-kind.ts';

const PPROF = 'Convert it with: pprof -proto -output=OUT.pb.gz BINARY FILE';

/** How a file starts, as Latin-1; what it is; and what to do. */
const UNREAD: [start: RegExp, what: string, advice: string][] = [
  [
    /^(?:heap profile: |threadcreate profile: total |--- (?:contention|mutex|heapz|threadz|contentionz)\b)/,
    'a profile in pprof’s legacy text format',
    PPROF,
  ],
  // The words 0, 3 and 0, of either width and in either byte order.
  [
    /^(?:\0{4}|\0{7,8}|\0{15})\x03\0{4}/,
    'a CPU profile in pprof’s legacy binary format, as gperftools writes',
    PPROF,
  ],
  [
    /^go 1\.\d+ trace\0/,
    'a Go execution trace',
    'Take a profile from it with: go tool trace -pprof=sched FILE',
  ],
  [
    /^(?:Nettrace|\x14\0\0\0!FastSerialization)/,
    'a .NET trace',
    'Convert it with: dotnet-trace convert --format Speedscope FILE',
  ],
  [/^SIMPLEPERF/, 'a simpleperf report', 'Convert the recording with simpleperf’s pprof_proto_generator.py.'],
  [
    /^(?:# callgrind format|version: 1\r?\n(?:creator|pid|cmd): |events: \w)/,
    'a Callgrind profile',
    'Open it in KCachegrind.',
  ],
  [/^desc: .*\r?\ncmd: .*\r?\ntime_unit: /, 'a Massif profile', 'Read it with ms_print.'],
  [
    /^v [\da-f]+ \d+\r?\n[xX] /,
    'a heaptrack recording',
    'Convert it with: heaptrack_print -F OUT.folded FILE',
  ],
  [/^heap_v2\/\d/, 'a jemalloc heap profile', 'Convert it with: jeprof --collapsed BINARY FILE'],
  [/^memray\0/, 'a Memray capture', 'Read it with memray flamegraph.'],
  [/^gmon\x01?\0/, 'a gprof profile', 'Read it with gprof, or record with perf.'],
  [
    /^[{\xfb][)\xa9]\x03[z\xfa\xda]/,
    'a Python cProfile file',
    'It holds no stacks. Record with: py-spy record --format speedscope',
  ],
  [/^v8-version,\d/, 'a V8 tick log, as --prof writes', 'Record with node --cpu-prof.'],
  [/^(?:TRACE:\r?\n)?# tracer: /, 'ftrace or systrace text', 'Open it in Perfetto.'],
  [
    /^# (?:To display the perf\.data header|Total Lost Samples|Samples: )/m,
    'the text of perf report',
    'Open perf.data itself, or the output of perf script.',
  ],
  [
    /^\s*<(?:\?xml|!DOCTYPE|svg)[^]*(?:[Ff]lame ?[Gg]raph|inferno)/,
    'a drawing of a flame graph',
    'Open the profile or the collapsed stacks that it was drawn from.',
  ],
  [
    /^\s*(?:```\w*|\/\/.*|\/\*.*\*\/)\s*\n\s*(?:\{\s*"|\[\s*\{)/,
    'JSON behind a comment or a Markdown fence',
    'Leave only the JSON in the file.',
  ],
  [/^PK\x03\x04/, 'a zip archive', 'Unpack it, and open the file inside.'],
  [/^[^]{257}ustar/, 'a tar archive', 'Unpack it, and open the file inside.'],
  [/^BZh\d1AY&SY/, 'compressed with bzip2', 'Unpack it first.'],
  [/^version https:\/\/git-lfs/, 'a Git LFS pointer', 'Fetch the file itself with git lfs pull.'],
];

/** Perfetto's traces are a list of packets, each of them field 1 of a protocol buffer. */
function isPacketList(head: Buffer): boolean {
  let [at, packets] = [0, 0];
  for (; head[at] === 0x0a && at + 2 < head.length; packets++)
    at += head[at + 1] < 0x80 ? 2 + head[at + 1] : 3 + (head[at + 1] & 0x7f) + head[at + 2] * 0x80;
  return packets >= 2 && at + 2 >= head.length && head.some((byte) => byte <= 8);
}

function identify(head: Buffer, file: ByteSource): [what: string, advice: string] | null {
  const text = head.toString('latin1');
  const known = UNREAD.find(([start]) => start.test(text));
  if (known) return [known[1], known[2]];
  if (isPacketList(head)) return ['a Perfetto trace', 'Convert it with: traceconv json FILE OUT.json'];
  if (jsonKind(file) !== 'firefox') return null;
  return ['a Firefox Profiler profile, as Firefox and samply save', 'Open it in Firefox Profiler.'];
}

/** Why the file is refused, if it is of such a format. */
export function refusalOf(head: Buffer, file: ByteSource): string | null {
  const found = identify(head, file);
  return found && `it is ${found[0]}, which Stillframe does not read. ${found[1]}`;
}
