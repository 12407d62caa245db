import type { EventFilter, TimelineEvent, TraceQueries } from '../../../shared/contract.ts';
import { eventValueText } from '../../../shared/text/timeline.ts';
import { list } from '../pages.ts';
import { omittedLine } from '../print/cells.ts';
import { table } from '../print/table.ts';
import { type Line, dim } from '../print/text.ts';

export function eventsJson(
  trace: TraceQueries,
  filter: EventFilter,
  limit: number,
): { total: number; rows: IteratorObject<object> } {
  const { tracks } = trace.timeline();
  const { total, rows } = list(limit, (page) => trace.events({ ...filter, ...page }));
  return {
    total,
    rows: rows.map(({ time, name, track, thread, value, text }) => ({
      time,
      name,
      track: track === null ? null : tracks[track].name,
      thread: thread?.id ?? null,
      value,
      text,
    })),
  };
}

export function* eventsText(trace: TraceQueries, filter: EventFilter, limit: number): Generator<Line> {
  const { tracks, eventKinds, duration } = trace.timeline();
  const units = new Map(eventKinds.map(({ kind, unit }) => [kind, unit]));
  const seconds = (time: number): string => `${(time / 1e9).toFixed(6)} s`;
  const { total, rows, omitted } = list(limit, (page) => trace.events({ ...filter, ...page }));
  if (total === 0) yield ['  No event matches.'];
  yield* table<TimelineEvent>(
    [
      { figure: true, cell: ({ time }) => [seconds(time).padStart(seconds(duration).length)] },
      { cell: ({ track }) => [dim(track === null ? '' : tracks[track].name)] },
      { cell: ({ name }) => [name] },
      {
        cell: ({ thread }) => [
          thread ? `thread ${thread.id}` : '',
          dim(thread?.label ? ` ${thread.label}` : ''),
        ],
      },
      { cell: (event) => [event.text ?? eventValueText(event, units.get(event.kind) ?? null)] },
    ],
    rows,
  );
  yield* omittedLine(omitted);
}
