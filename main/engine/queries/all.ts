import type { SharingQueries, TraceQueries } from '../../../shared/contract.ts';
import type { Contents } from '../../models/contents.ts';
import type { Snapshot } from '../../models/snapshot.ts';
import type { Variables } from '../../models/variables.ts';
import { anchorQueries } from './notes/anchors.ts';
import { bandQueries } from './timeline/bands.ts';
import { CallsCache } from '../derived/call-trees.ts';
import { FieldNames } from '../derived/field-names.ts';
import { FieldWords } from '../derived/field-words.ts';
import { censusQueries } from './heap/census.ts';
import { comparedWith, growthQueries, type Side } from './compare/growth.ts';
import { entryQueries } from './heap/entries.ts';
import { findingQueries } from './findings.ts';
import { traceInfo } from './info.ts';
import { inspectQueries } from './heap/inspect.ts';
import { objectQueries } from './heap/objects.ts';
import { pathQueries } from './heap/paths.ts';
import { profileChangeQueries } from './compare/profile-changes.ts';
import { retainerSetQueries } from './heap/retainer-sets.ts';
import { retainerQueries } from './heap/retainers.ts';
import { sampleQueries } from './profiles/samples.ts';
import { tellingLocalQueries } from './threads/telling-locals.ts';
import { threadQueries } from './threads/threads.ts';
import { timelineQueries } from './timeline/timeline.ts';
import { treeQueries } from './trees/trees.ts';
import { valueQueries } from './heap/values.ts';
import { variableQueries } from './threads/variables.ts';
import { waitQueries } from './threads/waits.ts';

/** What the queries need from outside the stored trace. */
export interface Surroundings extends Pick<TraceQueries, 'source' | 'sqlViews' | keyof SharingQueries> {
  baseline: () => Side | null;
  contents: () => Contents | null;
  variables: () => Variables | null;
  instructionAt: NonNullable<Snapshot['instructionAt']>;
}

export function traceQueries(
  current: Side,
  { baseline, contents, variables, instructionAt, ...outside }: Surroundings,
): TraceQueries {
  const { data, selections } = current;
  const names = new FieldNames(data, contents);
  const words = new FieldWords(data, names);
  const heap = {
    ...censusQueries(data, selections),
    ...objectQueries(data, selections, contents),
    ...pathQueries(data, selections, names),
  };
  const timeline = timelineQueries(data);
  const bands = bandQueries(data, selections, timeline);
  const calls = new CallsCache(data, () => baseline()?.data ?? null);
  const compared = comparedWith(current, baseline);
  return {
    info: () => traceInfo(data),
    ...findingQueries(data, outside.source, contents, words, calls),
    ...threadQueries(data),
    ...sampleQueries(data, calls, instructionAt),
    ...profileChangeQueries(calls),
    ...timeline,
    ...bands,
    ...waitQueries(data, words),
    ...treeQueries(current, compared, calls),
    ...heap,
    ...retainerQueries(data, selections, names),
    ...retainerSetQueries(data, selections, words),
    ...inspectQueries(data, selections, contents),
    ...entryQueries(data, contents),
    ...valueQueries(data, contents),
    ...tellingLocalQueries(data, contents),
    ...variableQueries(data, variables),
    ...growthQueries(current, compared, words),
    ...anchorQueries(data, selections, { ...heap, ...bands }),
    ...outside,
  };
}
