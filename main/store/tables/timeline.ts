import type { Breakdown, EventKind, Series } from '../../../shared/contract.ts';
import type { GcAdvice, TimelineColumns, TimelineRows } from '../../models/timeline.ts';
import { code, message, NAMED, redactedName } from './common.ts';
import {
  choice,
  type ColumnDeclarations,
  count,
  figure,
  integer,
  nullable,
  oneOf,
  onlyWithValues,
  record,
  replacedBy,
  type Tables,
  text,
} from './fields.ts';

/** Of a time or a weight, so that no sum of them overflows. */
export const MAX_FIGURE = 2 ** 80;

const STORED = { stage: 'timeline', isPortable: true } as const;
const name = replacedBy('redactedName', text('label'));

export const TIMELINE_TABLES: Tables<TimelineRows> = {
  timeline: {
    ...STORED,
    fields: {
      duration: figure({ min: 0, max: MAX_FIGURE }),
      events: count,
      texts: onlyWithValues(count),
      breakdown: nullable(record<Breakdown>({ name: code, matches: nullable(oneOf(['address', 'type'])) })),
      advice: nullable(record<GcAdvice>({ pauses: message, stalls: message, productivity: message })),
    },
  },
  tracks: { ...STORED, fields: { name, spans: count, redactedName } },
  eventKinds: {
    ...STORED,
    fields: {
      name: code,
      group: choice<EventKind['group']>({ marker: 1, message: 1, thread: 1, gc: 1, heap: 1, other: 1 }),
      unit: nullable(code),
      count,
    },
  },
  series: {
    ...STORED,
    fields: {
      name,
      role: choice<Series['role']>({ 'heap-size': 1, live: 1, allocated: 1, other: 1 }),
      unit: choice<Series['unit']>({ bytes: 1, count: 1 }),
      points: count,
      peak: figure(),
      redactedName,
    },
  },
  timelineThreads: { ...STORED, fields: { id: integer(), label: text('label') } },
  bands: { ...STORED, fields: { ...NAMED, id: code, detail: nullable(code) } },
};

const INTEGERS = { ...STORED, type: 'int', privacy: 'structure' } as const;
const FLOATS = { ...INTEGERS, type: 'float' } as const;
const LONG_INTEGERS = { ...INTEGERS, isLong: true } as const;
const LONG_FLOATS = { ...FLOATS, isLong: true } as const;

export const TIMELINE_COLUMNS: ColumnDeclarations<TimelineColumns> = {
  runTrack: INTEGERS,
  runSpanEnd: INTEGERS,
  runStart: FLOATS,
  runEnd: FLOATS,
  runBusy: FLOATS,
  censusTime: FLOATS,
  censusBytes: FLOATS,
  censusValueEnd: INTEGERS,
  pauseStart: FLOATS,
  pauseEnd: FLOATS,
  pauseGeneration: INTEGERS,
  pauseCopied: FLOATS,
  pointTime: FLOATS,
  pointValue: FLOATS,
  markerEvent: INTEGERS,
  markerTime: FLOATS,
  eventTime: LONG_FLOATS,
  eventKind: LONG_INTEGERS,
  eventTrack: LONG_INTEGERS,
  eventThread: LONG_INTEGERS,
  eventValue: LONG_FLOATS,
  spanStart: LONG_FLOATS,
  spanLength: LONG_FLOATS,
  spanKind: LONG_INTEGERS,
  spanEvent: LONG_INTEGERS,
  valueBand: LONG_INTEGERS,
  valueBytes: LONG_FLOATS,
  timelineTextEvent: { ...LONG_INTEGERS, privacy: 'value' },
  timelineTextEnd: { ...LONG_FLOATS, privacy: 'value' },
  timelineTextWords: { ...LONG_INTEGERS, privacy: 'value' },
};
