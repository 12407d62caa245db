// The rows of each view, in the order of its columns in `SQL_VIEWS`.
import type { Named, Page, Range, TraceQueries } from '../../../shared/contract.ts';
import type { SqlView } from '../../../shared/sql.ts';
import { ROOT, targetOf } from '../../models/heap.ts';
import { NO_STACK } from '../../models/stacks.ts';
import { edgeText, isWeakEdge } from '../queries/edges.ts';
import { idOf } from '../queries/objects.ts';
import type { TraceData } from '../trace-data.ts';

type Value = string | number | bigint | null;
export type RowMaker = () => Generator<Value[]>;

const PAGE_ROWS = 10_000;

/** SQLite takes any JavaScript number for a REAL. */
const figure = (value: number | boolean | null | undefined): Value =>
  value === null || value === undefined
    ? null
    : Number.isInteger(Number(value))
      ? BigInt(value)
      : Number(value);
const stackOf = (stack: number): Value => (stack === NO_STACK ? null : BigInt(stack));
const named = ({ name, module, location }: Named): Value[] => [
  name,
  module,
  location?.file ?? null,
  figure(location?.line),
];

function* everyRow<Row>(page: (range: Range) => Page<Row>): Generator<Row> {
  for (let offset = 0, total = 1; offset < total; offset += PAGE_ROWS) {
    const found = page({ offset, limit: PAGE_ROWS });
    total = found.total;
    yield* found.rows;
  }
}

function heapViews(
  data: TraceData,
  queries: TraceQueries,
): Record<'objects' | 'roots' | 'edges' | 'types', RowMaker> {
  function* objects(counted: boolean): Generator<Value[]> {
    const sites = data.rows('sites');
    if (sites.length === 0) return;
    const texts = sites.map((site) => (site.counted === counted ? [site.type, ...named(site)] : null));
    const [count, { hasDominators }] = [data.file.length('site'), data];
    for (let object = 0; object < count; object++) {
      const own = texts[data.cell('site', object)];
      if (!own) continue;
      const retained = hasDominators ? BigInt(data.cell('retained', object)) : null;
      const dominator = hasDominators && object !== ROOT ? BigInt(data.cell('dominator', object)) : null;
      const size = BigInt(data.cell('size', object));
      yield [
        BigInt(object),
        idOf(data, object),
        own[0],
        own[1],
        own[2],
        own[3],
        own[4],
        size,
        retained,
        dominator,
      ];
    }
  }
  return {
    objects: () => objects(true),
    roots: () => objects(false),
    *edges() {
      const count = data.rows('sites').length > 0 ? data.file.length('site') : 0;
      for (let source = 0, edge = 0; source < count; source++) {
        for (const end = data.cell('firstEdge', source + 1); edge < end; edge++) {
          const target = targetOf(data.cell('edgeTarget', edge));
          yield [BigInt(source), BigInt(target), edgeText(data, edge), isWeakEdge(data, edge) ? 1n : 0n];
        }
      }
    },
    *types() {
      for (const row of everyRow((range) => queries.census({ ...range, by: 'type', sort: 'bytes' })))
        yield [row.fullName, ...named(row), figure(row.count), figure(row.bytes), figure(row.retained)];
    },
  };
}

function stackViews(
  data: TraceData,
  queries: TraceQueries,
): Record<'threads' | 'frames' | 'stacks' | 'samples' | 'functions', RowMaker> {
  return {
    *threads() {
      for (const [thread, { kind, id, label, state, crashed, depth, stack }] of data
        .rows('threads')
        .entries())
        yield [
          figure(thread),
          kind,
          id,
          label,
          state,
          figure(crashed),
          figure(depth),
          stackOf(stack),
          figure(queries.thread(thread).object),
        ];
    },
    *frames() {
      for (const [number, frame] of data.rows('frames').entries())
        yield [
          figure(number),
          frame.kind,
          frame.function,
          ...named(frame),
          frame.address,
          figure(frame.inlined),
        ];
    },
    *stacks() {
      const { parent, frame, repeat } = data.stacks();
      for (let stack = 0; stack < parent.length; stack++)
        yield [BigInt(stack), stackOf(parent[stack]), BigInt(frame[stack]), BigInt(repeat[stack])];
    },
    *samples() {
      const [profiles, threads] = [data.rows('profiles'), data.rows('sampledThreads')];
      let sample = 0n;
      for (const { profile, thread, time, weight, stack } of everyRow((range) => queries.samples(range)))
        yield [
          sample++,
          profiles[profile].name,
          threads[thread].id,
          threads[thread].label,
          figure(time),
          figure(weight),
          stackOf(stack),
        ];
    },
    *functions() {
      for (const { profile, name } of queries.profiles())
        for (const row of everyRow((range) => queries.top({ ...range, profile, sort: 'self' })))
          yield [figure(row.frame), name, ...named(row), figure(row.self), figure(row.total)];
    },
  };
}

function timelineViews(data: TraceData, queries: TraceQueries): Record<'events' | 'bands', RowMaker> {
  return {
    *events() {
      if (data.rows('timeline').length === 0) return;
      const tracks = data.rows('tracks');
      for (const { event, time, name, track, thread, value, text } of everyRow((range) =>
        queries.events(range),
      ))
        yield [
          BigInt(event),
          figure(time),
          name,
          track === null ? null : tracks[track].name,
          thread?.id ?? null,
          figure(value),
          text,
        ];
    },
    *bands() {
      if (data.rows('bands').length === 0) return;
      for (const band of everyRow((range) => queries.bands({ ...range, sort: 'peak' })))
        yield [band.id, ...named(band), figure(band.peak), band.mean, band.growth];
    },
  };
}

export const viewRows = (data: TraceData, queries: TraceQueries): Record<SqlView, RowMaker> => ({
  ...heapViews(data, queries),
  ...stackViews(data, queries),
  ...timelineViews(data, queries),
});
