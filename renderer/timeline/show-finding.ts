import type { Finding } from '../../shared/contract.ts';
import type { Trace } from '../trace/trace.svelte.ts';
import { lengthOf, widened } from './scale.ts';

/** A finding's time is shown with this many times its length on each side. */
const SURROUNDINGS = 4;

/** Selects a finding's time and its band. */
export async function showInTimeline(trace: Trace, { timeline, kind }: Finding): Promise<void> {
  if (!timeline) return;
  const { range } = timeline;
  const band = timeline.band === null ? null : await trace.source.findBand(timeline.band);
  trace.navigation.range = lengthOf(range) < (trace.timeline.value?.duration ?? 0) ? { ...range } : null;
  trace.select('timeline', null);
  trace.showTimeline({
    zoom: widened(range, SURROUNDINGS),
    tab: kind === 'gc' ? 'pauses' : 'bands',
    band: band?.id ?? null,
    bandSearch: '',
  });
}
