// The engine in this process, for timing single queries.
import { type OpenTrace, openTrace } from '../../main/engine/engine.ts';
import { ingest } from '../../main/engine/ingest.ts';
import type { OpenRequest } from '../../shared/input/ingest.ts';

/** Completes the analysis, and lends a trace that has nothing cached. */
export async function withTrace<Found>(
  request: OpenRequest,
  use: (trace: OpenTrace) => Found,
): Promise<Found> {
  const trace = await openTrace(await ingest(request), () => ({ folders: [], mappings: [], choices: {} }));
  try {
    return use(trace);
  } finally {
    trace.close();
  }
}
