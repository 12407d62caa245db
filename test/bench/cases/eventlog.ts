// From an eventlog of ten million events to its stored timeline, against ghc-events reading and sorting it.
// Making the log and that peer needs `ghc` with the ghc-events library, once.
import assert from 'node:assert/strict';
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { root } from '../../../bin/runtime.js';
import { openTrace } from '../../../main/engine/engine.ts';
import { ingest } from '../../../main/engine/ingest.ts';
import type { TraceQueries } from '../../../shared/contract.ts';
import { formatBytes } from '../../../shared/format.ts';
import { formatSeconds, INPUTS, medians, stillframe, timed, type Row } from '../harness.ts';

const input = 'chatter.eventlog';
/** The program writes a message for each. */
const REQUESTS = 1_500_000;
const QUERY_SECONDS = 0.1;
const PAGE = { offset: 0, limit: 100 };

function built(name: string, source: string, ...flags: string[]) {
  const program = join(INPUTS, name);
  if (!existsSync(program))
    execFileSync('ghc', ['-v0', '-O', ...flags, '-outputdir', `${program}.o`, source, '-o', program]);
  return program;
}

function madeLog() {
  const file = join(INPUTS, input);
  if (existsSync(file)) return file;
  mkdirSync(INPUTS, { recursive: true });
  const program = built(
    'chatter',
    join(root, '../shared/captures/eventlog/big/Chatter.hs'),
    '-threaded',
    '-rtsopts',
  );
  execFileSync(program, ['+RTS', '-l', `-ol${file}.partial`], { env: {} });
  renameSync(`${file}.partial`, file);
  return file;
}

function ghcEvents(program: string, file: string) {
  const child = spawn(program, [file], { stdio: ['ignore', 'pipe', 'inherit'] });
  return timed(child.pid!, async () =>
    Number((await Promise.all([text(child.stdout), once(child, 'exit')]))[0]),
  );
}

const middle = (trace: TraceQueries, share: number) => {
  const { duration } = trace.timeline();
  return { start: (duration * (1 - share)) / 2, end: (duration * (1 + share)) / 2, width: 2000 };
};

const QUERIES: Record<string, (trace: TraceQueries) => void> = {
  'A track, whole': (trace) =>
    assert.ok(trace.trackActivity({ ...middle(trace, 1), track: 0 }).shares.running[1000] > 0),
  'A track, a twentieth': (trace) =>
    assert.ok(trace.trackActivity({ ...middle(trace, 0.05), track: 0 }).shares.running.some(Boolean)),
  'Figures of a range': (trace) => assert.ok(trace.timelineFigures(middle(trace, 0.5)).pauses.count > 0),
  'A page of events': (trace) => assert.equal(trace.events({ ...PAGE, offset: 9e6 }).rows[0].event, 9e6),
  'Search for one message': (trace) =>
    assert.equal(trace.events({ ...PAGE, text: 'request 777777' }).total, 1),
  'Search that matches every message': (trace) =>
    assert.ok(trace.events({ ...PAGE, text: 'request' }).total >= REQUESTS),
  'Search for a kind': (trace) => assert.ok(trace.events({ ...PAGE, text: 'MVar' }).total >= REQUESTS),
  'Search for a thread': (trace) => assert.ok(trace.events({ ...PAGE, text: 'thread 5' }).total >= REQUESTS),
};

/** Each on a trace that has just been opened, so that nothing is cached. */
async function querySeconds(file: string) {
  const path = await ingest({ file }, { through: 'timeline' });
  const secondsOf = (query: (trace: TraceQueries) => void) => {
    const trace = openTrace(path, () => ({ folders: [], mappings: [], choices: {} }));
    const startedMs = performance.now();
    query(trace);
    const seconds = (performance.now() - startedMs) / 1000;
    trace.close();
    return seconds;
  };
  return Object.fromEntries(Object.entries(QUERIES).map(([name, query]) => [name, secondsOf(query)]));
}

export default async function eventlog(): Promise<Row[]> {
  const file = madeLog();
  const peerProgram = built('ghc-events-sort', join(import.meta.dirname, '../ghc-events-sort.hs'));
  const { seconds, bytes, peerSeconds, peerBytes, ...queries } = await medians(input, async () => {
    const own = await stillframe('timeline', file);
    const peer = await ghcEvents(peerProgram, file);
    assert.equal(own.answer.events, peer.answer);
    const figures = {
      seconds: own.seconds,
      bytes: own.totalBytes,
      peerSeconds: peer.seconds,
      peerBytes: peer.totalBytes,
    };
    return { ...figures, ...(await querySeconds(file)) };
  });
  const of = 'ghc-events';
  return [
    {
      input,
      measure: 'ghc-events reads and sorts',
      result: `${formatSeconds(peerSeconds)}, ${formatBytes(peerBytes)}`,
    },
    {
      input,
      measure: 'Open',
      result: formatSeconds(seconds),
      ratio: seconds / peerSeconds,
      of,
      target: 1 / 5,
    },
    {
      input,
      measure: 'Peak memory',
      result: formatBytes(bytes),
      ratio: bytes / peerBytes,
      of,
      target: 1 / 4,
    },
    ...Object.entries<number>(queries).map(([measure, own]) => ({
      input,
      measure,
      result: formatSeconds(own),
      ratio: own / QUERY_SECONDS,
      of: '100 ms',
      target: 1,
    })),
  ];
}
