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

const TALLY: Fields<Tally> = { count: 'value', bytes: 'value' };
const EXAMPLE: Fields<Example> = { example: 'value', exampleRetained: 'value' };

export const HEAP_TABLES: Tables<HeapRows> = {
  heap: { isComplete: 'value', traits: 'value' },
  sites: {
    ...NAMED,
    type: 'value',
    typeName: 'value',
    variant: 'value',
    kind: 'value',
    counted: 'value',
    listed: 'value',
    plumbing: 'value',
    retainer: 'value',
    overhead: 'value',
    owner: 'value',
    whenShared: 'value',
  },
  siteTallies: TALLY,
  siteExamples: EXAMPLE,
  classRetained: { by: 'value', key: 'value', retained: 'value' },
  retainedGroups: { parent: 'value', role: 'value', count: 'value', self: 'value', total: 'value' },
  groupSites: { ...TALLY, ...EXAMPLE, group: 'value', site: 'value' },
  waits: { thread: 'value', kind: 'value', objects: 'value', owners: 'value', onlyOwners: 'value' },
  threadWaits: {
    thread: 'value',
    waitsFor: 'value',
    deadlock: 'value',
    inCycle: 'value',
    isCertain: 'value',
  },
  retainers: NAMED,
  retainerSets: { retainers: 'value', merged: 'value' },
  setSites: { ...TALLY, ...EXAMPLE, set: 'value', site: 'value' },
  findings: {
    kind: 'value',
    rule: 'value',
    title: 'value',
    text: 'value',
    evidence: 'value',
    remedy: 'value',
    bytes: 'value',
    location: 'location',
    subject: 'value',
    deadlock: 'value',
    timeline: 'value',
    omitted: 'value',
  },
};
