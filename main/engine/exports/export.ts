import type { ExportFormat, ExportOrder } from '../../../shared/exports/formats.ts';
import type { ReportProgress } from '../../../shared/input/ingest.ts';
import { InputError } from '../../../shared/input/problems.ts';
import { isSameFile } from '../../io/side-files.ts';
import { type RedactedTrace, type OwnTrace, withRedactedTrace } from '../sharing/redacted-trace.ts';
import { writeAtomically } from './atomic-file.ts';
import { writeCsv } from './csv.ts';
import { writeFolded } from './folded.ts';
import type { ExportJob } from './job.ts';
import { writePprof } from './pprof.ts';
import { writeReport } from './report.ts';
import { writeSpeedscope } from './speedscope.ts';
import { writeStillframe } from './stillframe.ts';
import { writeSvg } from './svg.ts';

const WRITERS: Record<ExportFormat, (job: ExportJob) => void> = {
  stillframe: writeStillframe,
  html: writeReport,
  svg: writeSvg,
  speedscope: writeSpeedscope,
  pprof: writePprof,
  folded: writeFolded,
  csv: writeCsv,
};

/** Needs the stage `findings`. `onWritten` may look at what has left. */
export function exportTrace(
  own: OwnTrace,
  order: ExportOrder,
  output: string,
  onProgress: ReportProgress,
  onWritten?: (redacted: RedactedTrace) => void,
): void {
  if (isSameFile(own.queries.info().file, output))
    throw new InputError('the export would replace it. Choose another name.');
  withRedactedTrace(own, order, (redacted) => {
    onProgress({ phase: 'Exporting', fraction: null });
    writeAtomically(output, (path) => WRITERS[order.format]({ redacted, order, path, onProgress }));
    onWritten?.(redacted);
  });
}
