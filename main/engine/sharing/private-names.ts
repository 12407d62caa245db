// Notes and the window's tables hold names as the user saw them. These are made fit to leave.
import type { Note } from '../../../shared/notes.ts';
import type { SiteTexts } from '../../models/heap.ts';
import type { TraceData } from '../trace-data.ts';
import { mapTexts, type RedactedFile } from './redacted-file.ts';

/** The fields of a saved view in which the user types. */
const TYPED = /search|text|filter|query|sql/i;

export class PrivateNames {
  private readonly file: RedactedFile;
  private readonly replacements = new Map<string, string>();
  private readonly names: string[];

  constructor(own: TraceData, redacted: TraceData, file: RedactedFile) {
    this.file = file;
    const named = [...redacted.rows('sites'), ...redacted.rows('frames'), ...redacted.rows('bands')];
    const labels = redacted.rows('threads').flatMap(({ id, label }) => [id, label ?? '']);
    const names = new Set([
      ...named.flatMap(({ name, fullName, location }) => [name, fullName, location?.file ?? '']),
      ...labels,
    ]);
    this.names = Array.from(names, (name) => name.toLowerCase());
    if (file.withValues) return;
    for (const { name, fullName, sharedName } of own.rows('frames'))
      if (sharedName) this.replacements.set(name, sharedName).set(fullName, sharedName);
    for (const site of own.rows('sites')) {
      for (const [field, shared] of Object.entries(site.whenShared ?? {})) {
        const text = site[field as keyof SiteTexts];
        if (text && shared && !names.has(text)) this.replacements.set(text, shared);
      }
    }
  }

  /** Keys join several names with NUL. */
  readonly name = (text: string): string =>
    text
      .split('\0')
      .map((part) => this.file.scrub(this.replacements.get(part) ?? part))
      .join('\0');

  /** Its text goes as the user wrote it. */
  note(note: Note): Note {
    return { ...note, anchor: mapTexts(note.anchor, this.name), view: note.view && this.view(note.view) };
  }

  /** What was typed in a search stays only if it is part of a name that leaves anyway. */
  private view(json: string): string | null {
    const isAllowed = (typed: string): boolean =>
      this.file.withValues || this.names.some((name) => name.includes(typed.trim().toLowerCase()));
    try {
      const view = JSON.parse(json) as unknown;
      return JSON.stringify(
        mapTexts(view, (text, key) => (TYPED.test(key) && !isAllowed(text) ? '' : this.name(text))),
      );
    } catch {
      // It came from someone else, and the window would ignore it too.
      return null;
    }
  }
}
