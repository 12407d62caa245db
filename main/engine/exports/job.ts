import type { ExportOrder } from '../../../shared/exports/formats.ts';
import type { ReportProgress } from '../../../shared/input/ingest.ts';
import type { RedactedTrace } from '../sharing/redacted-trace.ts';

export interface ExportJob {
  redacted: RedactedTrace;
  order: ExportOrder;
  /** A new file, which gets its real name once it is whole. */
  path: string;
  onProgress: ReportProgress;
}
