// Notes, tables and the answers of queries hold names as the user saw them. These are made fit to leave.
import type { Placement } from '../../../shared/contract.ts';
import { baseName } from '../../../shared/text/format.ts';
import { lazy } from '../../../shared/util/lazy.ts';
import { type AnchorKind, type Note, presentAnchor } from '../../../shared/notes/notes.ts';
import { allTexts } from '../../models/texts.ts';
import { OWN_TABLES } from '../../store/portable/contents.ts';
import { namesWhere, TABLES } from '../../store/schema.ts';
import type { AnyField } from '../../store/tables/fields.ts';
import type { TraceData } from '../trace-data.ts';
import { phraseReplacer } from './phrases.ts';
import type { RedactedFile } from './redacted-file.ts';
import type { Redactor } from './redactor.ts';

export const WITHHELD = '(private)';

/** A type can be named after its objects' keys. */
const NAMED_BY_DATA: AnchorKind[] = ['type', 'source', 'object', 'path'];
/** The fields of a saved view in which the user types. */
const TYPED = /search|text|filter|query|sql/i;
/** The graphs of a comparison name things of another trace. No note restores them. */
const COMPARISONS = ['growth', 'changes'];
/** The labels of references that have only a place. A larger index can be a key. */
const POSITION = /^(?:(?:pointer|slot) \d+|\[\d{1,4}\])$/;

/** The same plain data, with every text changed. */
export function mapTexts<Value>(
  value: Value,
  change: (text: string, key: string) => string,
  key = '',
): Value {
  if (typeof value === 'string') return change(value, key) as Value;
  if (Array.isArray(value)) return value.map((item: unknown) => mapTexts(item, change, key)) as Value;
  if (value === null || typeof value !== 'object') return value;
  return Object.fromEntries(
    Object.entries(value).map(([name, item]) => [name, mapTexts(item, change, name)]),
  ) as Value;
}

const hasTexts = ({ fields }: { fields: object }): boolean =>
  (Object.values(fields) as AnyField[]).some(({ type }) => type === 'text');

function addTexts(texts: Set<string>, value: unknown): void {
  if (typeof value === 'string') texts.add(value);
  else if (value !== null && typeof value === 'object')
    for (const item of Object.values(value)) addTexts(texts, item);
}

export class PrivateNames {
  private readonly redactor: Redactor;
  private readonly replace: (text: string) => string;
  /** Every text of the tables that may leave. */
  private readonly texts = new Set<string>();
  private readonly labels: () => Set<string>;
  private readonly lowerCase = lazy(() => Array.from(this.texts, (text) => text.toLowerCase()));

  /** `data` and `baseline` are as they may leave, and `file` is that of `data`. */
  constructor(data: TraceData, baseline: TraceData | undefined, file: RedactedFile, redactor: Redactor) {
    this.redactor = redactor;
    this.labels = lazy(() => new Set(file.has('labelEnds') ? allTexts(file.labels()) : []));
    for (const table of namesWhere(TABLES, hasTexts))
      for (const trace of [data, baseline]) addTexts(this.texts, trace?.rows(table));
    const standIns = redactor.standIns.entries().filter(([text]) => !this.texts.has(text));
    // A view has some names inside a key that is JSON.
    const inJson = (text: string): string => JSON.stringify(text).slice(1, -1);
    this.replace = phraseReplacer(
      new Map(
        standIns.flatMap(([text, shared]): [string, string][] => [
          [inJson(text), inJson(shared)],
          [text, shared],
        ]),
      ),
    );
  }

  /** A name can be a part of a key, an id or a longer name. Keys and ids join their parts with NUL or a line end. */
  readonly name = (text: string): string =>
    this.texts.has(text)
      ? text
      : this.replace(text).replace(/[^\0\n]+/g, (part) =>
          this.texts.has(part) ? part : this.redactor.code(part),
        );

  /** For a text that may be anything: what it leaves as, if the trace that may leave has that anyway. */
  vouched(text: string): string | null {
    const shared = this.name(text);
    const isKnown = this.texts.has(shared) || POSITION.test(shared) || this.labels().has(shared);
    return this.redactor.withValues || isKnown ? shared : null;
  }

  /** Its text goes as the user wrote it. `placement` is where it is in the trace as its owner sees it. */
  note(note: Note, placement: Placement): Note {
    const anchor = presentAnchor({ anchor: note.anchor, placement });
    // A name that this analysis does not have has no stand-in.
    const isUnknown = !placement.anchor && NAMED_BY_DATA.includes(anchor.kind);
    const names = isUnknown ? anchor.names.map((name) => this.vouched(name) ?? WITHHELD) : anchor.names;
    const plain = this.redactor.row(OWN_TABLES.notes, {
      ...note,
      anchor: mapTexts({ ...anchor, names }, this.name),
      view: null,
    });
    return { ...plain, view: note.view && this.view(note.view) };
  }

  /** What was typed in a search stays only if it is part of a name that leaves anyway. */
  private typed(text: string): string {
    const wanted = text.trim().toLowerCase();
    const isAllowed = this.redactor.withValues || this.lowerCase().some((name) => name.includes(wanted));
    return isAllowed ? this.name(text) : '';
  }

  private view(json: string): string | null {
    const shared = (text: string, key: string): string =>
      TYPED.test(key) ? this.typed(text) : this.name(key === 'module' ? baseName(text) : text);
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
