import { randomUUID } from 'node:crypto';
import type { Finding } from '../../../shared/contract.ts';
import { NOTES_VERSION } from '../../../shared/notes/notes.ts';
import { InputError, unlessDamaged } from '../../../shared/input/problems.ts';
import { readThreads } from '../../formats/stillframe/threads.ts';
import type { Column } from '../../models/columns.ts';
import { chunksOf } from '../../store/chunks.ts';
import {
  CARRIED_RULES,
  MODEL_COLUMNS,
  MODEL_TABLES,
  type PortableColumnName,
} from '../../store/portable/contents.ts';
import { PortableReader } from '../../store/portable/reader.ts';
import { PortableWriter } from '../../store/portable/writer.ts';
import type { RedactedTrace } from '../sharing/redacted-trace.ts';
import { previewColumns } from '../sharing/previews.ts';
import { exampleOf } from './example.ts';
import type { ExportJob } from './job.ts';

/** An object keeps its number in the receiver's analysis, where a group of them may not. */
function carriedFindings({ queries, side }: RedactedTrace): Finding[] {
  const byExample = <Fact extends Pick<Finding, 'subject'>>({ subject, ...fact }: Fact) => {
    const object = exampleOf(queries, subject);
    return { ...fact, subject: object === null ? null : ({ kind: 'object', object } as const) };
  };
  return side.data
    .rows('findings')
    .filter(({ rule }) => CARRIED_RULES.some((carried) => carried === rule))
    .map((finding) => ({ ...byExample(finding), evidence: finding.evidence.map(byExample) }));
}

function writeTables(writer: PortableWriter, { redacted, onProgress }: ExportJob): void {
  const { data } = redacted.side;
  const [{ facts, shared }] = data.rows('origin');
  const { withValues, withSource } = redacted.sharing;
  writer.table('trace', [
    {
      id: randomUUID(),
      ...redacted.lineage(onProgress),
      notesVersion: NOTES_VERSION,
      facts,
      withValues: withValues && (shared?.withValues ?? true),
      withSource,
    },
  ]);
  writer.table('notes', redacted.notes());
  writer.table('sources', redacted.sources());
  writer.table('findings', carriedFindings(redacted));
  for (const table of MODEL_TABLES) writer.table(table, data.file.rows(table));
}

/** A reader bounds some figures that no importer does. It is better told now than by the receiver. */
function checkStacks(path: string): void {
  const file = new PortableReader(path);
  try {
    if (unlessDamaged(() => readThreads(file)) === null)
      throw new InputError(
        'its stacks or weights are beyond what a .stillframe file can hold. Choose another format.',
      );
  } finally {
    file.close();
  }
}

export function writeStillframe(job: ExportJob): void {
  const { redacted, path, onProgress } = job;
  const { hasHeap } = redacted.queries.info();
  const columns = MODEL_COLUMNS.filter((name) => redacted.side.data.file.has(name));
  const writer = new PortableWriter(path);
  try {
    writeTables(writer, job);
    columns.forEach((name, done) => {
      onProgress({ phase: 'Packing the trace', fraction: done / columns.length });
      writer.column(name, chunksOf(redacted.side.data.file.columnReader(name)));
    });
    if (hasHeap && redacted.sharing.withValues) {
      onProgress({ phase: 'Reading values', fraction: null });
      for (const [name, column] of Object.entries<Column>(previewColumns(redacted)))
        writer.column(name as PortableColumnName, [column]);
    }
    writer.finish();
  } finally {
    writer.close();
  }
  checkStacks(path);
}
