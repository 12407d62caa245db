// Times each query that a click on a heap can cause, one after another as a user would come to them.
import assert from 'node:assert/strict';
import type { HeapSubject, TraceQueries } from '../../shared/contract.ts';
import type { OpenRequest } from '../../shared/input/ingest.ts';
import { withTrace } from './engine.ts';
import { type Row, timeRow } from './rows.ts';

const CLICK_SECONDS = 0.1;
const PAGE = { offset: 0, limit: 100 };
const RETAINED = { kind: 'retained', bottomUp: false } as const;
const WHOLE_GRAPH = { focus: 0, from: 0, to: 1, minShare: 0.001, firstRow: 0, lastRow: 40 };

type Time = <Answer>(name: string, query: () => Answer) => Answer;

function askOverview(trace: TraceQueries, time: Time) {
  time('info', () => trace.info());
  time('findings', () => trace.findings());
  for (const tree of [RETAINED, { ...RETAINED, bottomUp: true }]) {
    const way = tree.bottomUp ? 'bottom-up' : 'top-down';
    time(`flameSlice ${way}`, () => trace.flameSlice({ tree, ...WHOLE_GRAPH }));
    time(`treeRows ${way}`, () => trace.treeRows({ tree, parent: 0, ...PAGE }));
    time(`searchTree ${way}`, () => trace.searchTree({ tree, text: 'e' }));
  }
  for (const by of ['type', 'source', 'module'] as const)
    time(`census by ${by}`, () => trace.census({ by, sort: 'retained', ...PAGE }));
  time('census by name', () => trace.census({ by: 'type', sort: 'name', ...PAGE }));
  time('retainerSets', () => trace.retainerSets(PAGE));
  time('search', () => trace.search({ text: 'e', limit: 20 }));
}

function askThreads(trace: TraceQueries, time: Time) {
  const { rows, total } = time('threads', () => trace.threads(PAGE));
  time('threadGroups', () => trace.threadGroups(PAGE));
  const tree = { kind: 'stacks', bottomUp: false, filter: {} } as const;
  time('flameSlice of stacks', () => trace.flameSlice({ tree, ...WHOLE_GRAPH }));
  if (total === 0) return;
  const { thread } = rows[rows.length >> 1];
  time('frames', () => trace.frames({ thread, ...PAGE }));
  time('locals', () => trace.locals(thread));
  time('wait', () => trace.wait(thread));
  time('reachers', () => trace.reachers(thread));
}

function askAbout(trace: TraceQueries, subject: HeapSubject, time: Time) {
  const { count } = time('describe', () => trace.describe(subject));
  const objects = time('objects', () => trace.objects({ subject, ...PAGE }));
  assert.equal(objects.total, count);
  const [{ object }] = time('nearest', () => trace.nearest({ subject, limit: 5 }));
  assert.ok(time('path', () => trace.path({ object, fold: true })).length > 0);
  const holders = time('retainers', () => trace.retainers({ subject, trail: [], ...PAGE })).rows;
  const above = holders.find(({ end }) => end === null);
  if (above) time('retainers, next level', () => trace.retainers({ subject, trail: [above.key], ...PAGE }));
  time('anchorOf and place', () => trace.place([trace.anchorOf(subject)]));
  return { holders, largest: objects.rows[0] };
}

function askAboutType(trace: TraceQueries, type: string, time: Time) {
  const [{ subject, count }] = time('findTypes', () => trace.findTypes(type));
  const { holders, largest } = askAbout(trace, subject, (name, query) => time(`${name} of a type`, query));
  const [last] = time('objects, last page', () =>
    trace.objects({ subject, offset: count - 1, limit: 100 }),
  ).rows;
  assert.ok(last.retained! <= largest.retained!);
  const { object } = last;
  assert.equal(
    time('findObject', () => trace.findObject(last.id)),
    object,
  );
  time('object', () => trace.object(largest.object));
  time('fields', () => trace.fields({ object: holders[0].object, ...PAGE }));
  assert.ok(time('referrers', () => trace.referrers({ object, ...PAGE })).total > 0);
  time('path of the last object', () => trace.path({ object, fold: true }));
  time('retainers of one object', () =>
    trace.retainers({ subject: { kind: 'object', object }, trail: [], ...PAGE }),
  );
  assert.equal(time('without', () => trace.without({ subject, ignore: [subject] })).stillAlive, 0);
  time('path with weak references', () => trace.path({ object, fold: true, weak: true }));
}

/** By query, in seconds. The input's analysis is completed first. `type` is one with many objects. */
export function heapQuerySeconds(request: OpenRequest, type: string): Promise<Record<string, number>> {
  const seconds: Record<string, number> = {};
  const time: Time = (name, query) => {
    const startedMs = performance.now();
    const answer = query();
    seconds[name] = (performance.now() - startedMs) / 1000;
    return answer;
  };
  return withTrace(request, (trace) => {
    askOverview(trace, time);
    askAboutType(trace, type, time);
    const groups = trace.flame({ tree: RETAINED, focus: 0, minShare: 0.01, maxDepth: 40 }).boxes;
    const { subject } = groups.reduce((most, box) => (box.count > most.count ? box : most));
    askAbout(trace, subject as HeapSubject, (name, query) => time(`${name} of a box`, query));
    const [set] = trace.retainerSets(PAGE).rows;
    askAbout(trace, set.subject, (name, query) => time(`${name} of a retainer set`, query));
    time('sharers', () => trace.sharers());
    askThreads(trace, time);
    time('sharePreview', () => trace.sharePreview({ withValues: false, withSource: false }));
    return seconds;
  });
}

/** Slower queries miss no target, since the window shows that it is working and can cancel them. */
export function queryRows(seconds: Record<string, number>): Row[] {
  const all = Object.entries(seconds).sort(([, a], [, b]) => b - a);
  const quick = all.filter(([, each]) => each < CLICK_SECONDS);
  return [
    { measure: 'Queries under 0.1 s', result: `${quick.length} of ${all.length}` },
    timeRow(`Slowest query: ${all[0][0]}`, all[0][1]),
  ];
}
