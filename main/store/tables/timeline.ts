import type { TimelineRows } from '../../models/timeline.ts';
import { NAMED, type Tables } from './fields.ts';

export const TIMELINE_TABLES: Tables<TimelineRows> = {
  timeline: { duration: 'value', events: 'value', texts: 'value', breakdown: 'value', advice: 'value' },
  tracks: { name: 'value', spans: 'value' },
  eventKinds: { name: 'value', group: 'value', unit: 'value', count: 'value' },
  series: {
    name: 'value',
    role: 'value',
    unit: 'value',
    points: 'value',
    peak: 'value',
    sharedName: 'value',
  },
  timelineThreads: { id: 'value', label: 'value' },
  bands: { ...NAMED, id: 'value', detail: 'value' },
};
