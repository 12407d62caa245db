// All that the standalone web page knows of a trace.
import type {
  Band,
  Deadlock,
  Finding,
  FlameBox,
  FlameSlice,
  PathStep,
  Placement,
  TraceInfo,
  WeightUnit,
} from '../contract.ts';
import type { Note } from '../notes/notes.ts';
import type { Excerpt } from '../source/location.ts';

export const REPORT_DATA_ID = 'report';

/** What is shown under a finding or a note. */
export interface Illustration {
  /** Why its subject is alive. */
  path: PathStep[];
  /** It is not alive, and its path starts at a root that gathers such blocks. */
  isDead: boolean;
  excerpt: Excerpt | null;
}

export interface ReportGraph {
  title: string;
  /** Its transforms and filters, a phrase each. */
  choices: string[];
  /** Of a comparison of profiles: what stands out, a sentence each. */
  changes: string[];
  unit: WeightUnit;
  colouring: 'kind' | 'module' | 'change';
  /** As in a slice, with null for not-a-number. */
  items: FlameSlice['items'];
  cells: (number | null)[];
  /** Those that have notes. */
  noted: FlameBox['node'][];
}

/** The heap over time. Each list of figures has one for each of `time`. */
export interface ReportChart {
  title: string;
  duration: number;
  time: number[];
  total: number[];
  /** The largest. */
  bands: { band: Band; bytes: number[] }[];
  otherBands: number;
}

export interface Report {
  info: TraceInfo;
  withValues: boolean;
  /** Null without values. A finding never holds it. */
  crashMessage: string | null;
  findings: (Illustration & { finding: Finding; deadlock: Deadlock | null })[];
  /** Why the main profile has no finding. */
  quietSamples: string | null;
  notes: (Illustration & { note: Note; placement: Placement })[];
  chart: ReportChart | null;
  graphs: ReportGraph[];
}
