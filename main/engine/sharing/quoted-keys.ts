import { code } from '../../../shared/names.ts';
import { textAt } from '../../models/texts.ts';
import type { TraceData } from '../trace-data.ts';

export const QUOTED = /`[^`]*`/g;

/** The names that findings quote of holders, where nothing shows them to be fields and not keys. With their backticks. */
export function quotedKeys(data: TraceData): string[] {
  const quoted = new Set(
    data
      .rows('findings')
      .flatMap(({ title, text, remedy, evidence }) => [
        title,
        text,
        remedy,
        ...evidence.map((fact) => fact.text),
      ])
      .flatMap((text) => text.match(QUOTED) ?? []),
  );
  if (quoted.size === 0 || !data.file.has('privateLabels')) return [];
  const [word, end] = [data.cellsOf('labelWords'), data.cellsOf('labelEnds')];
  const keys = data
    .column('privateLabels')
    .values()
    .map((index) => code(textAt(index, word, end)));
  return [...keys.filter((key) => quoted.has(key))];
}
