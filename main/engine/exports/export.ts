import { statSync } from 'node:fs';
import type { ExportFormat, ExportOrder } from '../../../shared/export.ts';
import type { ReportProgress } from '../../../shared/ingest.ts';
import { InputError } from '../../../shared/problems.ts';
import { Outgoing, type OwnTrace } from '../sharing/outgoing.ts';
import { writeAtomically } from './atomic-file.ts';
import { writeStillframe } from './stillframe.ts';

export interface ExportJob {
  outgoing: Outgoing;
  order: ExportOrder;
  path: string;
  onProgress: ReportProgress;
}

const WRITERS: Partial<Record<ExportFormat, (job: ExportJob) => Promise<void> | void>> = {
  stillframe: ({ outgoing, path, onProgress }) => writeStillframe(outgoing, path, onProgress),
};

function isSameFile(...paths: string[]): boolean {
  const [one, other] = paths.map((path) => statSync(path, { throwIfNoEntry: false, bigint: true }));
  return one !== undefined && one.dev === other?.dev && one.ino === other.ino;
}

/** Needs the stage `findings`. */
export async function exportTrace(
  own: OwnTrace,
  order: ExportOrder,
  output: string,
  onProgress: ReportProgress,
): Promise<void> {
  if (isSameFile(own.queries.info().file, output))
    throw new InputError('the export would replace it. Choose another name.');
  const outgoing = new Outgoing(own, order);
  try {
    onProgress({ phase: 'Exporting', fraction: null });
    await writeAtomically(output, (path) => WRITERS[order.format]?.({ outgoing, order, path, onProgress }));
  } finally {
    outgoing.close();
  }
}
