import type { ExportOrder } from '../../../shared/export.ts';
import type { ReportProgress } from '../../../shared/ingest.ts';
import type { Outgoing } from '../sharing/outgoing.ts';

export interface ExportJob {
  outgoing: Outgoing;
  order: ExportOrder;
  /** A new file, which gets its real name once it is whole. */
  path: string;
  onProgress: ReportProgress;
}
