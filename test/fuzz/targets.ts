// What is fuzzed: a capture for each parser, with the files that it needs beside it.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync, gzipSync, zstdCompressSync } from 'node:zlib';
import { loadLzma } from '../../main/io/lzma.ts';
import { lazy } from '../../shared/util/lazy.ts';
import { tarOf, zipOf } from '../fixtures/archives.ts';
import { ghcFixture } from '../fixtures/ghc.ts';
import { HprofWriter } from '../fixtures/hprof/writer.ts';
import { unpacked, unpackedJson } from '../fixtures/unpacked.ts';
import { snapshotOf } from '../fixtures/v8/writer.ts';
import * as art from '../main/formats/art-trace/write.ts';
import { LINUX, minidumpOf } from '../main/formats/minidump/write.ts';
import { pythonWith } from '../main/runtimes/cpython/synthetic.ts';
import { forge } from './forge.ts';
import { type Mutation, overwrite, type Region, reshape, reword, splice, truncate } from './mutations.ts';
import { compressIpe, nodeSnapshot, pythonCore, segmentsOf } from './seeds.ts';

export interface Target {
  /** `input` is opened, with `exe` as its executable. */
  files(): Record<string, Buffer>;
  /** The file that is damaged, if it is not `input`. */
  victim?: string;
  mutations: Mutation[];
  /** Where the damage goes, if not wherever the file is read. */
  regions?(): Region[];
  /** Text in the answers for the undamaged files, which proves that they reach their parser. */
  shows?: string;
  /** Its share of the runs. Large captures have less. */
  share?: number;
  /** The format marks no end, so a cut at this place cannot be noticed. */
  mayEnd?(cut: Buffer): boolean;
}

const BINARY = [overwrite, overwrite, overwrite, overwrite, splice, truncate];
const TEXT = [reword, reword, reword, overwrite, splice, truncate];
const JSON_TEXT = [reshape, reshape, reshape, reshape, ...TEXT];
/** A thread dump that marks no end, and may be pasted without its last line break. */
const ENDLESS = { mayEnd: () => true };
const LARGE = { share: 0.15 };

const stored = (name: string) => readFileSync(join(import.meta.dirname, '../fixtures', name));
const alone = (mutations: Mutation[], input: () => Buffer, rest = {}): Target => ({
  files: () => ({ input: input() }),
  mutations,
  ...rest,
});
const capture = (mutations: Mutation[], name: string, rest = {}) =>
  alone(mutations, () => unpacked(name), rest);

/** Two targets: the dump, and the file `other` that goes with it. */
const pair = (name: string, files: Target['files'], other = 'exe', rest = {}): Record<string, Target> => ({
  [name]: { files, mutations: BINARY, ...rest },
  [`${name}-${other}`]: { files, mutations: BINARY, victim: other, ...rest },
});
const core =
  (name: string, exe = name) =>
  () => ({ input: unpacked(`${name}.core`), exe: unpacked(exe) });
const haskell = (name: string) => () => {
  const { file, exe } = ghcFixture(name).request;
  return { input: readFileSync(file), exe: readFileSync(exe) };
};
const perf = (name: string) => () => ({
  input: unpacked(`perf/${name}.data`),
  ...Object.fromEntries(['load', 'second', 'kallsyms'].map((file) => [file, unpacked(`perf/${file}`)])),
});

function smallHprof(): Buffer {
  const writer = new HprofWriter(8);
  const id = (index: number) => 0x2000 + 0x100 * (index % 12);
  const pairs = Array.from({ length: 12 }, (_, at) =>
    writer.instance(id(at), 0x1000, [id(at + 1), id(at * 5)]),
  );
  return writer.file([
    Buffer.concat([writer.basics(), writer.classDump(0x1000, 'Pair', ['left', 'right'])]),
    Buffer.concat([writer.root(id(0)), ...pairs]),
  ]);
}

const packedIpe = lazy(() => {
  const files = haskell('faults/values')();
  return { files, regions: compressIpe(files.input) };
});

