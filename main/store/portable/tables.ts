// Every table and field that a `.stillframe` file may have. What is not listed here cannot leave, and what
// does not fit is not read. Stored files must keep opening, so a field that is added needs a default.
import * as z from 'zod/mini';
import type {
  EventKind,
  Finding,
  Frame,
  LoadedModule,
  Named,
  Series,
  StackEnd,
  Thread,
  WeightUnit,
} from '../../../shared/contract.ts';
import { lazy } from '../../../shared/lazy.ts';
import {
  ANCHOR_KINDS,
  MAX_AUTHOR_CHARACTERS,
  MAX_NOTE_CHARACTERS,
  type Note,
} from '../../../shared/notes.ts';
import type { SharedOrigin, SharedSource, SharedTrace } from '../../models/shared-trace.ts';
import type { TimelineRows } from '../../models/timeline.ts';
import type { WaitKind } from '../../models/waits.ts';
import type { Rows } from '../schema.ts';
import type { ProfileRows } from '../tables/samples.ts';
import type { StackRows } from '../tables/stacks.ts';
import { MAX_FIGURE } from './layout.ts';

export interface PortableTrace extends SharedOrigin, Pick<SharedTrace, 'earlier' | 'notesVersion'> {
  /** Differs for each file, so that each has its own fingerprint. */
  id: string;
  facts: string[];
}

/** The models' tables, as the library has them. */
export interface ModelRows
  extends StackRows, ProfileRows, TimelineRows, Pick<Rows, 'heap' | 'sites' | 'waits' | 'warnings'> {}

export const MODEL_TABLES = [
  'warnings',
  'frames',
  'threads',
  'crashes',
  'modules',
  'profiles',
  'sampledThreads',
  'sampleEndings',
  'heap',
  'sites',
  'waits',
  'timeline',
  'tracks',
  'eventKinds',
  'series',
  'timelineThreads',
  'bands',
] as const satisfies (keyof ModelRows)[];

export interface PortableRows extends ModelRows {
  trace: PortableTrace;
  notes: Note;
  sources: SharedSource;
  findings: Finding;
}

type Schemas<Rows> = { [Name in keyof Rows]: z.ZodMiniType<Rows[Name]> };

/** It needs every value, so that a new one in a model does not compile until it is here too. */
const oneOf = <Value extends string>(all: Record<Value, 1>): z.ZodMiniType<Value> =>
  z.enum(Object.keys(all) as Value[]);

/** Of one object's header. Times any number of objects, it must stay a figure that the library can keep. */
const MAX_OVERHEAD = 1024;

/** Built on first use, since most runs open no such file. */
const parts = lazy(() => {
  const [text, flag, figure] = [z.string(), z.boolean(), z.number()];
  const count = z.int().check(z.minimum(0));
  const maybe = z.nullable(text);
  const place = { file: text, module: maybe, unit: maybe };
  const span = {
    span: maybe,
    line: z.int(),
    column: z.nullable(z.int()),
    endLine: z.int(),
    endColumn: z.nullable(z.int()),
  };
  const location = z.nullable(z.object({ ...place, ...span }));
  const category = oneOf<Named['category']>({
    root: 1,
    thread: 1,
    frame: 1,
    runtime: 1,
    data: 1,
    collection: 1,
    mutable: 1,
    thunk: 1,
    function: 1,
    bytes: 1,
    global: 1,
  });
  const end = oneOf<StackEnd>({
    complete: 1,
    'missing-module': 1,
    'no-rule': 1,
    unreadable: 1,
    guessed: 1,
    loop: 1,
    damaged: 1,
    truncated: 1,
    'not-recorded': 1,
  });
  return {
    text,
    flag,
    figure,
    count,
    maybe,
    place,
    location,
    named: { name: text, fullName: text, category, module: maybe, location, approximate: flag },
    ending: { end, cutReason: maybe },
    waitKind: oneOf<WaitKind>({ variable: 1, transaction: 1, thunk: 1, delivery: 1, monitor: 1 }),
    /** A remedy asks for files of the dump's, which its receiver has no use for. */
    noRemedy: z.null(),
  };
});

