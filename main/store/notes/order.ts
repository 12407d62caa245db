import { familyOf, type Note } from '../../../shared/notes/notes.ts';

/** Takes them oldest first. Puts a note's other versions right after it, and then its replies. */
export function inReadingOrder<Listed extends Note>(notes: Listed[]): Listed[] {
  const families = Map.groupBy(notes, familyOf).values().toArray();
  for (const versions of families)
    versions.sort((a, b) => Number(a.rivalOf !== null) - Number(b.rivalOf !== null));

  const firstAt = new Map<string, string>();
  const threads = Map.groupBy(families, ([note]) => {
    if (note.replyTo !== null) return note.replyTo;
    // A reply of version 1 is known only by having the anchor and view of its note.
    const place = note.view === null ? note.id : JSON.stringify([note.anchor, note.view]);
    if (!firstAt.has(place)) firstAt.set(place, familyOf(note));
    return firstAt.get(place);
  });
  // Clocks differ, so a reply can seem older than its note.
  return [...threads.values()].flatMap((thread) =>
    thread.sort(([a], [b]) => Number(a.replyTo !== null) - Number(b.replyTo !== null)).flat(),
  );
}
