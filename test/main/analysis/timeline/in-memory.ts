import { timelineQueries } from '../../../../main/engine/queries/timeline/timeline.ts';
import { TimelineBuilder } from '../../../../main/models/timeline-builder.ts';
import type { StoredTimeline } from '../../../../main/models/timeline.ts';
import { plainName } from '../../../../shared/text/names.ts';

/** A timeline that `fill` builds, in chunks so short that everything crosses their ends. */
export function timelineOf(fill: (builder: TimelineBuilder) => void, bands: string[] = []) {
  const streamed = {};
  const builder = new TimelineBuilder({
    chunkLength: 4,
    put(_, columns) {
      for (const [name, values] of Object.entries(columns))
        streamed[name] = (values.constructor as Int32ArrayConstructor).from([
          ...(streamed[name] ?? []),
          ...values,
        ]);
    },
  });
  fill(builder);
  const { rows, columns } = builder.finish(0, {
    breakdown: { name: 'type', matches: null },
    bands: bands.map((id) => ({ ...plainName(id, 'data'), id, detail: null })),
  });
  const slice = (name, from, to) => streamed[name].slice(from, to);
  const stored: StoredTimeline = {
    rows: (table) => rows[table],
    column: (name) => columns[name],
    cell: (name, index) => streamed[name][index],
    slice,
  };
  return { stored, queries: timelineQueries(stored) };
}

export function addCensuses(builder: TimelineBuilder, censuses: [time: number, bytes: number[]][]) {
  for (const [time, bytes] of censuses) {
    const bands = Int32Array.from(bytes.keys()).filter((band) => bytes[band] > 0);
    builder.addCensus(
      time,
      bands,
      Float64Array.from(bands, (band) => bytes[band]),
    );
  }
}
