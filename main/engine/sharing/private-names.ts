// Notes and the window's tables hold names as the user saw them. These are made fit to leave.
import { baseName } from '../../../shared/format.ts';
import type { Note } from '../../../shared/notes.ts';
import type { SiteTexts } from '../../models/heap.ts';
import type { TraceData } from '../trace-data.ts';
import { phraseReplacer } from './phrases.ts';
import { mapTexts, type RedactedFile, sharedLabel } from './redacted-file.ts';

/** The fields of a saved view in which the user types. */
const TYPED = /search|text|filter|query|sql/i;
/** The graphs of a comparison name things of another trace. No note restores them. */
const COMPARISONS = ['growth', 'changes'];

/** Each name that holds the user's data, and what it is called in exports. */
function* standIns(data: TraceData): Generator<[string, string]> {
  for (const { name, fullName, sharedName } of data.rows('frames'))
    if (sharedName) for (const text of [name, fullName]) yield [text, sharedName];
  for (const { label } of data.rows('sampledThreads'))
    if (label && sharedLabel(label) !== label)
      // A view has it inside a key that is JSON.
      for (const text of [label, JSON.stringify(label).slice(1, -1)]) yield [text, sharedLabel(label)];
  for (const site of data.rows('sites')) {
    for (const [field, shared] of Object.entries(site.whenShared ?? {})) {
      const text = site[field as keyof SiteTexts];
      if (text && shared) yield [text, shared];
    }
  }
}

export class PrivateNames {
  private readonly file: RedactedFile;
  private readonly replace: (text: string) => string;
  private readonly names: string[];

  /** `own` has the trace last, after any that it is compared with. */
  constructor(own: TraceData[], redacted: TraceData, file: RedactedFile) {
    this.file = file;
    const named = [...redacted.rows('sites'), ...redacted.rows('frames'), ...redacted.rows('bands')];
    const labels = redacted.rows('threads').flatMap(({ id, label }) => [id, label ?? '']);
    const names = new Set([
      ...named.flatMap(({ name, fullName, location }) => [name, fullName, location?.file ?? '']),
      ...labels,
    ]);
    this.names = Array.from(names, (name) => name.toLowerCase());
    const all = (file.withValues ? [] : own).values().flatMap(standIns);
    this.replace = phraseReplacer(new Map(all.filter(([text]) => !names.has(text))));
  }

  /** A name can be a part of a key, an id or a longer name. Keys join their parts with NUL. */
  readonly name = (text: string): string => this.replace(text).split('\0').map(this.file.scrub).join('\0');

  /** Its text goes as the user wrote it. */
  note(note: Note): Note {
    return { ...note, anchor: mapTexts(note.anchor, this.name), view: note.view && this.view(note.view) };
  }

  /** What was typed in a search stays only if it is part of a name that leaves anyway. */
  private view(json: string): string | null {
    const isAllowed = (typed: string): boolean =>
      this.file.withValues || this.names.some((name) => name.includes(typed.trim().toLowerCase()));
    const shared = (text: string, key: string): string =>
      TYPED.test(key) && !isAllowed(text) ? '' : this.name(key === 'module' ? baseName(text) : text);
    try {
      const view: unknown = JSON.parse(json, (key, value: unknown) =>
        COMPARISONS.includes(key) ? undefined : value,
      );
      return JSON.stringify(mapTexts(view, shared));
    } catch {
      // It came from someone else, and the window would ignore it too.
      return null;
    }
  }
}
