// What the collector did, as the timeline.
import type { TimelineBuilder } from '../../models/timeline-builder.ts';
import { COLLECTING, type GcAdvice, NONE, type Timeline } from '../../models/timeline.ts';
import type { Chunk } from './chunks.ts';
import { FieldReader, typeOfField } from './metadata.ts';

const ADVICE: GcAdvice = {
  pauses: 'G1 aims at `-XX:MaxGCPauseMillis`, and ZGC (`-XX:+UseZGC`) hardly pauses at all.',
  stalls: '',
  productivity: 'Raise `-Xmx`, or allocate less.',
};

export class Collections {
  private readonly pauses: { start: number; length: number }[] = [];
  private readonly heaps: { time: number; used: number; isAfter: boolean }[] = [];

  get isEmpty(): boolean {
    return this.pauses.length + this.heaps.length === 0;
  }

  /** By the id of an event's type: what reads one from the chunk's reader. `timeOf` takes ticks. */
  readers(
    { types, reader, constants, nanosPerTick }: Chunk,
    timeOf: (ticks: number) => number,
  ): [number, () => void][] {
    return [...types.values()].flatMap((type): [number, () => void][] => {
      const isPause = type.name === 'jdk.GCPhasePause';
      if (!isPause && type.name !== 'jdk.GCHeapSummary') return [];
      const fields = new FieldReader(type, ['startTime', 'duration', 'heapUsed', 'when']);
      const after = constants.keysOf(typeOfField(type, 'when'), (text) => text === 'After GC');
      const read = (): void => {
        fields.read(reader);
        const [ticks, duration, used, when] = fields.values;
        const time = timeOf(Number(ticks));
        const length = Math.round(Number(duration) * nanosPerTick);
        if (reader.at > reader.end || length > Number.MAX_SAFE_INTEGER) return;
        if (isPause) this.pauses.push({ start: time, length });
        else this.heaps.push({ time, used: Number(used), isAfter: after.has(when) });
      };
      return [[type.id, read]];
    });
  }

  /** Times are counted from `origin`. */
  timeline(builder: TimelineBuilder, origin: number, end: number): Timeline {
    builder.advice = ADVICE;
    if (this.pauses.length > 0) {
      const track = builder.spans.addTrack('Collector');
      const kind = builder.events.addKind('GC pause', 'gc');
      for (const { start, length } of this.pauses.toSorted((a, b) => a.start - b.start)) {
        const from = start - origin;
        builder.spans.add(
          track,
          COLLECTING,
          from,
          from + length,
          builder.events.add(from, kind, track, NONE, 0),
        );
        builder.addPause(from, from + length, NONE, NONE);
      }
    }
    // Most collections leave the old garbage, so neither is the live heap.
    const used = builder.addSeries('Heap in use', 'heap-size');
    const left = builder.addSeries('Left after GC', 'other');
    for (const heap of this.heaps.toSorted((a, b) => a.time - b.time)) {
      builder.addPoint(used, heap.time - origin, heap.used);
      if (heap.isAfter) builder.addPoint(left, heap.time - origin, heap.used);
    }
    return builder.finish(end - origin);
  }
}