function stackSchemas(): Schemas<StackRows & ProfileRows> {
  const { text, flag, count, maybe, named, ending, waitKind, noRemedy } = parts();
  const lockWait = z.object({
    kind: waitKind,
    lock: z.object({ name: text, id: maybe }),
    holder: z.nullable(count),
  });
  const modules: z.ZodMiniType<LoadedModule> = z.object({
    name: text,
    path: text,
    isExecutable: flag,
    start: text,
    end: text,
    buildId: maybe,
    status: oneOf<LoadedModule['status']>({ found: 1, 'in-dump': 1, missing: 1, 'other-build': 1 }),
    file: maybe,
    debugFile: maybe,
    symbols: oneOf<LoadedModule['symbols']>({ full: 1, exported: 1, none: 1 }),
    lines: flag,
    unwindTables: z.array(text),
    problem: maybe,
    remedy: noRemedy,
    inStacks: flag,
  });
  return {
    frames: z.object({
      ...named,
      kind: oneOf<Frame['kind']>({ haskell: 1, java: 1, native: 1, profile: 1, shadow: 1 }),
      function: maybe,
      address: maybe,
      type: maybe,
      method: oneOf<Frame['method']>({
        registers: 1,
        tables: 1,
        intervals: 1,
        scan: 1,
        'frame-pointer': 1,
        entry: 1,
        signal: 1,
        'stg-run': 1,
        recorded: 1,
        runtime: 1,
        ipe: 1,
        dwarf: 1,
        symbol: 1,
        none: 1,
      }),
      inlined: flag,
      details: z.nullish(z.array(text)),
      sharedName: z.nullish(text),
    }),
    threads: z.object({
      kind: oneOf<Thread['kind']>({ haskell: 1, java: 1, native: 1 }),
      id: text,
      label: maybe,
      state: text,
      stateText: text,
      crashed: flag,
      ...ending,
      depth: count,
      stack: z.int(),
      address: count,
      idle: flag,
      lockWait: z.nullish(lockWait),
    }),
    crashes: z.object({
      signal: text,
      meaning: text,
      faultAddress: maybe,
      thread: z.nullable(count),
      frame: z.nullable(count),
    }),
    modules,
    profiles: z.object({
      name: text,
      unit: oneOf<WeightUnit>({ nanoseconds: 1, bytes: 1, count: 1 }),
      hasTimes: flag,
      samples: z.nullable(count),
    }),
    sampledThreads: z.object({ id: text, label: maybe, process: maybe }),
    sampleEndings: z.object(ending),
  };
}

function heapSchemas(): Schemas<Pick<Rows, 'heap' | 'sites' | 'waits'>> {
  const { text, flag, count, maybe, named, waitKind } = parts();
  const texts = { type: text, typeName: text, kind: text, retainer: maybe, owner: maybe };
  const traits = z.object({
    idStyle: z.enum(['hex', 'decimal']),
    hasLastingIds: flag,
    codeKinds: z.array(text),
    wording: z.object({
      accumulation: text,
      global: z.object({ noun: text, lifetime: text, remedy: text }),
      duplicateStrings: text,
      duplicateBuffers: text,
    }),
    suspects: z.array(
      z.object({
        rule: z.enum(['detached-dom']),
        sites: z.array(count),
        noun: text,
        reason: text,
        remedy: text,
      }),
    ),
  });
  return {
    heap: z.object({ isComplete: flag, traits }),
    sites: z.object({
      ...named,
      ...texts,
      variant: text,
      counted: flag,
      listed: flag,
      plumbing: flag,
      overhead: count.check(z.maximum(MAX_OVERHEAD)),
      whenShared: z.nullable(z.partial(z.object({ name: text, fullName: text, ...texts }))),
    }),
    waits: z.object({
      thread: count,
      kind: waitKind,
      objects: z.array(count),
      owners: z.array(count),
      onlyOwners: flag,
    }),
  };
}

