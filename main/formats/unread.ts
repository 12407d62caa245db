// Formats that people are likely to try and that Stillframe does not read, each with a way forward.
/* eslint-disable no-control-regex -- these are binary signatures */

const PPROF = 'Convert it with: pprof -proto -output=OUT.pb.gz BINARY FILE';
const SPEEDSCOPE = 'Open it in speedscope, and export it from there as a speedscope file.';
const UNPACK = 'Unpack it, and open the file inside.';
const collapse = (script: string): string =>
  `Convert it with FlameGraph’s script: ${script} FILE > OUT.folded`;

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
  [
    /^\s*(?:Sampl.*\s+)*Analysis of sampling .* every \d+ /,
    'a report of macOS’s sample',
    collapse('stackcollapse-sample.awk'),
  ],
  [
    /^\s*Date\/Time: [^]*^(?:Data Source: +Stackshots|Steps: +\d)/m,
    'a report of macOS’s spindump',
    'Record with samply, or with sample and FlameGraph’s stackcollapse-sample.awk.',
  ],
  [
    /^\s*(?:Weight|Running Time|Bytes Used)\b.*\t.*Symbol Names?\s*$/m,
    'a call tree copied from Instruments',
    SPEEDSCOPE,
  ],
  [
    /^\s*(?:<\?xml.*\?>\s*)?<trace-(?:query-result|toc)\b/,
    'an export of an Instruments trace by xctrace',
    'Convert its time-profile table with: inferno-collapse-xctrace FILE > OUT.folded',
  ],
  [
    /^(?:Attaching \d+ probes?\.\.\.|Attached \d+ probes?|@\w*\[.*\r?\n[ \t]+\S+\+\d+)/m,
    'the output of bpftrace',
    collapse('stackcollapse-bpftrace.pl'),
  ],
  [
    /^(?:dtrace: (?:description|script) '|CPU +ID +FUNCTION:NAME|[ \t]+[\w.+-]+`[^`\r\n]+\r?\n[ \t]+(?:[\w.+-]+`[^`\r\n]+|\d+)\r?$)/m,
    'the output of DTrace',
    collapse('stackcollapse.pl'),
  ],
  [
    /^\s*\{\s*(?:"version":\s*\d+,\s*)?(?:"type":\s*"(?:Inspector|GCDebugging)",\s*"nodes"|"nodes":\s*\[[\d,\s]*\],\s*"nodeClassNames")/,
    'a heap snapshot of Safari or Bun (JavaScriptCore)',
    'Import it in the Timelines tab of Safari’s Web Inspector. In Bun, take one with v8.writeHeapSnapshot().',
  ],
  [/^\s*\{\s*"version":\s*\d+,\s*"recording":\s*\{/, 'a timeline recording of Safari', SPEEDSCOPE],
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
  [/^(?:PK\x03\x04|[^]{257}ustar)/, 'an archive inside an archive', UNPACK],
  [/^7z\xbc\xaf\x27\x1c/, 'a 7z archive', UNPACK],
  [/^Rar!\x1a\x07/, 'a RAR archive', UNPACK],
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

function identify(head: Buffer): [what: string, advice: string] | null {
  const text = head.toString('latin1');
  const known = UNREAD.find(([start]) => start.test(text));
  if (known) return [known[1], known[2]];
  return isPacketList(head) ? ['a Perfetto trace', 'Convert it with: traceconv json FILE OUT.json'] : null;
}

const refusal = (what: string, advice: string): string =>
  `it is ${what}, which Stillframe does not read. ${advice}`;

/** Why the file is refused, if it is of such a format. */
export function refusalOf(head: Buffer): string | null {
  const found = identify(head);
  return found && refusal(...found);
}

/** The same for a folder or an archive, by the names of its files. */
export function refusalOfFolder(names: string[]): string | null {
  return names.some((name) => /(?:^|\/)form\.template$/.test(name))
    ? refusal('an Instruments trace', SPEEDSCOPE)
    : null;
}
