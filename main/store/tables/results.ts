// What the analyses work out. None of it is portable: a receiver works it out again.
import type { Finding, Grouping, Named } from '../../../shared/contract.ts';
import type { Column } from '../../models/columns.ts';
import type {
  ClassRetained,
  Example,
  GroupSite,
  RetainedGroup,
  RetainerSet,
  SetSite,
  Tally,
  ThreadWait,
} from '../../models/results.ts';
import { code, LOCATION, location, NAMED } from './common.ts';
import {
  choice,
  type ColumnDeclarations,
  count,
  type Fields,
  figure,
  flag,
  integer,
  json,
  list,
  nullable,
  nullish,
  optional,
  record,
  type Tables,
} from './fields.ts';
import { lockName } from './lock-waits.ts';

export interface ResultRows {
  siteTallies: Tally;
  siteExamples: Example;
  classRetained: ClassRetained;
  retainedGroups: RetainedGroup;
  groupSites: GroupSite;
  threadWaits: ThreadWait;
  retainers: Named;
  retainerSets: RetainerSet;
  setSites: SetSite;
  findings: Finding;
}

export interface ResultColumns {
  /** By thread: its object, or 0. */
  threadObject: Int32Array;
  dominator: Int32Array;
  retained: Column;
  retainedGroup: Int32Array;
  pathParent: Int32Array;
  pathDistance: Int32Array;
  pathShape: Int32Array;
  /** The weak edges that paths take for want of others. They are among the referrers. */
  weakSteps: Int32Array;
  /** As in `Referrers`, with `pathParent` for `sole`. */
  firstReferrer: Int32Array;
  referrer: Int32Array;
  retainerSet: Int32Array;
}

const isPortable = false;
const TALLY: Fields<Tally> = { count, bytes: count };
const EXAMPLE: Fields<Example> = { example: count, exampleRetained: count };

/** Findings are written from the sites as they are shared, so their sentences quote only code, threads' names and keys. */
export const FINDING: Fields<Finding> = {
  kind: json('structure'),
  rule: json('structure'),
  title: code,
  text: code,
  evidence: list(record<Finding['evidence'][number]>({ text: code, location, subject: json('structure') })),
  remedy: code,
  bytes: nullable(count),
  location,
  locationLabel: nullish(code),
  heapClaims: json('structure'),
  holderName: nullish(code),
  holderFiles: nullish(list(record(LOCATION, 'location'))),
  entryName: nullish(code),
  entryFile: optional(location),
  subject: json('structure'),
  deadlock: nullable(count),
  threads: nullish(list(count)),
  threadClaims: nullish(json<NonNullable<Finding['threadClaims']>>('structure')),
  sampleClaims: nullish(json<NonNullable<Finding['sampleClaims']>>('structure')),
  timeline: json('structure'),
  omitted: nullish(count),
};

export const RESULT_TABLES: Tables<ResultRows> = {
  siteTallies: { stage: 'census', isPortable, fields: TALLY },
  siteExamples: { stage: 'dominators', isPortable, fields: EXAMPLE },
  classRetained: {
    stage: 'dominators',
    isPortable,
    fields: { by: choice<Grouping>({ type: 1, source: 1, module: 1 }), key: count, retained: figure() },
  },
  retainedGroups: {
    stage: 'dominators',
    isPortable,
    fields: {
      parent: integer(),
      role: choice<RetainedGroup['role']>({ root: 1, shared: 1, objects: 1, rest: 1 }),
      count,
      self: figure(),
      total: figure(),
    },
  },
  groupSites: {
    stage: 'dominators',
    isPortable,
    fields: { ...TALLY, ...EXAMPLE, group: count, site: count },
  },
  threadWaits: {
    stage: 'waits',
    isPortable,
    fields: {
      thread: count,
      waitsFor: list(count),
      deadlock: nullable(count),
      inCycle: flag,
      isCertain: flag,
      thrower: nullish(count),
      lockName: nullish(lockName),
    },
  },
  retainers: { stage: 'sets', isPortable, fields: NAMED },
  retainerSets: { stage: 'sets', isPortable, fields: { retainers: list(count), merged: flag } },
  setSites: { stage: 'sets', isPortable, fields: { ...TALLY, ...EXAMPLE, set: count, site: count } },
  findings: { stage: 'findings', isPortable, fields: FINDING },
};

const INTEGERS = { type: 'int', isPortable, privacy: 'structure' } as const;

export const RESULT_COLUMNS: ColumnDeclarations<ResultColumns> = {
  threadObject: { ...INTEGERS, stage: 'census' },
  dominator: { ...INTEGERS, stage: 'dominators' },
  retained: { ...INTEGERS, stage: 'dominators', type: 'either' },
  retainedGroup: { ...INTEGERS, stage: 'dominators' },
  pathParent: { ...INTEGERS, stage: 'paths' },
  pathDistance: { ...INTEGERS, stage: 'paths' },
  pathShape: { ...INTEGERS, stage: 'paths' },
  weakSteps: { ...INTEGERS, stage: 'paths' },
  firstReferrer: { ...INTEGERS, stage: 'paths' },
  referrer: { ...INTEGERS, stage: 'paths' },
  retainerSet: { ...INTEGERS, stage: 'sets' },
};
