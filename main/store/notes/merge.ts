// A note is a multi-value register: it has every text that nobody has written over, each once.
// Those texts are its versions. The first has the note's id, and the others name that in `rivalOf`.
import { familyOf, type MergeReport, type Note } from '../../../shared/notes/notes.ts';
import { includes, joined, newId, replaces } from './history.ts';

export interface KeptNote extends Note {
  /** A deleted text is kept, so that an older copy does not bring it back, and so that it can be restored. */
  isDeleted: boolean;
  /** When it was last deleted or restored. Empty if never. */
  toggled: string;
}

export const kept = (note: Note): KeptNote => ({ ...note, isDeleted: false, toggled: '' });

function withVersion(versions: KeptNote[], theirs: KeptNote, isTaken: (id: string) => boolean): KeptNote[] {
  const { text, editor, edited, edits, isDeleted, toggled } = theirs;
  if (versions.some((ours) => replaces(ours.edits, edits))) return versions;
  const same = versions.find((ours) => ours.text === text && includes(ours.edits, edits));
  if (same)
    return versions.map((ours) =>
      ours === same && toggled > ours.toggled ? { ...ours, isDeleted, toggled } : ours,
    );

  const absorbed = versions.filter((ours) => ours.text === text || replaces(edits, ours.edits));
  const family = familyOf(theirs);
  if (absorbed.length === 0) {
    const id = isTaken(theirs.id) ? newId() : theirs.id;
    // The anchor and view stay ours: a shared copy has them with private names taken out.
    const { anchor, view } = versions.at(0) ?? theirs;
    const signed = id === theirs.id ? {} : { author: editor, created: edited };
    return [...versions, { ...theirs, ...signed, id, anchor, view, rivalOf: id === family ? null : family }];
  }
  const place = absorbed.find(({ id }) => id === family) ?? absorbed[0];
  const version = {
    ...place,
    ...(place.text !== text && { text, editor, edited, toggled }),
    edits: joined([edits, ...absorbed.map((ours) => ours.edits)]),
    isDeleted: absorbed.every((ours) => (ours.text === text ? ours.isDeleted : isDeleted)),
  };
  return versions.flatMap((ours) => (ours === place ? [version] : absorbed.includes(ours) ? [] : [ours]));
}

/** Those of `ours` that do not change are in the result as the same objects. */
export function merged(ours: KeptNote[], incoming: KeptNote[]): KeptNote[] {
  const families = Map.groupBy(ours, familyOf);
  const ids = new Set(ours.map(({ id }) => id));
  for (const theirs of incoming) {
    const family = familyOf(theirs);
    const versions = withVersion(families.get(family) ?? [], theirs, (id) => ids.has(id));
    families.set(family, versions);
    for (const { id } of versions) ids.add(id);
  }
  return [...families.values()].flat();
}

/** How the notes on show have changed. */
export function changesBetween(before: Note[], after: Note[]): MergeReport {
  const texts = new Map(before.map(({ id, text }) => [id, text]));
  const known = new Set(before.map(familyOf));
  const report = { added: 0, updated: 0, rivals: 0 };
  for (const [family, versions] of Map.groupBy(after, familyOf)) {
    const fresh = versions.filter(({ id }) => !texts.has(id)).length;
    if (!known.has(family)) report.added++;
    if (fresh > (known.has(family) ? 0 : 1)) report.rivals++;
    if (versions.some(({ id, text }) => texts.has(id) && texts.get(id) !== text)) report.updated++;
  }
  return report;
}
