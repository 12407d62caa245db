import type { TraceQueries } from '../../shared/contract.ts';
import type { SourceSettings } from '../../shared/source.ts';
import { TraceFile } from '../store/trace-file.ts';
import { Original } from './original.ts';
import { censusQueries } from './queries/census.ts';
import { growthQueries, type Side } from './queries/growth.ts';
import { traceInfo } from './queries/info.ts';
import { inspectQueries } from './queries/inspect.ts';
import { objectQueries } from './queries/objects.ts';
import { pathQueries } from './queries/paths.ts';
import { retainerSetQueries } from './queries/retainer-sets.ts';
import { retainerQueries } from './queries/retainers.ts';
import { sampleQueries } from './queries/samples.ts';
import { Selections } from './queries/selection.ts';
import { threadQueries } from './queries/threads.ts';
import { timelineQueries } from './queries/timeline.ts';
import { treeQueries } from './queries/trees.ts';
import { waitQueries } from './queries/waits.ts';
import { SourceFinder } from './source/finder.ts';
import { TraceData } from './trace-data.ts';

export interface OpenTrace extends TraceQueries {
  /** Chooses the earlier trace to compare with. It takes a path, so it is not for the renderer to call. */
  setBaseline(tracePath: string | null): void;
  close(): void;
}

function openSide(tracePath: string): Side {
  const data = new TraceData(new TraceFile(tracePath, 'existing'));
  return { data, selections: new Selections(data) };
}

/** Answers queries on a stored trace, stages stored later included. */
export function openTrace(tracePath: string, sources: () => SourceSettings): OpenTrace {
  const current = openSide(tracePath);
  const { data, selections } = current;
  let baseline: Side | null = null;
  const original = new Original(data);
  const finder = new SourceFinder();
  return {
    info: () => traceInfo(data),
    findings: () => data.rows('findings'),
    ...threadQueries(data),
    ...sampleQueries(data),
    ...timelineQueries(data),
    ...waitQueries(data),
    ...treeQueries(current, () => baseline),
    ...censusQueries(data, selections),
    ...objectQueries(data, selections),
    ...pathQueries(data, selections),
    ...retainerQueries(data, selections),
    ...retainerSetQueries(data, selections),
    ...inspectQueries(data, selections, () => original.contents()),
    ...growthQueries(current, () => baseline),
    source: (location) => finder.find(location, sources()),
    setBaseline(path) {
      baseline?.data.file.close();
      baseline = path === null ? null : openSide(path);
    },
    close() {
      original.close();
      baseline?.data.file.close();
      data.file.close();
    },
  };
}
