import type { TimelineRows } from '../../models/timeline.ts';
import { NAMED, type Tables } from './fields.ts';

/** Figures that need not be whole numbers are JSON. */
export const TIMELINE_TABLES: Tables<TimelineRows> = {
  timeline: { duration: 'json', events: 'number', texts: 'number', breakdown: 'json', advice: 'json' },
  tracks: { name: 'text', spans: 'number' },
  eventKinds: { name: 'text', group: 'text', unit: 'text', count: 'number' },
  series: { name: 'text', role: 'text', unit: 'text', points: 'number', peak: 'json', sharedName: 'text' },
  timelineThreads: { id: 'number', label: 'text' },
  bands: { ...NAMED, id: 'text', detail: 'text' },
};
