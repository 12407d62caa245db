// What a new note would be about.
import type { TimeRange, TraceSource } from '../../shared/contract.ts';
import { type Anchor, bandAnchor, binaryAnchor, WHOLE_TRACE } from '../../shared/notes/notes.ts';
import { SPAN_TITLES } from '../timeline/colours.ts';
import type { Timed } from '../timeline/timed.ts';
import type { Selection } from '../trace/selection.ts';

export const PAUSE = 'Pause';

export function timeAnchor({ start, end }: TimeRange, ...names: string[]): Anchor {
  return { ...WHOLE_TRACE, kind: 'range', names, range: { start, end } };
}

/** A span or an event goes by its time alone, since its name can hold the user's data. */
function timedAnchor(timed: Timed): Anchor {
  if ('band' in timed) return bandAnchor(timed.band);
  if ('pause' in timed) return timeAnchor(timed.pause, PAUSE);
  if ('span' in timed) return timeAnchor(timed.span, SPAN_TITLES[timed.span.kind]);
  return timeAnchor({ start: timed.event.time, end: timed.event.time }, 'Event');
}

export async function anchorOf(source: TraceSource, selection: Partial<Selection>): Promise<Anchor> {
  const { subject, timed, module, named } = selection;
  if (timed) return timedAnchor(timed);
  if (subject) return await source.anchorOf(subject);
  if (module) return binaryAnchor(module);
  const location = selection.location ?? named?.location;
  return location ? { ...WHOLE_TRACE, kind: 'line', location } : WHOLE_TRACE;
}
