// The views that SQL sees. docs/sql.md describes them.
import type {
  Band,
  CensusRow,
  FunctionRow,
  MemoryPart,
  Named,
  Page,
  Range,
  Sample,
  TimelineEvent,
} from '../../../shared/contract.ts';
import { HEAP_AREAS } from '../../../shared/contract/memory.ts';
import { lazy } from '../../../shared/util/lazy.ts';
import { ROOT, targetOf } from '../../models/heap.ts';
import { NO_STACK } from '../../models/stacks.ts';
import type { Rows } from '../../store/schema.ts';
import { MEMORY_PART } from '../../store/tables/heap.ts';
import { count, oneOf } from '../../store/tables/fields.ts';
import { edgeText, isWeakEdge } from '../derived/edges.ts';
import { idOf } from '../queries/heap/objects.ts';
import {
  column,
  derived,
  field,
  fields,
  named,
  numberedView,
  textColumn,
  type View,
  view,
  type ViewColumn,
  type ViewSource,
} from './view.ts';

const PAGE_ROWS = 10_000;

const stackOf = (stack: number): number | null => (stack === NO_STACK ? null : stack);

function* everyRow<Row>(page: (range: Range) => Page<Row>): Generator<Row> {
  for (let offset = 0, total = 1; offset < total; offset += PAGE_ROWS) {
    const found = page({ offset, limit: PAGE_ROWS });
    total = found.total;
    yield* found.rows;
  }
}

const numberedRows =
  <Table extends keyof Rows>(table: Table) =>
  ({ data }: ViewSource): Iterable<[number, Rows[Table]]> =>
    data.rows(table).entries();

const ofSite = (columns: Record<string, ViewColumn<number>>): Record<string, ViewColumn<number>> =>
  Object.fromEntries(Object.entries(columns).map(([name, one]) => [name, { ...one, stored: ['site'] }]));

const objectsView = (counted: boolean): View =>
  numberedView(
    {
      count: ({ heap }) => heap.objectCount,
      has: (object, { heap }) => heap.siteOf(object).counted === counted,
      byObject: { dominator: (object, { heap }) => heap.dominatedBy(object) },
      byId: (id, { heap }) => heap.withId(id),
      groups: [['type'], ['name'], ['module'], ['file', 'line'], ['area']],
    },
    {
      object: column('site', (object) => object),
      id: textColumn('address', (object, { data }) => idOf(data, object)),
      ...ofSite({
        type: field('sites', 'typeFullName', (object, { heap }) => heap.siteOf(object).typeFullName),
        ...named<number>('sites', (object, { heap }) => heap.siteOf(object)),
      }),
      bytes: column('size', (object, { data }) => data.cell('size', object)),
      retained: column('retained', (object, { data, heap }) =>
        heap.hasDominators ? data.cell('retained', object) : null,
      ),
      dominator: column('dominator', (object, { data, heap }) =>
        heap.hasDominators && object !== ROOT ? data.cell('dominator', object) : null,
      ),
      ...ofSite({
        area: derived('census', oneOf(HEAP_AREAS), (object, { heap }) => heap.siteOf(object).area ?? 'heap'),
      }),
      value: {
        stage: 'dominators',
        privacy: 'value',
        isCostly: true,
        read: (object, { values }) => values?.of(object) ?? null,
      },
    },
    { key: 'object' },
  );

const heapViews = (): Record<string, View> => ({
  objects: objectsView(true),
  roots: objectsView(false),
  edges: numberedView(
    {
      count: ({ heap }) => heap.edgeCount,
      byObject: {
        source: (object, { heap }) => heap.edgesFrom(object),
        target: (object, { heap }) => heap.edgesTo(object),
      },
    },
    {
      source: column('firstEdge', (edge, { heap }) => heap.sourceOf(edge)),
      target: column('edgeTarget', (edge, { data }) => targetOf(data.cell('edgeTarget', edge))),
      label: {
        ...textColumn<number>('labelWords', (edge, { data }) => edgeText(data, edge)),
        stored: ['edgeLabel'],
      },
      weak: column('edgeTarget', (edge, { data }) => isWeakEdge(data, edge)),
    },
    { indexed: ['source', 'target'] },
  ),
  types: view<CensusRow>(
    ({ queries }) =>
      everyRow((range) => queries.census({ ...range, by: 'type', sort: 'bytes', areas: HEAP_AREAS })),
    {
      type: field('sites', 'typeFullName', ({ fullName }) => fullName),
      ...named<Named>('sites', (row) => row),
      count: field('siteTallies', 'count', (row) => row.count),
      bytes: field('siteTallies', 'bytes', ({ bytes }) => bytes),
      retained: field('classRetained', 'retained', ({ retained }) => retained),
      area: derived('census', oneOf(HEAP_AREAS), ({ area }) => area ?? 'heap'),
    },
  ),
  memory: view<MemoryPart>(({ queries }) => queries.info().memory?.rows ?? [], {
    kind: derived('census', MEMORY_PART.kind, ({ kind }) => kind),
    name: derived('census', MEMORY_PART.name, ({ name }) => name),
    bytes: derived('census', MEMORY_PART.bytes, ({ bytes }) => bytes),
    resident: derived('census', MEMORY_PART.resident, ({ resident }) => resident),
  }),
});

