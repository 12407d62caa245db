import type { Finding, Named } from '../../../shared/contract.ts';
import type { Column } from '../../models/columns.ts';
import type { Site } from '../../models/heap.ts';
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
import type { HeapTraits } from '../../models/traits.ts';
import type { WaitRecord } from '../../models/waits.ts';
import { type Fields, NAMED, type Tables } from './fields.ts';

export interface HeapRows {
  heap: { isComplete: boolean; traits: HeapTraits };
  sites: Site;
  siteTallies: Tally;
  siteExamples: Example;
  classRetained: ClassRetained;
  retainedGroups: RetainedGroup;
  groupSites: GroupSite;
  waits: WaitRecord;
  threadWaits: ThreadWait;
  retainers: Named;
  retainerSets: RetainerSet;
  setSites: SetSite;
  findings: Finding;
}

export interface HeapColumns {
  /** By thread: its object, or 0. */
  threadObject: Int32Array;
  site: Int32Array;
  size: Column;
  address: Float64Array;
  firstEdge: Int32Array;
  edgeTarget: Int32Array;
  edgeLabel: Int32Array;
  /** The two columns of `labelNames`. */
  labelWords: Int32Array;
  labelEnds: Int32Array;
  privateLabels: Int32Array;
  pathExceptions: Int32Array;
  position: Column;
  dominator: Int32Array;
  retained: Column;
  retainedGroup: Int32Array;
  pathParent: Int32Array;
  pathDistance: Int32Array;
  pathShape: Int32Array;
  /** The weak edges that paths take for want of others. They are among the referrers. */
  weakSteps: Int32Array;
  firstReferrer: Int32Array;
  referrer: Int32Array;
  retainerSet: Int32Array;
}

const TALLY: Fields<Tally> = { count: 'number', bytes: 'number' };
const EXAMPLE: Fields<Example> = { example: 'number', exampleRetained: 'number' };

export const HEAP_TABLES: Tables<HeapRows> = {
  heap: { isComplete: 'boolean', traits: 'json' },
  sites: {
    ...NAMED,
    type: 'text',
    typeName: 'text',
    variant: 'text',
    kind: 'text',
    counted: 'boolean',
    listed: 'boolean',
    plumbing: 'boolean',
    retainer: 'text',
    overhead: 'number',
    owner: 'text',
    whenShared: 'json',
  },
  siteTallies: TALLY,
  siteExamples: EXAMPLE,
  classRetained: { by: 'text', key: 'number', retained: 'number' },
  retainedGroups: { parent: 'number', role: 'text', count: 'number', self: 'number', total: 'number' },
  groupSites: { ...TALLY, ...EXAMPLE, group: 'number', site: 'number' },
  waits: { thread: 'number', kind: 'text', objects: 'json', owners: 'json', onlyOwners: 'boolean' },
  threadWaits: {
    thread: 'number',
    waitsFor: 'json',
    deadlock: 'number',
    inCycle: 'boolean',
    isCertain: 'boolean',
  },
  retainers: NAMED,
  retainerSets: { retainers: 'json', merged: 'boolean' },
  setSites: { ...TALLY, ...EXAMPLE, set: 'number', site: 'number' },
  findings: {
    kind: 'text',
    rule: 'text',
    title: 'text',
    text: 'text',
    evidence: 'json',
    remedy: 'text',
    bytes: 'number',
    location: 'location',
    subject: 'json',
    deadlock: 'number',
    timeline: 'json',
  },
};
