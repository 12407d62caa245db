// Gives findings their view of a stored heap.
import { isDeadArea } from '../../../shared/contract/memory.ts';
import { asRead } from '../../../shared/text/memory.ts';
import { lazy } from '../../../shared/util/lazy.ts';
import type { Evidence, HeapEvidence } from '../../analysis/findings/evidence.ts';
import { threadRules } from '../../analysis/findings/runtime-rules.ts';
import { isBlockSite, isNamedLabel, type Site, targetOf } from '../../models/heap.ts';
import { isPrivateLabel, redactedSite } from '../../models/privacy.ts';
import { total } from '../../models/results.ts';
import type { Snapshot } from '../../models/snapshot.ts';
import { RUNTIME_RULES } from '../../runtimes/runtimes.ts';
import { edgeBetween, isWeakEdge } from '../derived/edges.ts';
import { waitRecords } from '../derived/wait-records.ts';
import type { TraceData } from '../trace-data.ts';

/** A private label of this shape is more likely a field than a key. Exports take it out of findings all the same. */
const FIELD_NAME = /^[#$_]*[a-z][a-z_$]*\d{0,2}$/i;
/** An object with more references is a dictionary, unless it is one of a few, as global objects are. */
const MAX_FIELDS = 48;
const MAX_GLOBALS = 4;
const MAX_TARGETS = 10_000;
/** What a runtime adds to every object has a label in angle brackets. */
const OF_THE_RUNTIME = /^<.*>$/;
/** So has what V8 adds, but for these. */
const OF_THE_ENGINE = /^__proto__$|^(?:map|properties|elements|previous|table|context|extension|scope_info)$/;

const isNative = (site: Site): boolean => isBlockSite(site) || Boolean(site.rootName);

const withoutDeclaration = (site: Site): Site =>
  site.isDeclaration ? { ...site, location: null, sourceFile: site.location?.file } : site;

export function evidenceOf(data: TraceData): Evidence {
  const evidence: Evidence = {
    threads: data.rows('threads'),
    frames: data.rows('frames'),
    stacks: data.stacks(),
    crashes: data.rows('crashes'),
    waits: waitRecords(data),
    threadWaits: data.rows('threadWaits'),
    awaitsTask: (thread) =>
      threadRules(RUNTIME_RULES, evidence.threads[thread])?.awaitsTask?.(evidence, thread) ?? false,
  };
  return evidence;
}

export function heapEvidence(
  evidence: Evidence,
  data: TraceData,
  snapshot: Pick<Snapshot, 'contents'>,
): HeapEvidence {
  const edgesOf = (object: number): [first: number, end: number] => [
    data.cell('firstEdge', object),
    data.cell('firstEdge', object + 1),
  ];
  const targetsOf = (object: number, mostRead: number, isWeak: boolean): number[] => {
    const [first, end] = edgesOf(object);
    return Array.from({ length: Math.min(end - first, mostRead) }, (_, at) => first + at)
      .filter((edge) => isWeakEdge(data, edge) === isWeak)
      .map((edge) => targetOf(data.cell('edgeTarget', edge)));
  };
  const labelBetween = (from: number, to: number): number | null => {
    const edge = edgeBetween(data, from, to);
    return edge < 0 ? null : data.cell('edgeLabel', edge);
  };
  const [[{ traits, isComplete, memory = null }], sites] = [data.rows('heap'), data.rows('sites')];
  const graphBytes = data.rows('retainedGroups')[0].total;
  const dead = data.rows('siteTallies').filter((_, site) => isDeadArea(sites[site].area));
  const hasOutside = sites.some(({ area }) => area && !isDeadArea(area));
  const whole = hasOutside
    ? 'the live memory'
    : sites.some(isBlockSite)
      ? 'malloc’s live blocks'
      : 'the heap';
  return {
    ...evidence,
    totalBytes: graphBytes - total(dead).bytes,
    wholeName: asRead(whole, !isComplete),
    graphBytes,
    memory,
    traits,
    sites: data.rows('sites').map(redactedSite).map(withoutDeclaration),
    tallies: data.rows('siteTallies'),
    threadObject: data.column('threadObject'),
    site: () => data.column('site'),
    size: () => data.column('size'),
    addressOf: (object) => data.cell('address', object),
    pathParent: () => data.column('pathParent'),
    pathShapes: () => data.column('pathShape'),
    pathShapeOf: (object) => data.cell('pathShape', object),
    referrers: () => data.referrers(),
    retainedBy: (object) => data.cell('retained', object),
    dominatorOf: (object) => data.cell('dominator', object),
    groupOf(object) {
      const group = data.cell('retainedGroup', object);
      return group > 0 ? { kind: 'group', group } : null;
    },
    contents: lazy(() => snapshot.contents?.(data) ?? null),
    labelBetween,
    hasNamedFields(object) {
      const [first, end] = edgesOf(object);
      return (
        data.siteOf(object).owner !== null || (first < end && isNamedLabel(data.cell('edgeLabel', first)))
      );
    },
    strongTargetsOf: (object) => targetsOf(object, MAX_TARGETS, false),
    weakTargetsOf: (object) => targetsOf(object, MAX_FIELDS, true),
    referenceName(from, to) {
      const label = labelBetween(from, to);
      if (label === null || !isNamedLabel(label)) return null;
      const name = data.labelText(label);
      const isAdded = OF_THE_RUNTIME.test(name) || (!traits.hasDottedNames && OF_THE_ENGINE.test(name));
      if (!isPrivateLabel(label, data.column('privateLabels')))
        return isAdded && !isNative(data.siteOf(from)) ? null : name;
      const [first, end] = edgesOf(from);
      const isOneOfAKind = data.rows('siteTallies')[data.cell('site', from)].count <= MAX_GLOBALS;
      return FIELD_NAME.test(name) && (end - first <= MAX_FIELDS || isOneOfAKind) ? name : null;
    },
  };
}