const python = (version: string): Target => ({
  files: () => pythonCore(version),
  regions: () =>
    segmentsOf(pythonCore(version).input).map(({ fileOffset, fileSize }) => [fileOffset, fileSize]),
  mutations: [overwrite],
  shows: 'orders.py',
});

const pythonHeap = lazy(() =>
  pythonWith(
    Array.from({ length: 40 }, (_, at) => ({
      refersTo: [at, (at * 7) % 40],
      isGlobal: at < 9,
      isOfC: at === 30,
    })),
  ),
);

const smallV8 = () => Buffer.from(JSON.stringify(snapshotOf(unpackedJson('v8/devtools')[7].nodes)));
const profile = () => unpacked('profiles/work.speedscope.json');

export const TARGETS: Record<string, Target> = {
  ...pair('core-eh', core('native/eh-handler', 'native/eh')),
  ...pair('core-dwarf', core('native/debug-fault', 'native/debug')),
  ...pair('core-no-tables', core('no-tables/gcc-O2')),
  ...pair('core-aarch64', core('no-tables/aarch64-clang-O2')),
  ...pair('core-typed-c', core('typed/registry'), 'exe', { ...LARGE, shows: 'order_t' }),
  ...pair('core-typed-cxx', core('typed/shop-clang'), 'exe', { ...LARGE, shows: 'shop::Receipt' }),
  ...pair('core-typed-rust', core('typed/depot'), 'exe', { ...LARGE, shows: 'depot::Session' }),
  ...pair('core-malloc', core('malloc/pools'), 'exe', LARGE),
  // Its executable holds a dex file.
  ...pair('core-art', core('shadow/art-14')),
  ...pair('core-go', core('go/threads'), 'exe', { ...LARGE, shows: 'main.transfer' }),
  ...pair('core-llvm', core('shadow/roots')),
  ...pair('core-ghc', haskell('faults/values'), 'exe', LARGE),
  ...pair('core-ghc-ipe', haskell('zoo'), 'exe', LARGE),
  'core-ghc-packed-ipe': {
    files: () => packedIpe().files,
    regions: () => packedIpe().regions,
    mutations: [overwrite],
    shows: 'Values.hs',
    ...LARGE,
  },
  ...Object.fromEntries(
    ['3.11', '3.12', '3.13', '3.14'].map((version) => [`core-python-${version}`, python(version)]),
  ),
  'core-python-heap': {
    files: () => pythonHeap().files,
    regions: () => [[segmentsOf(pythonHeap().files.input)[0].fileOffset, pythonHeap().bytes]],
    mutations: [overwrite],
    shows: 'sys.Node',
  },
  ...pair('perf-dwarf', perf('dwarf'), 'load'),
  ...Object.fromEntries(
    ['events', 'group', 'packed2'].map((name) => [`perf-${name}`, { files: perf(name), mutations: BINARY }]),
  ),
  'perf-piped': { files: perf('piped'), mutations: BINARY },
  'perf-kallsyms': { files: perf('fp'), mutations: [reword, splice], victim: 'kallsyms' },
  minidump: {
    files: () => ({
      input: minidumpOf(unpacked('native/fp-fault.core'), LINUX, 11),
      exe: unpacked('native/fp'),
    }),
    mutations: BINARY,
  },
  'ghc-debug': capture(BINARY, 'ghc-debug/blocked-threads/blocked-threads.snapshot', LARGE),
  'ghc-debug-profiled': capture(BINARY, 'ghc-debug/stm-cache-profiled/stm-cache-profiled.snapshot', LARGE),
  'eventlog-cost-centres': capture(BINARY, 'eventlog/cost-centres.eventlog'),
  'eventlog-threads': capture(BINARY, 'eventlog/threads.eventlog', LARGE),
  'eventlog-info-tables': capture(BINARY, 'eventlog/info-tables.eventlog', LARGE),
  hp: capture(TEXT, 'eventlog/cost-centres.hp', {
    mayEnd: (cut: Buffer) => /END_SAMPLE [\d.]+\s*$/.test(cut.toString()),
  }),
  prof: capture(TEXT, 'eventlog/cost-centres.prof'),
  'prof-json': capture(JSON_TEXT, 'eventlog/json.prof'),
  hprof: alone(BINARY, smallHprof),
  'hprof-real': capture(BINARY, 'hprof/shop.hprof', LARGE),
  'v8-heap': alone(JSON_TEXT, smallV8),
  'v8-heap-real': alone(JSON_TEXT, lazy(nodeSnapshot), LARGE),
  cpuprofile: capture(JSON_TEXT, 'profiles/work.cpuprofile'),
  heapprofile: capture(JSON_TEXT, 'profiles/work.heapprofile'),
  'trace-events': capture(JSON_TEXT, 'profiles/trace.json'),
  firefox: {
    files: () => ({ input: unpacked('perf/dwarf.samply.json'), load: unpacked('perf/load') }),
    mutations: JSON_TEXT,
    shows: 'recurse',
  },
  'source-map': {
    files: () => ({
      input: unpacked('source-maps/webpack/cpuprofile'),
      'main.js': stored('source-maps/webpack/main.js'),
      'main.js.map': stored('source-maps/webpack/main.js.map'),
    }),
    victim: 'main.js.map',
    mutations: JSON_TEXT,
    shows: 'countStock',
  },
  speedscope: alone(JSON_TEXT, profile),
  pprof: alone(BINARY, () => gunzipSync(stored('profiles/cpu.pb.gz'))),
  'perf-script': capture(TEXT, 'profiles/lines.perf.txt', {
    mayEnd: (cut: Buffer) => /[\s\d):]$|^(.*\n){0,8}.*$/.test(cut.toString()),
  }),
  collapsed: alone(TEXT, () => stored('profiles/work.folded'), {
    mayEnd: (cut: Buffer) => / \d+\s*$/.test(cut.toString()),
  }),
  anr: alone(TEXT, () => stored('android/anr.txt')),
  jstack: capture(TEXT, 'thread-dumps/print-l-25.txt', { shows: 'mover-1' }),
  'java-threads-json': capture(JSON_TEXT, 'thread-dumps/virtual-25.json', { shows: 'mover-1' }),
  'go-traceback': capture(TEXT, 'thread-dumps/go-again.txt', { ...ENDLESS, shows: 'main.deliver' }),
  'go-goroutine-profile': capture(TEXT, 'thread-dumps/go-debug1.txt', { ...ENDLESS, shows: 'main.deliver' }),
  faulthandler: capture(TEXT, 'thread-dumps/python-segv.txt', { ...ENDLESS, shows: 'shop.py' }),
  'py-spy': capture(TEXT, 'thread-dumps/py-spy.txt', { ...ENDLESS, shows: 'shop.py' }),
  'py-spy-json': capture(JSON_TEXT, 'thread-dumps/py-spy.json', { shows: 'shop.py' }),
  jfr: capture(BINARY, 'jfr/ledger-21.jfr', { ...LARGE, shows: 'Ledger.digest' }),
  'art-trace': alone(BINARY, () => art.regular(art.EXAMPLE)),
  'art-trace-streamed': alone(BINARY, () => art.streamed(art.EXAMPLE)),
  'art-trace-packed': alone(BINARY, () => art.packed(art.EXAMPLE)),
  stillframe: alone(
    [forge, forge, forge, overwrite, truncate],
    () => stored('stillframe/version-1.stillframe'),
    LARGE,
  ),
  'stillframe-eventlog': alone([forge, forge, overwrite, truncate], () =>
    stored('stillframe/version-1-eventlog.stillframe'),
  ),
  zip: alone(BINARY, () => zipOf([{ name: 'a/profile', bytes: profile() }])),
  tar: alone(BINARY, () => tarOf([{ name: 'a/profile', bytes: profile() }])),
  gzip: alone(BINARY, () => gzipSync(profile())),
  zstd: alone(BINARY, () => zstdCompressSync(profile())),
  xz: alone(BINARY, () => loadLzma().xz.compressSync(profile())),
  // It has no checksum of its content, so that damage reaches the block decoder and beyond.
  lz4: alone(BINARY, () => stored('compression/profile.lz4')),
  'utf-16': alone(BINARY, () => Buffer.from(`\ufeff${profile()}`, 'utf16le')),
};