function timelineSchemas(): Schemas<TimelineRows> {
  const { text, figure, count, maybe, named } = parts();
  const breakdown = z.object({ name: text, matches: z.nullable(z.enum(['address', 'type'])) });
  return {
    timeline: z.object({
      duration: figure.check(z.minimum(0), z.maximum(MAX_FIGURE)),
      events: count,
      texts: count,
      breakdown: z.nullable(breakdown),
      advice: z.nullable(z.object({ pauses: text, stalls: text, productivity: text })),
    }),
    tracks: z.object({ name: text, spans: count }),
    eventKinds: z.object({
      name: text,
      group: oneOf<EventKind['group']>({ marker: 1, message: 1, thread: 1, gc: 1, heap: 1, other: 1 }),
      unit: maybe,
      count,
    }),
    series: z.object({
      name: text,
      role: oneOf<Series['role']>({ 'heap-size': 1, live: 1, allocated: 1, other: 1 }),
      unit: oneOf<Series['unit']>({ bytes: 1, count: 1 }),
      points: count,
      peak: figure,
      sharedName: z.nullish(text),
    }),
    timelineThreads: z.object({ id: z.int(), label: text }),
    bands: z.object({ ...named, id: text, detail: maybe }),
  };
}

function noteSchema(): z.ZodMiniType<Note> {
  const { text, figure, count, maybe, location } = parts();
  const id = text.check(z.regex(/^[\da-f]{16}$/));
  const person = text.check(z.maxLength(MAX_AUTHOR_CHARACTERS));
  return z.object({
    id,
    text: text.check(z.maxLength(MAX_NOTE_CHARACTERS)),
    anchor: z.object({
      kind: z.enum(ANCHOR_KINDS),
      names: z.array(text),
      id: maybe,
      module: maybe,
      location,
      range: z.nullable(z.object({ start: figure, end: figure })),
    }),
    view: maybe,
    author: person,
    created: z.iso.datetime(),
    editor: person,
    edited: z.iso.datetime(),
    edits: z.record(id, count),
    rivalOf: z.nullable(id),
    replyTo: z._default(z.nullable(id), null),
  });
}

/** The findings that come from objects' contents. The receiver finds all others again. */
export const CARRIED_RULES = ['duplicates', 'pinned-slices'] as const;

function findingSchema(): z.ZodMiniType<Finding> {
  const { text, count, location } = parts();
  const subject = z.nullable(z.object({ kind: z.literal('object'), object: count }));
  return z.object({
    kind: z.enum(['leak', 'waste']),
    rule: z.enum(CARRIED_RULES),
    title: text,
    text,
    evidence: z.array(z.object({ text, location, subject })),
    remedy: text,
    bytes: z.nullable(count),
    location,
    subject,
    deadlock: z.null(),
    omitted: z.nullish(count),
  });
}

export const rowSchemas = lazy((): Schemas<PortableRows> => {
  const { text, flag, count, place, noRemedy } = parts();
  return {
    trace: z.object({
      id: text,
      original: text,
      earlier: z._default(z.array(text), []),
      notesVersion: z._default(count, 1),
      facts: z.array(text),
      withValues: flag,
      withSource: flag,
    }),
    warnings: z.object({ message: text, remedy: noRemedy, nativeOnly: flag }),
    notes: noteSchema(),
    sources: z.object({
      ...place,
      firstLine: count.check(z.minimum(1), z.maximum(1e7)),
      text,
      isWhole: flag,
    }),
    findings: findingSchema(),
    ...stackSchemas(),
    ...heapSchemas(),
    ...timelineSchemas(),
  };
});
