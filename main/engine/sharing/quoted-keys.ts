import { textAt } from '../../models/texts.ts';
import type { TraceData } from '../trace-data.ts';

export const QUOTED = /`[^`]*`/g;

/** The names that findings quote of holders, where nothing shows them to be fields and not keys. */
export function quotedKeys(data: TraceData): string[] {
  const quoted = new Set(
    data
      .rows('findings')
      .flatMap(({ title, text, remedy, evidence, holderName }) => [
        title,
        text,
        remedy,
        holderName ?? '',
        ...evidence.map((fact) => fact.text),
      ])
      .flatMap((text) => text.match(QUOTED) ?? [])
      .flatMap((path) => path.slice(1, -1).split('.')),
  );
  if (quoted.size === 0 || !data.file.has('privateLabels')) return [];
  const word = (at: number): number => data.cell('labelWords', at);
  const end = (at: number): number => data.cell('labelEnds', at);
  const keys = data
    .column('privateLabels')
    .values()
    .map((index) => textAt(index, word, end));
  // A module has its classes and functions as keys too, and their names leave anyway.
  const ofCode = new Set(
    [
      ...data.rows('sites').filter(({ redacted }) => !redacted),
      ...data.rows('frames').filter(({ redactedName }) => !redactedName),
    ].flatMap(({ name }) => name.split('.')),
  );
  return [...keys.filter((key) => quoted.has(key) && !ofCode.has(key))];
}
