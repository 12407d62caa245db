// Where the user is in a trace, as plain JSON. It goes by names and times, never by the numbers of rows,
// so that it means the same after a new analysis and on another machine.
import { z } from 'zod';
import { HEAP_AREAS } from '../../shared/contract/memory.ts';

// The page's policy forbids the code that zod would otherwise generate.
z.config({ jitless: true });

const share = z.number().min(0).max(1);

/** From below the root: the `id` of each node on the way. */
const path = z.array(z.string());

const graph = z.object({
  bottomUp: z.boolean().default(false),
  /** Null for the graph's own default. */
  colouring: z.enum(['kind', 'module', 'name', 'change']).nullable().default(null),
  search: z.string().default(''),
  /** The box that the graph starts from. */
  zoom: path.default([]),
  /** Without a zoom, a graph of samples starts below the calls that nearly all share, unless this is set. */
  showsTrunk: z.boolean().default(false),
  /** The part of that box's width that is in view. */
  viewport: z
    .object({ from: share, to: share })
    .refine(({ from, to }) => from < to)
    .default({ from: 0, to: 1 }),
  /** How many rows are above the top of the view. Null to go by the selection. */
  scrolledRows: z.number().min(0).nullable().default(null),
  selected: path.nullable().default(null),
});

const namedFunction = z.object({ name: z.string(), id: z.string().optional() });

const transform = namedFunction.extend({
  kind: z.enum(['focus', 'callers', 'merge', 'drop', 'collapse-recursion', 'collapse-module']),
});

const profile = z.object({
  mode: z.enum(['heaviest', 'time', 'functions']).default('heaviest'),
  /** A profile's name. Null for the main one. */
  metric: z.string().nullable().default(null),
  /** Each as `sampledThreadKey` gives it. Empty for all. */
  threads: z.array(z.string()).default([]),
  transforms: z.array(transform).default([]),
  foldsInlined: z.boolean().default(false),
  hidesLibrary: z.boolean().default(false),
  /** Of the table of functions. */
  filter: z.string().default(''),
  sort: z.enum(['self', 'total', 'name']).default('self'),
  function: namedFunction.required().nullable().default(null),
  /** In a comparison. */
  normalised: z.boolean().default(false),
});

const timeRange = z.object({ start: z.number(), end: z.number() }).refine(({ start, end }) => start <= end);

const timeline = z.object({
  /** The time in view. Null for the whole run. */
  zoom: timeRange.nullable().default(null),
  tab: z.enum(['bands', 'pauses', 'tracks', 'events']).default('bands'),
  /** The selected band's `id`. */
  band: z.string().nullable().default(null),
  bandSort: z.enum(['peak', 'mean', 'growth', 'last', 'name']).default('peak'),
  bandSearch: z.string().default(''),
  /** These two are names. Null for all. */
  eventKind: z.string().nullable().default(null),
  eventTrack: z.string().nullable().default(null),
  eventSearch: z.string().default(''),
});

const GROUPINGS = ['type', 'source', 'module'] as const;
const GRAPHS = ['retained', 'merged', 'growth', 'changes', 'heaviest', 'time', 'callers', 'callees'] as const;

/** Every field has a default, so that a value saved before the field was added still restores. */
export const viewState = z.object({
  view: z
    .enum(['overview', 'timeline', 'profile', 'threads', 'memory', 'growth', 'modules', 'notes', 'sql'])
    .default('overview'),
  threadsMode: z.enum(['stacks', 'merged']).default('stacks'),
  memoryMode: z.enum(['retained', ...GROUPINGS, 'sets']).default('retained'),
  /** Whose objects the census lists. */
  memoryArea: z.enum(HEAP_AREAS).default('heap'),
  growthMode: z.enum(['tree', ...GROUPINGS, 'holder', 'new', 'function']).default('tree'),
  /** Empty for every state. */
  /** An interpreter's stacks have their native frames too. */
  withNative: z.boolean().default(false),
  threadState: z.string().default(''),
  threadText: z.string().default(''),
  /** The `threadId` of the thread whose stack was last on show. */
  thread: z.string().nullable().default(null),
  /** The path of the module that was last selected. */
  module: z.string().nullable().default(null),
  /** The selected time, in nanoseconds from the trace's origin. Null for all of it. */
  range: timeRange.nullable().default(null),
  timeline: timeline.prefault({}),
  /** Null for the first example. */
  sql: z.string().nullable().default(null),
  profile: profile.prefault({}),
  graphs: z.record(z.enum(GRAPHS), graph.prefault({})).prefault({} as Record<GraphName, never>),
});

/** The version tells it from any other JSON. */
export const savedView = viewState.extend({ version: z.literal(1) });

export type SavedView = z.infer<typeof savedView>;
export type ViewState = z.infer<typeof viewState>;
export type GraphName = (typeof GRAPHS)[number];
export type GraphState = z.infer<typeof graph>;
