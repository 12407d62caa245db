import type { TraceQueries, TreeRef } from '../../shared/contract.ts';

const FIRST = { offset: 0, limit: 12 };

function* aboutTrees(trace: TraceQueries, kind: object) {
  for (const bottomUp of [false, true])
    yield trace.flame({ tree: { ...kind, bottomUp } as TreeRef, focus: 0, minShare: 0.01, maxDepth: 50 });
}

/** What the views ask when they open. */
export function* answersOf(trace: TraceQueries): Generator<unknown> {
  const { hasHeap, hasTimeline, threadCount, heap } = trace.info();
  yield [threadCount, heap, trace.crash(), trace.findings(), trace.threadGroups(FIRST)];
  trace.modules();
  yield trace.search({ text: 'a', limit: 5 });
  for (const { thread } of trace.threads(FIRST).rows)
    yield [
      trace.frames({ thread, offset: 0, limit: 100 }),
      trace.foldedFrames({ thread, offset: 0, limit: 100 }),
      trace.wait(thread),
      hasHeap && trace.locals(thread),
    ];
  if (threadCount > 0) yield* aboutTrees(trace, { kind: 'stacks', filter: {} });
  for (const { profile, samples, total } of trace.profiles()) {
    yield [
      samples,
      total,
      trace.top({ ...FIRST, profile, sort: 'self' }),
      trace.activity({ profile, width: 20 }),
    ];
    yield* aboutTrees(trace, { kind: 'samples', profile });
    const tree = {
      kind: 'samples',
      bottomUp: false,
      profile,
      foldsInlined: true,
      hidesLibrary: true,
    } as const;
    const hot = trace.hotPath({ tree, focus: trace.trunk(tree).at(-1)!.node }).at(-1)?.subject;
    if (hot?.kind === 'frame') {
      const query = { profile, frame: hot.frame, limit: 4 };
      yield [trace.functionDetails(query), trace.hotInstructions(query)];
    }
  }
  if (hasHeap) {
    yield [trace.census({ ...FIRST, by: 'type', sort: 'bytes' }), trace.retainerSets(FIRST)];
    yield* aboutTrees(trace, { kind: 'retained' });
    for (const { object } of trace.objects(FIRST).rows) {
      yield trace.valuePart({ object, offset: 0, limit: 100 });
      yield [trace.object(object), trace.path({ object, fold: true })];
      yield [trace.fields({ ...FIRST, object }), trace.referrers({ ...FIRST, object })];
    }
  }
  if (hasTimeline) {
    const overview = trace.timeline();
    const window = { start: 0, end: overview.duration, width: 20 };
    const bands = trace.bands({ ...FIRST, sort: 'peak' }).rows.map(({ band }) => band);
    yield [overview, trace.timelineFigures(), trace.events(FIRST), trace.bandChart({ ...window, bands })];
    yield [trace.pauses(window), trace.markers(window)];
    for (const { track } of overview.tracks.slice(0, 4)) yield trace.trackActivity({ ...window, track });
    for (const { series } of overview.series.slice(0, 4)) yield trace.seriesPoints({ ...window, series });
  }
}
