import { largest } from '../../analysis/largest.ts';
import { IntList } from '../../models/columns.ts';
import { TextsBuilder } from '../../models/texts.ts';
import type { PreviewColumns } from '../../store/portable/contents.ts';
import type { RedactedTrace } from './redacted-trace.ts';

const MAX_PREVIEWS = 500_000;

/** Of the objects that retain most, and of those that notes and findings are about. */
export function previewColumns(redacted: RedactedTrace): Partial<PreviewColumns> {
  const { data, selections } = redacted.side;
  const contents = redacted.contents();
  if (!contents) return {};
  const findings = data.rows('findings').flatMap((finding) => [finding, ...finding.evidence]);
  const noted = [...redacted.placements(), ...findings].flatMap(({ subject }) =>
    subject?.kind === 'object' ? [subject.object] : [],
  );
  const chosen = new Set([
    ...noted,
    ...largest(selections.members(null), data.column('retained'), MAX_PREVIEWS),
  ]);
  const [objects, texts] = [new IntList(), new TextsBuilder()];
  for (const object of Int32Array.from(chosen).sort()) {
    const address = data.cell('address', object);
    const preview = address === 0 ? null : contents.preview(address, object);
    if (preview === null) continue;
    objects.push(object);
    texts.add(preview);
  }
  const { words, ends } = texts.build();
  return { previewObject: objects.toColumn(), previewWords: words, previewEnds: ends };
}
