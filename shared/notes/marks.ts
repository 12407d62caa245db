import type { Named, Placement, Subject } from '../contract.ts';
import type { Anchor } from './notes.ts';
import { type SourceLocation, sourceKey } from '../source/location.ts';

/** A row or box of any view. */
export interface Markable extends Partial<Pick<Named, 'location'>> {
  subject?: Subject | null;
  object?: number | null;
  frame?: number;
  band?: number;
}

const subjectKey = (subject: Subject): string => JSON.stringify(Object.entries(subject).sort());
const lineKey = (location: SourceLocation): string => `${sourceKey(location)}${location.line}`;

const frameKey = (frame: number): string => subjectKey({ kind: 'frame', frame });
const bandKey = (band: number): string => `band ${band}`;

/** What a note marks. */
export function noteKeys({ kind }: Anchor, { subject, location, frames, band }: Placement): string[] {
  if (kind === 'line') return location ? [lineKey(location)] : [];
  if (band !== undefined) return [bandKey(band)];
  return frames?.map(frameKey) ?? (subject ? [subjectKey(subject)] : []);
}

/** The keys of the notes that would mark it. */
export function markKeys({ location, subject, object, frame, band }: Markable): string[] {
  return [
    location && lineKey(location),
    frame !== undefined && frameKey(frame),
    band !== undefined && bandKey(band),
    subject && subjectKey(subject),
    typeof object === 'number' && subjectKey({ kind: 'object', object }),
  ].filter((key) => typeof key === 'string');
}