type Numbered<Table extends keyof Rows> = [number, Rows[Table]];

const stackViews = (): Record<string, View> => ({
  threads: view<Numbered<'threads'>>(
    numberedRows('threads'),
    {
      thread: derived('threads', count, ([thread]) => thread),
      ...fields(
        'threads',
        ([, row]: Numbered<'threads'>) => row,
        'kind',
        'id',
        'label',
        'state',
        'crashed',
        'depth',
      ),
      stack: field('threads', 'stack', ([, { stack }]) => stackOf(stack)),
      object: column('threadObject', ([thread], { queries }) => queries.thread(thread).object),
    },
    { key: 'thread' },
  ),
  frames: view<Numbered<'frames'>>(
    numberedRows('frames'),
    {
      frame: derived('threads', count, ([frame]) => frame),
      ...fields('frames', ([, row]: Numbered<'frames'>) => row, 'kind', 'function'),
      ...named('frames', ([, row]: Numbered<'frames'>) => row),
      ...fields('frames', ([, row]: Numbered<'frames'>) => row, 'address', 'inlined'),
    },
    { key: 'frame' },
  ),
  stacks: view<number>(
    ({ data }) => data.column('stackParent').keys(),
    {
      stack: column('stackParent', (stack) => stack),
      parent: column('stackParent', (stack, { data }) => stackOf(data.column('stackParent')[stack])),
      frame: column('stackFrame', (stack, { data }) => data.column('stackFrame')[stack]),
      repeat: column('stackRepeat', (stack, { data }) => data.column('stackRepeat')[stack]),
    },
    { key: 'stack' },
  ),
  samples: view<{ sample: number; row: Sample }>(
    ({ queries }) => everyRow((range) => queries.samples(range)).map((row, sample) => ({ sample, row })),
    {
      sample: column('sampleStack', ({ sample }) => sample),
      profile: field('profiles', 'name', ({ row }, { data }) => data.rows('profiles')[row.profile].name),
      thread_id: field(
        'sampledThreads',
        'id',
        ({ row }, { data }) => data.rows('sampledThreads')[row.thread].id,
      ),
      thread_label: field(
        'sampledThreads',
        'label',
        ({ row }, { data }) => data.rows('sampledThreads')[row.thread].label,
      ),
      time: column('sampleTime', ({ row }) => row.time),
      weight: column('sampleWeight', ({ row }) => row.weight),
      stack: column('sampleStack', ({ row }) => stackOf(row.stack)),
    },
    { key: 'sample' },
  ),
  functions: view<{ profile: string; row: FunctionRow }>(
    ({ queries }) =>
      queries
        .profiles()
        .values()
        .flatMap(({ profile, name }) =>
          everyRow((range) => queries.top({ ...range, profile, sort: 'self' })).map((row) => ({
            profile: name,
            row,
          })),
        ),
    {
      frame: derived('threads', count, ({ row }) => row.frame),
      profile: field('profiles', 'name', ({ profile }) => profile),
      ...named<{ row: Named }>('frames', ({ row }) => row),
      self: column('sampleWeight', ({ row }) => row.self),
      total: column('sampleWeight', ({ row }) => row.total),
    },
  ),
});

const timelineViews = (): Record<string, View> => ({
  events: view<TimelineEvent>(
    ({ data, queries }) =>
      data.rows('timeline').length === 0 ? [] : everyRow((range) => queries.events(range)),
    {
      event: column('eventTime', ({ event }) => event),
      time: column('eventTime', ({ time }) => time),
      kind: field('eventKinds', 'name', ({ name }) => name),
      track: field('tracks', 'name', ({ track }, { data }) =>
        track === null ? null : data.rows('tracks')[track].name,
      ),
      thread_id: textColumn('eventThread', ({ thread }) => thread?.id ?? null),
      value: column('eventValue', ({ value }) => value),
      text: textColumn('timelineTextWords', ({ text }) => text),
    },
    { key: 'event' },
  ),
  bands: view<Band>(
    ({ data, queries }) =>
      data.rows('bands').length === 0 ? [] : everyRow((range) => queries.bands({ ...range, sort: 'peak' })),
    {
      id: field('bands', 'id', ({ id }) => id),
      ...named<Named>('bands', (band) => band),
      peak: column('valueBytes', ({ peak }) => peak),
      // These two stay REAL where they happen to be whole.
      mean: { ...column('valueBytes', () => null), read: ({ mean }) => mean },
      growth: { ...column('valueBytes', () => null), read: ({ growth }) => growth },
    },
  ),
});

export const sqlViews = lazy((): Record<string, View> => ({
  ...heapViews(),
  ...stackViews(),
  ...timelineViews(),
}));

/** The names of the columns, by view. */
export const sqlColumns = (): Record<string, string[]> =>
  Object.fromEntries(Object.entries(sqlViews()).map(([name, { columns }]) => [name, Object.keys(columns)]));

/** The views that a query may use. A name in a string or a comment counts too. */
export const viewsIn = (query: string): string[] =>
  Object.keys(sqlViews()).filter((name) => new RegExp(`\\b${name}\\b`, 'i').test(query));
