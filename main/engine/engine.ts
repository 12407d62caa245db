import type { TraceQueries } from '../../shared/contract.ts';
import type { SourceSettings } from '../../shared/source.ts';
import { TraceFile } from '../store/trace-file.ts';
import { Original } from './original.ts';
import { censusQueries } from './queries/census.ts';
import { traceInfo } from './queries/info.ts';
import { inspectQueries } from './queries/inspect.ts';
import { objectQueries } from './queries/objects.ts';
import { pathQueries } from './queries/paths.ts';
import { Selections } from './queries/selection.ts';
import { threadQueries } from './queries/threads.ts';
import { treeQueries } from './queries/trees.ts';
import { SourceFinder } from './source/finder.ts';
import { TraceData } from './trace-data.ts';

export type OpenTrace = TraceQueries & { close(): void };

/** Answers queries on a stored trace, stages stored later included. It shares no state, so a process can hold several. */
export function openTrace(tracePath: string, sources: () => SourceSettings): OpenTrace {
  const data = new TraceData(new TraceFile(tracePath, 'existing'));
  const selections = new Selections(data);
  const original = new Original(data);
  const finder = new SourceFinder();
  return {
    info: () => traceInfo(data),
    ...threadQueries(data),
    ...treeQueries(data, selections),
    ...censusQueries(data, selections),
    ...objectQueries(data, selections),
    ...pathQueries(data, selections),
    ...inspectQueries(data, selections, () => original.contents()),
    source: (location) => finder.find(location, sources()),
    close() {
      original.close();
      data.file.close();
    },
  } as OpenTrace;
}
