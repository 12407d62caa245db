// What each capability was doing, and when the collector had stopped them all.
import type { TimelineBuilder } from '../../models/timeline-builder.ts';
import { COLLECTING, NONE, RUNNING, WAITING } from '../../models/timeline.ts';
import { u64At } from './header.ts';
import * as kinds from './kinds.ts';
import type { Cursor } from './replay.ts';
import type { Survey } from './survey.ts';

const IDLE = -1;

class Capability {
  readonly track: number;
  /** A kind of span, or `IDLE`; since when; and the event that began it. */
  doing = IDLE;
  since = 0;
  event = NONE;
  lastTime = 0;
  lossesBefore = 0;
  /** Of its latest collection; `NONE` until they are seen. */
  gcStart = NONE;
  gcEnd = NONE;
  generation = NONE;
  copied = NONE;
  allocated = 0;

  constructor(track: number) {
    this.track = track;
  }
}

export class Activity {
  private readonly builder: TimelineBuilder;
  private readonly hasGcStatistics: boolean;
  /** By GHC's number. */
  private readonly capabilities: (Capability | undefined)[];
  /** The one that asked for the collection. The others only help, or wait. */
  private leader: Capability | null = null;
  private pausedUntil = 0;
  private syncStart = NONE;
  private readonly allocatedSeries: number;
  private allocated = 0;
  /** When `allocated` last changed, or `NONE` if that is a point already. */
  private allocatedAt = NONE;

  constructor(builder: TimelineBuilder, { layout, hasGcStatistics }: Survey) {
    this.builder = builder;
    this.hasGcStatistics = hasGcStatistics;
    this.allocatedSeries = builder.addSeries('Allocated', 'allocated');
    const numbers = [...new Set(layout.segments.map(({ capability }) => capability))].sort((a, b) => a - b);
    this.capabilities = Array.from({ length: (numbers.at(-1) ?? NONE) + 1 });
    for (const number of numbers)
      if (number !== NONE)
        this.capabilities[number] = new Capability(builder.spans.addTrack(`Capability ${number}`));
  }

  trackOf(capability: number): number {
    return capability === NONE ? NONE : (this.capabilities[capability] as Capability).track;
  }

  /** `listed` is the event's number in the timeline. */
  visit(event: Cursor, listed: number): void {
    const { id, time, segment } = event;
    if (id === kinds.SYNC_START) this.syncStart = time;
    if (id === kinds.SYNC_END && this.syncStart !== NONE) {
      this.builder.addPause(this.syncStart, time, NONE, NONE);
      this.syncStart = NONE;
    }
    if (segment.capability === NONE) return;
    const own = this.capabilities[segment.capability] as Capability;
    if (segment.lossesBefore > own.lossesBefore) this.forget(own, segment.lossesBefore);
    own.lastTime = time;
    if (id === kinds.RUN_THREAD) this.change(own, RUNNING, time, listed);
    else if (id === kinds.STOP_THREAD) this.change(own, IDLE, time, NONE);
    else this.visitCollector(own, event);
  }

  finish(): void {
    for (const own of this.capabilities) if (own) this.change(own, IDLE, own.lastTime, NONE);
    this.addAllocatedPoint();
  }

  private visitCollector(own: Capability, { id, time, view, start }: Cursor): void {
    const isHelper = this.leader !== null && this.leader !== own;
    switch (id) {
      case kinds.REQUEST_GC:
      case kinds.REQUEST_PARALLEL_GC:
        this.leader = own;
        return this.change(own, WAITING, time, NONE);
      case kinds.GC_START:
        this.addAllocatedPoint();
        own.gcStart = time;
        own.gcEnd = own.generation = own.copied = NONE;
        return this.change(own, isHelper ? WAITING : COLLECTING, time, NONE);
      case kinds.GC_WORK:
      case kinds.GC_IDLE:
        if (isHelper && own.doing !== IDLE)
          this.change(own, id === kinds.GC_WORK ? COLLECTING : WAITING, time, NONE);
        return;
      case kinds.GC_END:
        own.gcEnd = time;
        this.change(own, IDLE, time, NONE);
        return this.addPause(own);
      case kinds.GC_STATISTICS:
        own.generation = view.getUint16(start + 4);
        own.copied = u64At(view, start + 6);
        return this.addPause(own);
      case kinds.ALLOCATED: {
        const total = Math.max(own.allocated, u64At(view, start + 4));
        this.allocated += total - own.allocated;
        own.allocated = total;
        this.allocatedAt = time;
      }
    }
  }

  /** A pause is the collection of the capability that reports on it, as in `+RTS -s`. Old logs have no reports. */
  private addPause(own: Capability): void {
    if (own.gcStart === NONE || own.gcEnd === NONE) return;
    if (this.hasGcStatistics ? own.generation === NONE : own.gcStart < this.pausedUntil) return;
    this.builder.addPause(own.gcStart, own.gcEnd, own.generation, own.copied);
    this.pausedUntil = own.gcEnd;
    own.gcStart = NONE;
  }

  private change(own: Capability, doing: number, time: number, event: number): void {
    if (doing === own.doing && doing !== RUNNING) return;
    if (own.doing !== IDLE) this.builder.spans.add(own.track, own.doing, own.since, time, own.event);
    own.doing = doing;
    own.since = time;
    own.event = event;
  }

  /** No span or pause may reach across events that were lost. */
  private forget(own: Capability, lossesBefore: number): void {
    this.change(own, IDLE, own.lastTime, NONE);
    own.gcStart = this.syncStart = NONE;
    own.lossesBefore = lossesBefore;
  }

  private addAllocatedPoint(): void {
    if (this.allocatedAt !== NONE)
      this.builder.addPoint(this.allocatedSeries, this.allocatedAt, this.allocated);
    this.allocatedAt = NONE;
  }
}
