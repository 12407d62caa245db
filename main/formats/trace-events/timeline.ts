import { plural } from '../../../shared/text/format.ts';
import type { Problem } from '../../../shared/input/problems.ts';
import { timeOrder } from '../../models/samples.ts';
import type { TimelineBuilder } from '../../models/timeline-builder.ts';
import { COLLECTING, NONE, RUNNING, type Timeline } from '../../models/timeline.ts';
import { COUNTER, MOMENT_KINDS } from './moments.ts';
import type { Trace } from './read.ts';

/** A counter that is named after a request or an object would otherwise give thousands of charts. */
const MAX_SERIES = 64;
/** V8's pauses, and the generation that each collects. */
const COLLECTIONS = new Map([
  ['MinorGC', 0],
  ['MajorGC', 1],
]);

interface Lane {
  track: number;
  /** The outermost call that is running, and its event. */
  start: number;
  end: number;
  event: number;
}

function addSeries({ moments }: Trace, timeline: TimelineBuilder): number[] {
  const all = moments.series.values;
  const isShared = all.some(({ process }) => process !== all[0].process);
  return all
    .slice(0, MAX_SERIES)
    .map(({ name, process, role, unit, redactedName }) =>
      timeline.addSeries(
        isShared ? `${name} (process ${process})` : name,
        isShared ? 'other' : role,
        unit,
        redactedName,
      ),
    );
}

/** A track for each thread shows its outermost calls, and the collections inside them. */
export function traceTimeline(trace: Trace, timeline: TimelineBuilder): Timeline & { warnings: Problem[] } {
  const { builder, slices, moments, calls } = trace;
  const { origin } = trace.context;
  const { events, spans } = timeline;
  const series = addSeries(trace, timeline);
  const callKind = events.addKind('Call', 'thread', 'nanoseconds');
  const collectionKind = events.addKind('Collection', 'gc', 'nanoseconds');
  const momentKinds = MOMENT_KINDS.map((name) =>
    events.addKind(name, name === 'Marker' ? 'marker' : 'other'),
  );

  const lanes: Lane[] = [];
  const threads = builder.threads.values;
  for (const thread of [...new Set(slices.thread.toColumn())].sort((a, b) => a - b)) {
    const { id, label, redactedName } = threads[thread];
    lanes[thread] = {
      track: spans.addTrack(
        label ? `${label} (${id})` : `Thread ${id}`,
        redactedName && `${redactedName} (${id})`,
      ),
      start: 0,
      end: 0,
      event: NONE,
    };
  }
  const addEvent = (time: number, kind: number, thread: number, value: number, text: string): number => {
    const event = events.add(time, kind, lanes.at(thread)?.track ?? NONE, NONE, value);
    events.setText(text);
    return event;
  };
  const runUntil = ({ track, start, event }: Lane, end: number): void =>
    spans.add(track, RUNNING, start, end, event);

  const addCall = (row: number): void => {
    const [start, end] = [slices.start.values[row] - origin, slices.end.values[row] - origin];
    const thread = slices.thread.values[row];
    const { name } = builder.frames[slices.frame.values[row]];
    const generation = COLLECTIONS.get(name);
    const event = addEvent(
      start,
      generation === undefined ? callKind : collectionKind,
      thread,
      end - start,
      name,
    );
    const lane = lanes[thread];
    if (start >= lane.end) {
      runUntil(lane, lane.end);
      lane.start = start;
      lane.event = event;
    }
    lane.end = Math.max(lane.end, end);
    if (generation === undefined) return;
    runUntil(lane, start);
    spans.add(lane.track, COLLECTING, start, end, event);
    timeline.addPause(start, end, generation, NONE);
  };
  const addMoment = (row: number): void => {
    const [time, kind, subject] = [
      moments.time.values[row] - origin,
      moments.kind.values[row],
      moments.subject.values[row],
    ];
    if (kind !== COUNTER)
      addEvent(time, momentKinds[kind], moments.thread.values[row], 0, moments.texts.values[subject]);
    else if (subject < series.length) timeline.addPoint(series[subject], time, moments.value.values[row]);
  };

  let call = 0;
  for (const row of timeOrder(moments.time.toColumn())) {
    while (call < calls.length && slices.start.values[calls[call]] <= moments.time.values[row])
      addCall(calls[call++]);
    addMoment(row);
  }
  while (call < calls.length) addCall(calls[call++]);
  lanes.forEach((lane) => runUntil(lane, lane.end));

  const unshown = moments.series.values.length - series.length;
  const message = `Only the first ${MAX_SERIES} counters are charted, which leaves out ${plural(unshown, 'other')}.`;
  return { ...timeline.finish(trace.context.latest - origin), warnings: unshown > 0 ? [{ message }] : [] };
}
