import type { Named, Placement, Subject } from './contract.ts';
import type { Anchor } from './notes.ts';
import { type SourceLocation, sourceKey } from './source.ts';

/** A row or box of any view. */
export interface Markable extends Partial<Pick<Named, 'name' | 'module' | 'location'>> {
  subject?: Subject | null;
  object?: number | null;
  frame?: number;
}

const subjectKey = (subject: Subject): string => JSON.stringify(Object.entries(subject).sort());
const lineKey = (location: SourceLocation): string => `${sourceKey(location)}${location.line}`;

/** What a note marks, or null. Graphs merge the frames of a function, so a frame goes by its name. */
export function noteKey({ kind }: Anchor, { subject, location, frame }: Placement): string | null {
  if (kind === 'line') return location && lineKey(location);
  if (subject?.kind === 'frame') return `${frame?.name}\0${frame?.module}`;
  return subject && subjectKey(subject);
}

/** The keys of the notes that would mark it. */
export function markKeys({ name, module, location, subject, object, frame }: Markable): string[] {
  return [
    location && lineKey(location),
    (frame !== undefined || subject?.kind === 'frame') && `${name}\0${module}`,
    subject && subjectKey(subject),
    typeof object === 'number' && subjectKey({ kind: 'object', object }),
  ].filter((key) => typeof key === 'string');
}
